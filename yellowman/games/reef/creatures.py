"""The creatures: each roams its own patch, and the hunters leave it to chase her."""

import math
from typing import NamedTuple

import numpy as np

from yellowman.arrays import Bools, Floats, Ints
from yellowman.directions import UP, direction, turns_between, yaws_of
from yellowman.games.reef import things
from yellowman.games.reef.difficulty import Tuning
from yellowman.games.reef.events import Event, Kind, Wound
from yellowman.games.reef.things import SURFACE
from yellowman.world.bodies import Bodies, Substance, advance
from yellowman.world.controls import STEP
from yellowman.world.level import Level
from yellowman.world.queries import cast
from yellowman.world.swimming import RADIUS, Swimmer
from yellowman.world.things import places_of

KINDS = ("shark", "lobster", "jellyfish", "fish", "turtle")
SHARK, LOBSTER, JELLYFISH, FISH, TURTLE = range(len(KINDS))
AWAKE = 45.0
"""Those further from her stand still."""
_LOOKS_EVERY = 10
_RETREAT = 3.0
"""Seconds for which a hunter makes off after a bite."""
_SHY, _LOBSTERS_REACH_UP = 2.5, 2.6
"""Metres: within which a fish flees, and above or below itself that a lobster sees."""


class Nature(NamedTuple):
    radius: float
    cruise: float
    dash: float
    """Its speeds on its patch, and after her or away from her."""
    turn_rate: float
    sight: float = 0.0
    reach: float = 0.0
    """From its middle to her skin, at size 1."""
    wound: Wound | None = None


NATURES = (
    Nature(0.6, 1.7, 4.1, 1.5, sight=12, reach=1.5, wound="bite"),
    Nature(0.25, 0.45, 2.1, 3.5, sight=6, reach=0.9, wound="pinch"),
    Nature(0.4, 0.35, 0.35, 1.2, reach=0.55, wound="sting"),
    Nature(0.15, 1.1, 3.2, 3.5),
    Nature(0.4, 0.7, 0.7, 0.9),
)


class Creatures:
    """N rows, in the order of `KINDS`."""

    def __init__(self, level: Level, tuning: Tuning, random: np.random.Generator) -> None:
        self._rooms = level.rooms
        groups = [each for kind in things.CREATURES for each in level.things.of(kind)]
        group = np.repeat(np.arange(len(groups)), [getattr(g.thing, "count", 1) for g in groups])
        self.placed = placed = [groups[index] for index in group]
        count = len(placed)
        self.kind: Ints = np.array([things.CREATURES.index(type(p.thing)) for p in placed], int)
        self.size: Floats = np.array([each.thing.size for each in placed], float)
        self.variety: Ints = np.array([getattr(p.thing, "variety", 0) for p in placed], int)
        self.range: Floats = np.array([each.thing.range for each in placed], float)
        roles = [getattr(each.thing, "role", "") for each in placed]
        self.lost, self.mothers = (
            [who for who in range(count) if roles[who] == role] for role in ("lost", "mother")
        )
        table = np.array([nature[:-1] for nature in NATURES])[self.kind].T
        radius, self._cruise, self._dash, self._turn_rate, self._sight, reach = table
        self._reach = (reach * self.size + RADIUS) * (reach > 0)
        self.is_hunter: Bools = self._sight > 0
        self._dash *= np.where(self.is_hunter, tuning.pace, 1)
        self._walks: Bools = self.kind == LOBSTER
        self.radius: Floats = radius * self.size

        floor, rooms = places_of(placed)
        lift = np.array([each.thing.lift for each in placed], float) * ~self._walks
        start = floor + np.outer(self.radius + 0.05, UP)
        rise = np.outer((lift - self.radius).clip(0), UP)
        homes = cast(self._rooms, rooms, start, rise, self.radius)
        self.home, self._home_room = homes.position, homes.room
        """The middle of its patch."""
        self._outdoors = self._rooms.is_outdoors()
        # A school shares one looping path, and each fish keeps its own place beside it.
        self._lag = random.uniform(0, math.tau, (len(groups), 3))[group]
        self._rate = random.uniform(0.45, 0.85, (len(groups), 3))[group]
        self._rate *= (self._cruise / self.range)[:, None]
        school = np.bincount(group)[group][:, None] - 1.0
        self._place = random.normal(0, 1, (count, 3)) * (0.36, 0.36, 0.2) * np.cbrt(school)
        self._clock, self._steps = 0.0, 0
        everyone = np.arange(count)
        move = self._patrol(everyone) - self.home
        begin = cast(self._rooms, self._home_room, self.home, move, self.radius)
        stays = self._may_enter(everyone, begin.room)
        self._bodies = bodies = Bodies.pool(count)
        where = np.where(stays[:, None], begin.position, self.home)
        room = np.where(stays, begin.room, self._home_room)
        bodies.spawn(everyone, room, where, 0.0, self.radius, Substance(weight=0.0))
        self.position, self.room = bodies.position, bodies.room
        self.before: Floats = self.position.copy()
        self.yaw: Floats = random.uniform(-math.pi, math.pi, len(groups))[group]
        self.pitch, self.speed, self.turn, self.frozen = np.zeros((4, count))
        self.bite: Floats = np.full(count, 1e6)
        """Seconds from its last."""
        self.is_chasing, self.is_awake, self.is_carried = np.zeros((3, count), bool)
        self.distance: Floats = np.full(count, np.inf)
        """From her."""

    def step(self, her: Swimmer, events: list[Event]) -> None:
        self._clock += STEP
        self._steps += 1
        self.before[:] = self.position
        self.bite += STEP
        for who in np.flatnonzero((self.frozen > 0) & (self.frozen <= STEP)):
            events.append(self.event("thaw", who))
        np.maximum(self.frozen - STEP, 0, out=self.frozen)
        self.distance = np.sqrt(((her.position - self.position) ** 2).sum(axis=1))
        self.is_awake = (self.distance < AWAKE) & ~self.is_carried
        is_moving = self.is_awake & (self.frozen == 0)
        self.is_chasing &= is_moving
        if self._steps % _LOOKS_EVERY == 0:
            self._look(her, np.flatnonzero(is_moving & self.is_hunter), events)
        self._bodies.velocity[:] = 0
        self.speed *= is_moving
        self._move(her, np.flatnonzero(is_moving))
        near = is_moving & (self.distance < self._reach) & (self.bite > _RETREAT / 2)
        for who in np.flatnonzero(near & (self.is_chasing | ~self.is_hunter)):
            self.bite[who], self.is_chasing[who] = 0.0, False
            if wound := NATURES[self.kind[who]].wound:
                events.append(self.event(wound, who))

    def event(self, kind: Kind, who: int | np.integer) -> Event:
        return Event(kind, self.position[who].copy(), int(self.room[who]))

    def settle(self, who: int, position: Floats, room: int) -> None:
        """Let one that was carried go. Its patch is now there."""
        self._bodies.place([who], room, position)
        self.home[who], self._home_room[who], self.before[who] = position, room, position
        self.is_carried[who] = False

    def follow(self, who: int, leader: int) -> None:
        """Give it another's patch and path, to swim at that one's side."""
        for column in (self.home, self._home_room, self.range, self._lag, self._rate):
            column[who] = column[leader]
        self._place[who] = (0.9, 0.6, 0.4)

    def _look(self, her: Swimmer, hunters: Ints, events: list[Event]) -> None:
        """It chases her while it sees her near its patch, and sees further once it has begun."""
        way, sight = her.position - self.position[hunters], self._sight[hunters]
        sees = self.distance[hunters] < sight * (1 + 0.3 * self.is_chasing[hunters])
        off_patch = np.linalg.norm(her.position - self.home[hunters], axis=1) - self.range[hunters]
        sees &= (off_patch < sight) & (self.bite[hunters] > _RETREAT)
        sees &= ~self._walks[hunters] | (abs(way[:, 2]) < _LOBSTERS_REACH_UP)
        if sees.any():
            sees &= cast(self._rooms, self.room[hunters], self.position[hunters], way).share == 1
            sees &= self._may_enter(hunters, np.full(len(hunters), her.room))
        events += [self.event("alert", who) for who in hunters[sees & ~self.is_chasing[hunters]]]
        self.is_chasing[hunters] = sees

    def _patrol(self, who: Ints) -> Floats:
        """Where on its patch each should be now."""
        swing = np.sin(self._rate[who] * self._clock + self._lag[who]) * (0.7, 0.7, 0.15)
        swing[:, 2] *= ~self._walks[who]
        goal: Floats = self.home[who] + swing * self.range[who, None] + self._place[who]
        goal[:, 2] = np.minimum(goal[:, 2], SURFACE - 1)
        return goal

    def _move(self, her: Swimmer, who: Ints) -> None:
        bodies, position, walks = self._bodies, self.position[who], self._walks[who]
        way, to_her = self._patrol(who) - position, her.position - position
        chases = self.is_chasing[who]
        flees = (self.kind[who] == FISH) & (self.distance[who] < _SHY)
        flees |= self.is_hunter[who] & (self.bite[who] < _RETREAT / 2)
        way[chases], way[flees] = to_her[chases], -to_her[flees]
        level = np.hypot(way[:, 0], way[:, 1])
        # One that a cliff is in the way of climbs it.
        way[:, 2] += level * ((bodies.struck[who] >= 0) & ~chases)
        wanted = self._cruise[who] * (0.35 + 0.45 * level).clip(0, 1.3)
        wanted = np.where(chases | flees, self._dash[who], wanted)
        speed = self.speed[who] + (wanted - self.speed[who]) * 2.5 * STEP
        error = turns_between(self.yaw[who], yaws_of(way))
        rate = self._turn_rate[who] * (1 + flees)
        turn = self.turn[who] + ((3 * error).clip(-rate, rate) - self.turn[who]) * 6 * STEP
        climb = np.arctan2(way[:, 2], level + 0.5).clip(-0.6 - 0.6 * chases, 0.6 + 0.6 * chases)
        pitch = self.pitch[who] + (climb * ~walks - self.pitch[who]) * 3 * STEP
        self.yaw[who] += turn * STEP
        self.speed[who], self.turn[who], self.pitch[who] = speed, turn, pitch
        velocity = direction(self.yaw[who], pitch) * speed[:, None]
        headroom = SURFACE - 0.3 - self.radius[who] - position[:, 2]
        velocity[:, 2] = np.minimum(velocity[:, 2] - 0.8 * walks, 2 * headroom)
        bodies.velocity[who] = velocity
        room = self.room[who]
        advance(self._rooms, bodies, STEP)
        if (crossed := self.room[who] != room).any():
            crossed &= ~self._may_enter(who, self.room[who])
            bodies.place(who[crossed], room[crossed], position[crossed])

    def _may_enter(self, who: Ints, room: Ints) -> Bools:
        """A lobster keeps to its room. No other passes between a cave and the open water."""
        home = self._home_room[who]
        is_alike = self._outdoors[room] == self._outdoors[home]
        return np.where(self._walks[who], room == home, is_alike)
