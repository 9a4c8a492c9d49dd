"""The sentinels: statues that wake, hunt him through the rooms, strike and fall."""

import math

import numpy as np

from yellowman.arrays import Bools, Floats, Ints
from yellowman.directions import UP, direction
from yellowman.games.keep import minds
from yellowman.games.keep.difficulty import Tuning
from yellowman.games.keep.events import Event, EventKind
from yellowman.games.keep.minds import (
    DORMANT,
    FALLEN,
    GONE,
    HUNTING,
    REELING,
    STIRRING,
    STRIKING,
    WAKING,
)
from yellowman.world.controls import STEP
from yellowman.world.grid import first_met, give_way
from yellowman.world.level import Posts
from yellowman.world.navigation import Headings, Routes, Ways, steer
from yellowman.world.queries import cast
from yellowman.world.rooms import NOWHERE, Rooms
from yellowman.world.walkers import RADIUS, STRETCH, Walkers

_SPACING, _SHOVE = 1.25, 7.0
_SHOVES = np.array([0.0, 0.0, 0.0, *[_SHOVE] * 4, -1.0, -1.0])
"""By state. A statue is in the way but does not push, and the fallen are walked over."""
_SQUEEZE = 0.45
"""How near he gets to a statue that stands in a passage too narrow to go round it."""
_RETHINK = 12
"""Steps between looks for a better way, which they take in turns."""
_WAKING_GAP, _LONGEST_WAVE = 0.35, 15.0
"""Seconds between two that one fire wakes, and between its first and its last."""
_REELING_SECONDS, _STAGGERING = 0.3, 0.45
"""How long one reels for, and the least damage that makes it. Nothing stops a swing."""


class Host:
    def __init__(
        self, rooms: Rooms, ways: Ways, posts: Posts, tuning: Tuning, random: np.random.Generator
    ) -> None:
        self._rooms, self._ways, self._tuning, self._random = rooms, ways, tuning, random
        self.posts, count = posts, len(posts.fire)
        self.walkers = Walkers(rooms, posts.position)
        self.feet = self.walkers.feet
        self.strength = np.zeros(count)
        """The damage that each can still take."""
        self.headings = Headings.pool(count)
        run = tuning.run_speed * random.uniform(0.88, 1.06, count)
        near = np.where(random.random(count) < tuning.runners, run, random.uniform(1.3, 1.8, count))
        state, deed = np.zeros((2, count), np.int64)
        timer, facing, flank = np.zeros(count), np.zeros(count), random.uniform(-1, 1, count)
        pace, stall = np.c_[near, run], np.zeros((count, 3))
        self.minds = minds.Minds(state, timer, facing, pace, flank, stall, deed)
        self._turn = np.arange(count) % _RETHINK
        self.reset(np.zeros(count, bool))
        self._cramped = self._find_cramped()

    @property
    def up(self) -> Bools:
        """Who is awake and has not fallen."""
        return (self.minds.state >= WAKING) & (self.minds.state < FALLEN)

    @property
    def centres(self) -> Floats:
        return self.walkers.bodies.position

    @property
    def room(self) -> Ints:
        room = self.walkers.bodies.room
        return np.where(room == NOWHERE, self._post_room, room)

    def reset(self, gone: Bools) -> None:
        """Make statues of them again at their posts, all but those that are `gone`."""
        self.walkers.stand(self.posts.position)
        self.feet = self.walkers.feet
        self._post_room = self.walkers.bodies.room.copy()
        self.walkers.bodies.room[:] = NOWHERE
        self.minds.state[:] = np.where(gone | (self._post_room == NOWHERE), GONE, DORMANT)
        self.minds.facing[:] = self.posts.facing
        self.strength[:] = self._tuning.toughness
        self.headings.distance[:] = np.inf

    def rouse(self, who: Bools, prey: Floats, delay: float) -> None:
        """Start a wave of waking, nearest to him first. A large one comes in three surges."""
        wave = np.flatnonzero(who & (self.minds.state == DORMANT))
        nearness = np.linalg.norm(self.feet[wave] - prey, axis=1)
        wave = wave[np.argsort(nearness + self._random.normal(0, 1, len(wave)))]
        share = np.arange(len(wave)) / max(1, len(wave))
        surges = (share + np.floor(3 * share) / 3) / 2
        self.minds.state[wave] = STIRRING
        self.minds.timer[wave] = delay + surges * min(_WAKING_GAP * len(wave), _LONGEST_WAVE)

    def step(self, routes: Routes, hero: Walkers, wish: Floats, steps: int) -> list[Event]:
        """Move them all, and bend his `wish` (2,) round them. A blow that lands is "hurt"."""
        state, walkers, headings = self.minds.state, self.walkers, self.headings
        bodies, prey, count = walkers.bodies, hero.feet[0], len(state)
        due = np.square(headings.point[:, :2] - self.feet[:, :2]).sum(axis=1) < 0.2
        due |= self._turn == steps % _RETHINK
        up = self.up
        due = np.flatnonzero(due & up & walkers.grounded)
        steer(self._rooms, self._ways, routes, self.feet, bodies.room, due, headings)

        wishes = np.empty((count + 1, 2))
        wishes[count] = wish
        together, wind_up = bodies.room == hero.bodies.room[0], self._tuning.wind_up
        minds.think(self.minds, headings, self.feet, together, prey, wind_up, STEP, wishes)

        velocity = np.concatenate([bodies.velocity, hero.bodies.velocity])
        centres = np.concatenate([bodies.position, hero.bodies.position])
        movers = np.append(np.flatnonzero(up & (state != WAKING)), count)
        shoves = np.append(_SHOVES[state], _SHOVE)
        if len(cramped := self._cramped[shoves[self._cramped] == 0]):
            alone = np.full(count + 1, -1.0)
            alone[cramped], shoves[cramped] = 0.0, -1.0
            give_way(centres, alone, movers, _SQUEEZE, wishes, velocity)
        give_way(centres, shoves, movers, _SPACING, wishes, velocity)
        bodies.velocity[:], hero.bodies.velocity[0], wish[:] = (
            velocity[:-1],
            velocity[-1],
            wishes[-1],
        )

        events = [self._report(i, prey) for i in np.flatnonzero(self.minds.deed).tolist()]
        walkers.step(wishes[:count], headings.jump & (state == HUNTING), STEP)
        headings.jump[:] = False
        self.feet = walkers.feet
        return [event for event in events if event]

    def first_met(self, starts: Floats, moves: Floats, radius: float) -> tuple[Ints, Floats]:
        """Whom each sphere meets first, statues included, and how much of its move is free."""
        solid = np.flatnonzero(self.minds.state < FALLEN)
        return first_met(starts, moves, self.centres, solid, RADIUS + radius, STRETCH)

    def hurt(self, who: Ints, damage: Floats, push: Floats) -> list[Event]:
        """Strike some that are up. `push` (K, 3) is the velocity that a fall would give each."""
        mind, room = self.minds, self.walkers.bodies.room
        self.strength[who] -= damage
        falls = self.strength[who] <= 1e-9
        swings = (mind.state[who] == STRIKING) & (mind.timer[who] <= minds.SWING_SECONDS)
        reels = ~falls & ~swings & (damage >= _STAGGERING)
        fallen, reeling = who[falls], who[reels]
        mind.state[fallen], mind.timer[fallen] = FALLEN, minds.FALLEN_SECONDS
        mind.state[reeling], mind.timer[reeling] = REELING, _REELING_SECONDS
        self.walkers.throw(fallen, push[falls])
        self.walkers.bodies.velocity[reeling, :2] = 0.7 * push[reels, :2]
        return [
            Event("fell" if down else "hit", self.centres[i] + 0.35 * UP, int(room[i]), way)
            for i, down, way in zip(who.tolist(), falls.tolist(), push, strict=True)
        ]

    def _find_cramped(self) -> Ints:
        """Those whose posts have a wall close by on two opposite sides."""
        ways = _SPACING * direction(np.linspace(0, math.tau, 8, endpoint=False))
        starts, rooms = (np.repeat(each, len(ways), 0) for each in (self.centres, self._post_room))
        bare = self._rooms.without_props()
        hits = cast(bare, rooms, starts, np.tile(ways, (len(self.centres), 1)), RADIUS - 0.02)
        near = (hits.share < 1).reshape(-1, len(ways))
        return np.flatnonzero((near & np.roll(near, len(ways) // 2, axis=1)).any(axis=1))

    def _report(self, i: int, prey: Floats) -> Event | None:
        deed, room = self.minds.deed[i], self.walkers.bodies.room
        if deed == minds.CRUMBLED:
            room[i] = NOWHERE
            return None
        if deed == minds.WOKE:
            room[i] = self._post_room[i]
            return Event("wake", self.centres[i].copy(), int(room[i]))
        kind: EventKind = "swing" if deed == minds.SWUNG else "hurt"
        return Event(kind, self.centres[i].copy(), int(room[i]), prey - self.feet[i])
