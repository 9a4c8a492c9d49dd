"""The things that lie about, sink and stack."""

import math

import numpy as np

from yellowman.arrays import Bools, Floats, Ints
from yellowman.directions import UP, rightward
from yellowman.games.reef import things
from yellowman.games.reef.events import Event
from yellowman.world.controls import STEP
from yellowman.world.level import Level
from yellowman.world.queries import cast, locate
from yellowman.world.things import Placed, kind_name

KINDS = ("pearl", "key", "chest", "rock", "urchin", "wand", "turtle")
PEARL, KEY, CHEST, ROCK, URCHIN, WAND, TURTLE = range(len(KINDS))
RADIUS: Floats = np.array([0.16, 0.16, 0.4, 0.2, 0.25, 0.14, 0.3])
"""Half the height of each kind."""
SINK_SPEED = 1.6
_OPEN_TOP = 0.15
"""How far above its middle things rest in an open chest."""
_CHEST_SPREAD = 0.55
_DEEPEST = 1000.0


class Items:
    """M of them, for the whole game. Those in a chest, in her bag or used up are not `is_out`."""

    def __init__(self, level: Level) -> None:
        self._rooms = level.rooms
        self.placed: list[Placed[things.Item]] = [
            each for kind in things.ITEMS for each in level.things.of(kind)
        ]
        """What the map says of the first rows."""
        names = [kind_name(type(each.thing)) for each in self.placed]
        self.contents: dict[int, list[int]] = {}
        """Of each chest that is shut."""
        for index, each in enumerate(self.placed):
            if isinstance(each.thing, things.Chest):
                self.contents[index] = list(range(len(names), len(names) + len(each.thing.holds)))
                names += each.thing.holds
        lost = sum(each.thing.role == "lost" for each in level.things.of(things.Turtle))
        self.turtles = range(len(names), len(names) + lost)
        """The rows that stand for lost turtles in her bag. Each one's gift is `lost` rows on."""
        names += ["turtle"] * lost + ["pearl"] * lost
        count = len(names)
        self.kind: Ints = np.array([KINDS.index(name) for name in names], np.int64)
        self.position: Floats = np.zeros((count, 3))
        self.room: Ints = np.zeros(count, np.int64)
        self.yaw: Floats = np.zeros(count)
        self.is_out, self.is_open, self.is_locked = np.zeros((3, count), bool)
        self.since: Floats = np.full(count, 1e6)
        """Seconds from its opening."""
        self.before: Floats = self.position.copy()
        self._ground: Floats = np.zeros(count)
        self._sinking: set[int] = set()
        for index in sorted(range(len(self.placed)), key=lambda at: self.placed[at].thing.lift):
            self._lay(index, self.placed[index])
        self.before[:] = self.position

    def step(self, events: list[Event]) -> None:
        self.since += STEP
        self.before[:] = self.position
        for index in sorted(self._sinking, key=lambda at: self.position[at, 2]):
            if self._sink(index, SINK_SPEED * STEP):
                events.append(Event("land", self.position[index].copy(), int(self.room[index])))

    def landing(self, index: int, position: Floats, room: int) -> Floats:
        """Where it would come to rest, were no other thing there."""
        hits = cast(self._rooms, room, position, -_DEEPEST * UP, RADIUS[self.kind[index]])
        return np.asarray(hits.position[0])

    def resting_place(self, index: int) -> Floats:
        """Where it is, or is sinking to."""
        height = self._support(index)[0] if index in self._sinking else self.position[index, 2]
        return np.array([*self.position[index, :2], height])

    def release(self, index: int, position: Floats, room: int, yaw: float) -> None:
        self.position[index] = self.before[index] = position
        self.room[index], self.yaw[index], self.is_out[index] = room, yaw, True
        self._ground[index] = self.landing(index, position, room)[2]
        self._sinking.add(index)

    def remove(self, index: int) -> None:
        self.is_out[index] = False
        self._sinking.discard(index)
        self._loosen(index)

    def open(self, index: int) -> None:
        """Crack an urchin, or lift a chest's lid, and its contents float up out of it."""
        self.is_open[index], self.is_locked[index], self.since[index] = True, False, 0.0
        held, yaw = self.contents.pop(index, []), float(self.yaw[index])
        for place, content in enumerate(held):
            move = 1.3 * UP + (place - (len(held) - 1) / 2) * 0.45 * rightward(yaw)
            hits = cast(self._rooms, self.room[index], self.position[index], move, RADIUS[URCHIN])
            self.release(content, hits.position[0], int(hits.room[0]), yaw)
        if self.is_out[index]:
            self._loosen(index)

    def _lay(self, index: int, placed: Placed[things.Item]) -> None:
        thing = placed.thing
        start = placed.position + (0.01 + 1.5 * RADIUS[self.kind[index]]) * UP
        room = int(cast(self._rooms, placed.room, start, thing.lift * UP).room[0])
        above = start + thing.lift * UP
        is_inside = locate(self._rooms, above)[0] == room
        self.release(index, above if is_inside else start, room, placed.facing)
        self._sink(index, math.inf)
        self.is_locked[index] = getattr(thing, "locked", False)
        self.is_open[index] = getattr(thing, "cracked", False)

    def _sink(self, index: int, most: float) -> bool:
        """Returns whether it has come to rest."""
        position = self.position[index]
        rest, under = self._support(index)
        position[2] = max(rest, position[2] - most)
        if position[2] > rest or under in self._sinking:
            return False
        self._sinking.discard(index)
        self.room[index] = max(0, locate(self._rooms, position)[0])
        return True

    def _support(self, index: int) -> tuple[float, int]:
        """The height at which it must stop, and the thing that stops it, if any."""
        position, radius = self.position[index], RADIUS[self.kind]
        tops = self.position[:, 2] + np.where(
            self.is_open & (self.kind == CHEST), _OPEN_TOP, radius
        )
        is_under = self._in_column(index) & (self.position[:, 2] <= position[2])
        is_under &= self.position[:, 2] >= self._ground[index] - 1
        # Of two at the very same height, the later lies on the earlier.
        is_under[index:] &= self.position[index:, 2] < position[2]
        rests = np.where(is_under, tops + radius[index], -np.inf)
        under = int(rests.argmax())
        if rests[under] > self._ground[index]:
            return float(rests[under]), under
        return float(self._ground[index]), -1

    def _in_column(self, index: int) -> Bools:
        spread = np.where(self.kind == CHEST, _CHEST_SPREAD, RADIUS[self.kind])
        apart = np.hypot(*(self.position[:, :2] - self.position[index, :2]).T)
        return self.is_out & (apart < spread + 0.8 * spread[index])

    def _loosen(self, index: int) -> None:
        """Let all that lay on it sink."""
        is_over = self._in_column(index) & (self.position[:, 2] > self.position[index, 2] + 0.05)
        for other in np.flatnonzero(is_over & (self.position[:, 2] > self._ground)).tolist():
            if other not in self._sinking:
                self._sinking.add(other)
                self._loosen(other)
