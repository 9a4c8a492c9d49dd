"""What the people know of the world round them, and of the player."""

import math

import numpy as np
from numpy.typing import ArrayLike

from yellowman.arrays import Bools, Floats, Ints
from yellowman.directions import direction
from yellowman.games.alley.cast import Cast
from yellowman.games.alley.difficulty import Tuning
from yellowman.games.alley.events import Event
from yellowman.world.gaze import EYE
from yellowman.world.grid import first_met
from yellowman.world.landmarks import landmark
from yellowman.world.level import Level
from yellowman.world.navigation import Headings, Routes, can_walk, routes_to, steer
from yellowman.world.surface import cast_surface
from yellowman.world.walkers import RADIUS, STRETCH, Walkers
from yellowman.world.waypoints import find_ways


class Street:
    def __init__(
        self, level: Level, places: Floats, cast: Cast, tuning: Tuning, random: np.random.Generator
    ) -> None:
        """The people start at `places` (N, 3)."""
        self.level, self.cast, self.tuning, self.random = level, cast, tuning, random
        self.rooms, self.ways = level.rooms, find_ways(level.rooms)
        self.walkers = Walkers(self.rooms, places)
        self.hero = Walkers(self.rooms, level.places.start[:3])
        self.feet = self.walkers.feet
        self.standing = np.ones(len(places), bool)
        self.aiming: set[int] = set()
        self.events: list[Event] = []
        """Those of this step, so far."""
        self.gaze = direction(level.places.start[3])
        self._headings = Headings.pool(len(places))
        self.find_player()

    @property
    def eye(self) -> Floats:
        return self.hero.bodies.position[0] + EYE

    @property
    def room(self) -> int:
        return int(self.hero.bodies.room[0])

    def find_player(self) -> None:
        self.to_player = self.routes_to(self.hero.feet[0], self.room)

    def routes_to(self, goal: Floats, room: int) -> Routes:
        return routes_to(self.rooms, self.ways, goal, room)

    def heading(self, who: int, routes: Routes) -> tuple[Floats, float]:
        """Where somebody is to go straight to, and how far it is to the goal on foot."""
        out = self._steer(np.array([who]), routes)
        return out.point[who].copy(), float(out.distance[who])

    def way_to(self, goal: Floats, room: int) -> tuple[Floats, float]:
        """For the player: the next landmark on his way there, and the length of that way."""
        routes, out, feet = self.routes_to(goal, room), Headings.pool(1), self.hero.feet
        steer(self.rooms, self.ways, routes, feet, self.hero.bodies.room, np.arange(1), out)
        left, place = float(out.distance[0]), out.point[0]
        if left == math.inf:
            return goal, math.dist(goal, feet[0])
        return landmark(self.rooms, self.ways, routes, feet[0], self.room, place), left

    def on_foot(self, who: Ints) -> Floats:
        """How far some are from the player."""
        return self._steer(who, self.to_player).distance[who]

    def is_walkable(self, who: int, moves: Floats, radius: float = RADIUS - 0.02) -> Bools:
        """(K,): whether nothing but people is in the way of each of some `moves` (K, 3)."""
        starts = np.tile(self.feet[who], (len(moves), 1))
        room = np.full(len(moves), self.walkers.bodies.room[who])
        return can_walk(self.rooms, room, starts, starts + moves, radius)

    def ray(self, start: Floats, move: Floats) -> tuple[float, Floats]:
        """The share of a move that the scenery leaves free, and the normal of what ends it."""
        share, normal = cast_surface(self.level.surface, start[None].copy(), move[None].copy())
        return min(1.0, float(share[0])), normal[0]

    def is_in_sight(self, place: Floats) -> bool:
        """Whether no wall or prop stands between it and the player's eye."""
        return self.ray(place, self.eye - place)[0] == 1

    def is_screened(self, start: Floats, move: Floats, but: ArrayLike) -> bool:
        """Whether anyone on their feet, `but` some, is in the way or nearly so."""
        others = self.standing.copy()
        others[np.asarray(but)] = False
        among, centres = np.flatnonzero(others), self.walkers.bodies.position
        return bool(first_met(start[None], move[None], centres, among, RADIUS, STRETCH)[1][0] < 1)

    def _steer(self, who: Ints, routes: Routes) -> Headings:
        room = self.walkers.bodies.room
        steer(self.rooms, self.ways, routes, self.feet, room, who, self._headings)
        return self._headings
