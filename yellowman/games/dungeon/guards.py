"""The guards. They are blind: all that they know of him is his scent."""

import math
from collections import deque
from collections.abc import Iterator

import numpy as np

from yellowman.arrays import Floats, Ints
from yellowman.directions import turn_between, yaw_of
from yellowman.games.dungeon.difficulty import Tuning
from yellowman.games.dungeon.events import Event, EventKind
from yellowman.games.dungeon.moves import Move, Terrain
from yellowman.games.dungeon.things import Guard
from yellowman.world.cladding import CUBE
from yellowman.world.controls import STEP
from yellowman.world.grid import give_way
from yellowman.world.level import Level
from yellowman.world.rooms import NOWHERE, Rooms
from yellowman.world.walkers import Walkers

PATROLLING, TRACKING, SNIFFING, GONE = range(4)
PATROL_SPEED = 1.3
_NOSE, _KEEN_NOSE = 2, 5
"""How many moves away one smells the trail: on patrol, and once it is on it."""
_BEAT = 5
"""How many moves from its post one patrols."""
_STARTLED, _BAFFLED = 0.7, 3.0
"""Seconds for which one stands when it finds the trail, and when it loses it."""
_RETHINK = 15
"""Steps between thoughts, which they take in turns."""
_GRASP, _SPACING, _SHOVE = 0.8, 1.2, 5.0
_LEAP = np.array([4.8, 4.8, 0.0]), np.array([0.0, 0.0, 3.5])
"""Its speed onwards and upwards, which clears one cube under a ceiling."""
_TAKE_OFF = 0.75 * CUBE
"""How near to the middle of the pit it leaps."""
_PERSONAL_SPACE = 3 * CUBE
"""None re-forms this close to him."""


class Guards:
    def __init__(
        self,
        level: Level,
        rooms: Rooms,
        terrain: Terrain,
        tuning: Tuning,
        random: np.random.Generator,
    ) -> None:
        self._rooms, self._terrain, self._tuning, self._random = rooms, terrain, tuning, random
        self._posts = level.things.of(Guard)
        count = len(self._posts)
        self.walkers = Walkers(rooms, [post.position for post in self._posts])
        self._home, self.feet = self.walkers.bodies.position.copy(), self.walkers.feet
        self.state, self.facing = np.zeros(count, np.int64), np.zeros(count)
        self.timer = np.zeros(count)
        """Seconds until each moves again, or re-forms."""
        self._followed = np.zeros(count, np.int64)
        """When the end of the last trail that each lost was laid. It ignores any older."""
        self._moves: list[Move | None] = [None] * count
        self._stands, self._came_from = [NOWHERE] * count, [NOWHERE] * count
        self.cubes_changed()
        self._from_post = [
            {room: far for room, far, _ in self._around(post.room, len(rooms.solid))}
            for post in self._posts
        ]
        self.reset()

    @property
    def room(self) -> Ints:
        """NOWHERE for one that is gone."""
        return self.walkers.bodies.room

    def reset(self) -> None:
        for who in range(len(self.state)):
            self._post(who)

    def cubes_changed(self) -> None:
        self._solid: list[bool] = self._rooms.solid.tolist()
        self._known: dict[int, list[Move]] = {}

    def trap(self, who: int) -> Event:
        event = self._event("trapped", who)
        self.state[who], self.timer[who], self.room[who] = GONE, self._tuning.reform, NOWHERE
        self.walkers.bodies.velocity[who] = 0.0
        return event

    def holds(self, feet: Floats) -> bool:
        """Whether any has him in its grasp."""
        x, y, z = (self.feet - feet).T
        return bool(((np.hypot(x, y) < _GRASP) & (np.abs(z) < 1.3) & (self.state != GONE)).any())

    def step(self, trail: Ints, prey: Floats, lair: int, steps: int) -> list[Event]:
        """`trail` (R,) is the step in which he was last in each room, or 0 if it has faded.

        His feet are at `prey`, and he stands in the room `lair`.
        """
        walkers, events = self.walkers, []
        wishes = walkers.bodies.velocity[:, :2].copy()
        self.timer -= STEP
        for who, state in enumerate(self.state.tolist()):
            if state == GONE:
                post = self._posts[who]
                if self.timer[who] <= 0 and math.dist(post.position, prey) > _PERSONAL_SPACE:
                    self._post(who)
                    events.append(self._event("reform", who))
            elif walkers.grounded[who]:
                stand = self._terrain.landing(int(self.room[who]), self._solid)
                if stand != self._stands[who] or (steps + who) % _RETHINK == 0:
                    events += self._think(who, stand, trail, lair)
                wishes[who] = self._wish(who, prey, lair, events)
        here, bodies = self.state != GONE, walkers.bodies
        afoot, shoves = np.flatnonzero(here & walkers.grounded), np.where(here, _SHOVE, -1.0)
        hops = walkers.meet_props(wishes)
        give_way(bodies.position, shoves, afoot, _SPACING, wishes, bodies.velocity)
        walkers.step(wishes, hops, STEP)
        self.feet = walkers.feet
        return events

    def _post(self, who: int) -> None:
        post, walkers = self._posts[who], self.walkers
        walkers.bodies.place(who, post.room, self._home[who])
        walkers.bodies.velocity[who], walkers.grounded[who] = 0.0, True
        self.feet[who], self.facing[who] = post.position, post.facing
        self.state[who], self.timer[who] = PATROLLING, self._random.uniform(0, 2)
        self._moves[who], self._stands[who] = None, NOWHERE

    def _think(self, who: int, stand: int, trail: Ints, lair: int) -> Iterator[Event]:
        state, has_moved = self.state[who], stand != self._stands[who]
        if has_moved:
            self._came_from[who], self._stands[who] = self._stands[who], stand
        reach = _NOSE if state == PATROLLING else _KEEN_NOSE
        freshest, _, move = max(self._around(stand, reach), key=lambda near: trail[near[0]])
        if trail[freshest] > self._followed[who] and (move or stand == lair):
            self.state[who], self._moves[who] = TRACKING, move
            if state != TRACKING:
                self.timer[who] = _STARTLED
                yield self._event("scent", who)
        elif state == TRACKING:
            self.state[who], self.timer[who], self._moves[who] = SNIFFING, _BAFFLED, None
            self._followed[who] = max(self._followed[who], trail[freshest])
            yield self._event("baffled", who)
        elif self.timer[who] <= 0:
            self.state[who] = PATROLLING
            if stand not in self._from_post[who] and self._terrain.is_lasting(stand):
                yield self.trap(who)  # It has been left where no way leads back to its post.
            elif has_moved or self._moves[who] not in self._moves_from(stand):
                self._moves[who] = self._stroll(who, stand)

    def _stroll(self, who: int, stand: int) -> Move | None:
        """At random about its post, seldom turning back."""
        far = self._from_post[who]
        moves = [m for m in self._moves_from(stand) if self._terrain.is_lasting(m.to)]
        return min(
            moves,
            key=lambda move: (
                2 * max(_BEAT, far.get(move.to, 0))
                + (move.to == self._came_from[who] or move.leap)
                + self._random.random()
            ),
            default=None,
        )

    def _wish(self, who: int, prey: Floats, lair: int, events: list[Event]) -> Floats:
        move, tracks = self._moves[who], self.state[who] == TRACKING
        if tracks and (move is None or (move.to == lair and not move.leap)):
            goal = prey
        elif move:
            goal = self._terrain.centres[move.to]
        else:
            return np.zeros(2)
        way = goal - self.feet[who]
        way[2] = 0.0
        way /= math.hypot(way[0], way[1]) + 1e-9
        self.facing[who] += 7.0 * STEP * turn_between(self.facing[who], yaw_of(way))
        if self.timer[who] > 0:
            return np.zeros(2)
        if move and move.leap:
            pit = self._terrain.centres[move.via]
            if (pit - self.feet[who]) @ way < _TAKE_OFF:
                self.walkers.throw(who, _LEAP[0] * way + _LEAP[1])
                events.append(self._event("leap", who))
                return (_LEAP[0] * way)[:2]
        return way[:2] * (self._tuning.chase if tracks else PATROL_SPEED)

    def _around(self, room: int, reach: int) -> Iterator[tuple[int, int, Move | None]]:
        """The rooms so many moves away, nearest first: each, how far, and the first move."""
        waiting: deque[tuple[int, int, Move | None]] = deque([(room, 0, None)])
        seen = {room}
        while waiting:
            room, far, first = waiting.popleft()
            yield room, far, first
            for move in self._moves_from(room) if far < reach else ():
                if move.to not in seen:
                    seen.add(move.to)
                    waiting.append((move.to, far + 1, first or move))

    def _moves_from(self, room: int) -> list[Move]:
        """A guard has no tool, and never drops on purpose."""
        if room not in self._known:
            moves = self._terrain.moves(room, self._solid)
            self._known[room] = [m for m in moves if m.shot == NOWHERE and not m.drop]
        return self._known[room]

    def _event(self, kind: EventKind, who: int) -> Event:
        return Event(kind, self.walkers.bodies.position[who].copy(), int(self.room[who]))
