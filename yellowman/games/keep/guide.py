"""Helps him find the next brazier and lob a ball into it: a wisp, a beacon and an arc."""

import math
from typing import NamedTuple

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import direction, rightward, turn_between, yaw_of
from yellowman.games.keep.aim import RANGE
from yellowman.games.keep.coach import Advice, Coach, Trail
from yellowman.games.keep.lobs import flight
from yellowman.games.keep.rules import Keep
from yellowman.games.keep.wisp import Wisp
from yellowman.view.camera import Shot
from yellowman.view.sprites import sprites
from yellowman.world.controls import Controls
from yellowman.world.particles import GLOW_FRAME, SPARK_FRAME

_WIDEST_ANGLE = math.radians(40)
_MISSING, _CATCHING = np.array([0.35, 0.7, 1.0, 0.45]), np.array([1.0, 0.75, 0.2, 0.8])
_DOT_SPACING, _MOTES = 0.45, 14
_BUSY = 5.0
"""The arc would only be in the way with a sentinel this near; the wisp, at twice that."""


class Hints(NamedTuple):
    """What the HUD has to show."""

    turn: float = 0.0
    """From the camera's yaw to the way on foot, in radians to the left."""
    metres: float = 0.0
    opacity: float = 0.0
    """Of the arc, and so of the rest."""
    landing: tuple[float, float] | None = None
    """Where the arc ends: right and up from the crosshair, in heights of the picture."""
    catches: bool = False
    advice: Advice | None = None


class Guide:
    def __init__(self, game: Keep) -> None:
        self._game, self._opacity, self._time = game, 0.0, 0.0
        self._trail, self._coach = Trail(game), Coach(game)
        self._wisp = Wisp(game, self._trail)
        self._advice: Advice | None = None
        # These load their kernels before play.
        self._arc(game.controls, game.hero.feet[0])
        Coach(game).advise(game.controls)

    def hints(self, shot: Shot, fov: float) -> Hints:
        """As of the last update. `fov` is upright, in radians."""
        landing = None
        if self._opacity:
            ahead, up = direction(shot.yaw, (shot.pitch, shot.pitch + math.pi / 2))
            x, depth, y = np.array([rightward(shot.yaw), ahead, up]) @ (self._landing - shot.eye)
            height = 2 * depth * math.tan(fov / 2)
            landing = (x / height, y / height) if depth > 1 else None
        turn, metres = turn_between(shot.yaw, self._trail.yaw), self._trail.metres
        return Hints(turn, metres, self._opacity, landing, self._catches, self._advice)

    def update(self, controls: Controls, shift: Floats, seconds: float) -> list[Floats]:
        """The sprites. `shift` is from where the rules have him to where he is drawn."""
        game, goal = self._game, self._game.goal
        if goal is None or game.outcome != "unfinished":
            return []
        self._time += seconds
        self._trail.update(seconds)
        way = goal - game.hero.feet[0]
        nearest = game.host.headings.distance[game.host.up].min(initial=math.inf)
        wanted = (
            math.hypot(way[0], way[1]) < RANGE
            and abs(turn_between(controls.yaw, yaw_of(way))) < _WIDEST_ANGLE
            and game.level.fires.room[game.hearths.next] in game.hearths.joined
            and not (game.gun.is_raised or len(game.balls.bodies.live()))
            and nearest > _BUSY
        )
        self._opacity = min(1.0, max(0.0, self._opacity + (3 if wanted else -8) * seconds))
        at_leisure = nearest > 2 * _BUSY and not (game.gun.is_raised or game.is_throwing)
        rows = [self._beacon(goal), self._wisp.update(at_leisure, seconds)]
        for dots in self._arc(controls, goal) if self._opacity else []:
            dots[:, :3] += shift
            dots[:, 4:8] *= self._opacity
            rows.append(dots)
        if self._opacity:
            self._advice = None if self._catches else self._coach.advise(controls, seconds)
        return rows

    def _beacon(self, goal: Floats) -> Floats:
        """Motes wind up from the coals, high enough to show over whatever hides them."""
        x, y, z = goal.tolist()
        rows = [(x, y, z + 1.6, 0.6, 0.3, 0.15, 0.04, 0.0, 0.0, 0.0, 2.0, GLOW_FRAME)]
        for mote in range(_MOTES):
            age, angle = (0.22 * self._time + mote / _MOTES) % 1, 2.4 * mote + 1.5 * self._time
            place = x + 0.3 * math.cos(angle), y + 0.3 * math.sin(angle), z + 4.5 * age
            fade = math.sin(math.pi * age)
            colour = fade, 0.62 * fade, 0.18 * fade, 0.3 * fade
            rows.append((*place, 0.045, *colour, 0.0, 0.0, 0.04, SPARK_FRAME))
        return np.array(rows, np.float32)

    def _arc(self, controls: Controls, goal: Floats) -> list[Floats]:
        aim = self._game.aim(controls)
        points, catches = flight(self._game, aim.hand[0], int(aim.room[0]), aim.velocity[0], goal)
        self._landing, self._catches = points[-1], catches
        along = np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]
        marks = np.arange(self._time % 1 * _DOT_SPACING + 0.5, along[-1], _DOT_SPACING)
        dots = np.column_stack([np.interp(marks, along, axis) for axis in points.T])
        colour = _CATCHING if catches else _MISSING
        fading = np.outer(np.minimum(1, marks / 2.5), colour)
        return [
            sprites(dots, 0.022 + 0.0045 * marks, fading, SPARK_FRAME),
            sprites(points[-1:], 0.55, colour * (0.7, 0.7, 0.7, 0), GLOW_FRAME),
            sprites(points[-1:], 0.1, colour, SPARK_FRAME),
        ]
