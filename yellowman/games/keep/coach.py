"""What to tell him: the way on foot to the next brazier, and how to mend a lob that would miss."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Literal

import numpy as np

from yellowman.directions import turn_between, yaw_of
from yellowman.games.keep.lobs import lobs
from yellowman.games.keep.rules import Keep
from yellowman.world.controls import Controls
from yellowman.world.landmarks import landmark
from yellowman.world.navigation import Headings, routes_to, steer

Advice = Literal["Higher", "Lower", "Left", "Right", "Closer", "Further back", "Try another spot"]

_LOOK_SECONDS = 0.08
_SWING = 8.0
"""The rate, per second, at which the compass closes on its bearing."""
_MOVED, _STANDING_SPEED = 0.05, 0.2
"""Metres of moving that restart the search for lobs, and the speed under which it runs."""
_ABOUT_AS_FAR = 1.0
_SEARCH_RATE = 80
"""Pieces of the search for lobs in a second."""


class Trail:
    """The way to the next fire's checkpoint, which is a place to throw from."""

    def __init__(self, game: Keep) -> None:
        self._game, self._heading, self.routes = game, Headings.pool(1), game.routes
        self._planned: tuple[int, int] | None = None
        self.yaw, self.metres = game.facing, 0.0
        """Which way to go, and how far it is to the brazier."""
        self._wanted, self._since_look = self.yaw, 0.0

    def update(self, seconds: float) -> None:
        game, hearths, fire = self._game, self._game.hearths, self._game.hearths.next
        if fire is None:
            return
        plan = fire, len(hearths.order)
        if is_new := plan != self._planned:
            solid = game.rooms.solid.copy()
            solid[game.level.gates.room] = ~hearths.open  # A gate that is rising is the way on.
            place, room = hearths.vantage[fire], int(hearths.vantage_room[fire])
            self.routes = routes_to(game.rooms._replace(solid=solid), game.ways, place, room)
            self._planned = plan
        self._since_look += seconds
        if is_new or not seconds or self._since_look >= _LOOK_SECONDS:
            self._look(fire, is_new)
        share = 1 - math.exp(-_SWING * seconds) if seconds else 1.0
        self.yaw += turn_between(self.yaw, self._wanted) * share

    def _look(self, fire: int, is_new: bool) -> None:
        game, hearths, self._since_look = self._game, self._game.hearths, 0.0
        heading, feet, coals = self._heading, game.hero.feet, hearths.coals[fire]
        steer(
            game.rooms, game.ways, self.routes, feet, game.hero.bodies.room, np.arange(1), heading
        )
        if not game.is_at_brazier and heading.distance[0] < math.inf:
            way = game.rooms, game.ways, self.routes, feet[0], game.room, heading.point[0]
            self._wanted = yaw_of(landmark(*way) - feet[0])
            self.metres = heading.distance[0] + math.dist(self.routes.goal, coals)
        # In a jump or a tight corner no waypoint is in reach, and the last answer stands.
        elif game.is_at_brazier or is_new or not np.isfinite(self.routes.distance).any():
            self._wanted, self.metres = yaw_of(coals - feet[0]), math.dist(coals, feet[0])


class Coach:
    def __init__(self, game: Keep) -> None:
        self._game = game
        self._stance = np.full(5, math.inf)
        self._search: Iterator[tuple[float, float] | None] = iter(())
        self._looks: list[tuple[float, float]] = []

    def advise(self, controls: Controls, seconds: float = 60.0) -> Advice | None:
        """For a throw at the next brazier that would miss, `seconds` after the last call.

        Only once he has stood for a moment, since the search for lobs is spread over many frames.
        """
        game, fire = self._game, self._game.hearths.next
        if fire is None or math.hypot(*game.hero.bodies.velocity[0]) > _STANDING_SPEED:
            return None
        feet, coals = game.hero.feet[0], game.hearths.coals[fire]
        stance = np.array([*feet, fire, controls.first_person])
        if math.dist(stance, self._stance) > _MOVED:
            self._search, self._looks = lobs(game, coals, controls.first_person), []
            self._stance = stance
        allowed = max(1, round(_SEARCH_RATE * seconds))
        found = list(islice(self._search, allowed))
        self._looks += filter(None, found)
        if len(found) == allowed:
            return None
        if self._looks:
            yaw, pitch = min(self._looks, key=lambda look: abs(look[1] - controls.pitch))
            left, up = turn_between(controls.yaw, yaw), pitch - controls.pitch
            if abs(left) > abs(up):
                return "Left" if left > 0 else "Right"
            return "Higher" if up > 0 else "Lower"
        if not game.is_at_brazier:
            return None
        beyond = math.dist(feet, coals) - math.dist(game.hearths.vantage[fire], coals)
        if abs(beyond) < _ABOUT_AS_FAR:
            return "Try another spot"
        return "Closer" if beyond > 0 else "Further back"
