"""Draws the reef. It reads the rules' state and never changes it."""

import math

import numpy as np
from panda3d.core import LPoint2f, LPoint3f

from yellowman.animation.attitudes import angles_of, attitude
from yellowman.arrays import Floats
from yellowman.directions import UP, direction
from yellowman.games.reef import ending
from yellowman.games.reef.creature_view import CreatureView
from yellowman.games.reef.effects import Effects
from yellowman.games.reef.events import Event
from yellowman.games.reef.item_view import ItemView
from yellowman.games.reef.mermaid_view import MermaidView
from yellowman.games.reef.rules import Reef
from yellowman.games.reef.things import CREATURES, ITEMS, SURFACE, Plant
from yellowman.view.camera import Shot
from yellowman.view.chase import ChaseCamera, off_the_surface
from yellowman.view.stage import FIELD_OF_VIEW, Stage
from yellowman.world.controls import Controls
from yellowman.world.queries import cast, locate
from yellowman.world.swimming import TOP_SPEED

_SHAKES = {"bite": 1.0, "pinch": 0.7, "sting": 0.8, "prick": 0.5, "bump": 0.45, "cough": 0.4}
_CUES = ((ending.BREACH, "splash"), (ending.PLUNGE, "splash"), (ending.RISEN, "won"))
_STANDING = 1.6
_RUSH = 0.09
"""How much wider the view is at her top speed."""
_SPARKLES_EVERY, _SHALLOW = 0.07, 1.2


class ReefScene:
    drawn = (*ITEMS, *CREATURES, Plant)

    def __init__(self, game: Reef, stage: Stage) -> None:
        self._game, self.stage, self._camera = game, stage, ChaseCamera(game.level.rooms)
        self.mermaid, self.items = MermaidView(game, stage), ItemView(game, stage)
        self.creatures, self.effects = CreatureView(game.creatures, stage), Effects(game)
        self._shallows = ending.shallows(game.level)
        self._clock = self._since_end = self._rush = 0.0
        self._mouth = game.swimmer.position.copy()
        self.eye: tuple[Floats, float] = self._mouth, 0.0

    def project(self, point: Floats) -> tuple[float, float] | None:
        """As shares of the picture from its top left. None if it is behind the camera."""
        camera, flat = self.stage.camera, LPoint2f()
        seen = camera.get_relative_point(self.stage.root, LPoint3f(*point.tolist()))
        camera.node().get_lens().project(seen, flat)
        return ((1 + flat.x) / 2, (1 - flat.y) / 2) if seen.y > 0 else None

    def follow(self, events: list[Event]) -> None:
        for event in events:
            self._camera.shake(_SHAKES.get(event.kind, 0.0))
        self.mermaid.follow(events)
        self.effects.follow(events, self._mouth)

    def draw(self, controls: Controls, blend: float, seconds: float, fov: float) -> None:
        game, her = self._game, self._game.swimmer
        is_over = game.outcome != "unfinished"
        self._since_end = (self._since_end + seconds) * is_over
        if game.outcome == "won":
            self._celebrate(seconds)
            return
        blend = 1.0 if is_over else blend
        position, axes = her.pose(blend)
        speed = max(0.0, float(her.velocity @ her.forward)) / TOP_SPEED * (not is_over)
        self._rush += (speed - self._rush) * min(1.0, 2 * seconds)
        # Once she is lost, it draws back and looks down on her.
        gone = 1 - math.exp(-self._since_end)
        # It levels out as she comes up, so that it leaves the water with her.
        climb = max(0.0, angles_of(axes)[1]) * (axes[2, 2] > 0)
        levelling = climb * min(1.0, max(0.0, 1 + (position[2] - SURFACE + 0.4) / _SHALLOW))
        behind = attitude(0.3 * self._since_end, -0.5 * gone - levelling) @ axes
        shot = self._camera.follow(her.position, her.room, behind, seconds, 1.5 * gone)
        shot = shot._replace(eye=off_the_surface(shot.eye + position - her.position))
        self._look(shot, math.radians(fov) * (1 + _RUSH * self._rush))
        self.mermaid.swim(position, axes, seconds)
        self._show(blend, seconds)

    def draw_title(self, seconds: float) -> None:
        """She treads water in a ring of fish, to the right of the menu."""
        her, clock = self._game.swimmer, self._clock
        yaw = angles_of(her.axes)[0] + 0.12 * math.sin(clock / 6)
        shot = self._camera.watch(her.position + 0.2 * UP, her.room, -3.6 * direction(yaw, -0.05))
        self._look(shot._replace(yaw=shot.yaw + 0.38), FIELD_OF_VIEW)
        self.mermaid.act("tread", her.position, attitude(yaw + 2.6), her.room, seconds)
        self._show(1.0, seconds, (her.position + 3.1 * direction(yaw), her.room, clock + 9))

    def draw_things(self, shot: Shot, seconds: float) -> None:
        her = self._game.swimmer
        self._look(shot, FIELD_OF_VIEW)
        self.mermaid.act("tread", her.position, her.axes, her.room, seconds)
        self._show(1.0, seconds)

    def _celebrate(self, seconds: float) -> None:
        her, level, since = self._game.swimmer, self._game.level, self._since_end
        now = ending.moment(
            since, self._clear_of_the_floor(), angles_of(her.axes)[0], *self._shallows
        )
        room, watched = locate(level.rooms, [now.position, now.target]).clip(0).tolist()
        self._look(self._camera.watch(now.target, watched, now.away), FIELD_OF_VIEW)
        self.mermaid.animator.set(speed=TOP_SPEED, turn=0)
        self.mermaid.act(now.verb, now.position, now.axes, room, seconds)
        for time, kind in _CUES:
            if since - seconds < time <= since:
                self.effects.burst(kind, now.position + 2 * UP)
        if since % _SPARKLES_EVERY < seconds:
            self.effects.sparkle(now.pearls[int(since / _SPARKLES_EVERY) % 2 :: 2])
        self._show(1.0, seconds, (now.target, watched, since), now.pearls)

    def _clear_of_the_floor(self) -> Floats:
        """Where she has risen to since she won, so that she can stand upright."""
        her, rooms = self._game.swimmer, self._game.level.rooms
        lacking = 1 - cast(rooms, her.room, her.position, -_STANDING * UP).share[0]
        return her.position + _STANDING * lacking * min(1.0, 2 * self._since_end) * UP

    def _look(self, shot: Shot, fov: float) -> None:
        self.stage.look(shot.eye, shot.room, shot.yaw, shot.pitch, fov, roll=shot.roll)
        self.eye = shot.eye, shot.yaw

    def _show(
        self,
        blend: float,
        seconds: float,
        ring: tuple[Floats, int, float] | None = None,
        crown: Floats | None = None,
    ) -> None:
        eye, self._mouth = self.eye[0], self.mermaid.joint("Head")[0]
        self._clock += seconds
        self.creatures.draw(eye, blend, seconds, ring)
        rows = self.items.draw(self.mermaid, eye, blend, seconds, crown)
        rows += self.effects.update(eye, self._mouth, blend, seconds)
        self.stage.set_glows(self.effects.glows)
        self.stage.set_sprites(np.concatenate(rows))
