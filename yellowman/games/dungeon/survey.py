"""Where a player can get to on one level, with the charge that he has, and by which moves."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP
from yellowman.games.dungeon.difficulty import RANGE, SHOTS, TUNING
from yellowman.games.dungeon.moves import Move, Terrain
from yellowman.games.dungeon.things import Battery, Chest, Teleporter
from yellowman.world.cladding import CUBE
from yellowman.world.cubes import BELOW, WAYS, Kind
from yellowman.world.gaze import EYE
from yellowman.world.level import Level
from yellowman.world.queries import cast
from yellowman.world.reach import start_of
from yellowman.world.rooms import NOWHERE, Rooms
from yellowman.world.things import Flaw, Placed, Thing, kind_name
from yellowman.world.walkers import HEIGHT

State = tuple[int, int]
"""The room in which he stands, and the shots since he last stood in the open."""
_SHOT_COST, _LEAP_COST = 2.5, 1.5
"""In cubes of walking."""
_EYE = EYE + (HEIGHT - CUBE) / 2 * UP
"""From the middle of the cube that he stands in."""
_FACES = 0.49 * CUBE * np.array(WAYS)
_CLEARANCE = 0.2


def without_bars(level: Level) -> Rooms:
    """The rooms as sight and shots find them, with a `solid` of their own."""
    return level.rooms._replace(solid=level.cubes.room_kinds == Kind.SOFT)


class Survey:
    """It takes every cube to be in place. One that is away has only to be waited for."""

    def __init__(self, level: Level, shots: int = SHOTS) -> None:
        self.terrain = terrain = Terrain(level)
        self._sight, self._solid = without_bars(level), level.rooms.solid.tolist()
        self.onward: dict[State, list[tuple[Move, State]]] = {}
        self._back: dict[State, list[State]] = defaultdict(list)
        self._leading: dict[frozenset[int], set[State]] = {}
        self._fetches: dict[int, tuple[frozenset[int], int]] = {}
        self.rests = [
            room
            for room in range(len(self._solid))
            if terrain.is_lasting(room) and terrain.landing(room, self._solid) == room
        ]
        waiting = [(room, 0) for room in self.rests]
        while waiting:
            if (state := waiting.pop()) in self.onward:
                continue
            self.onward[state] = []
            for move in terrain.moves(state[0], self._solid):
                if (spent := state[1] + (move.shot != NOWHERE)) <= shots:
                    after = move.to, 0 if terrain.is_lasting(move.to) else spent
                    self.onward[state].append((move, after))
                    self._back[after].append(state)
                    waiting.append(after)
        self._safe = self._flood_back((room, 0) for room in self.rests)

    def leading_to(self, rooms: frozenset[int]) -> set[State]:
        """The states from which he can get to one of some rooms, and out into the open again."""
        if rooms not in self._leading:
            ends = [(room, spent) for room in rooms for spent in range(SHOTS + 1)]
            self._leading[rooms] = self._flood_back(filter(self._safe.__contains__, ends))
        return self._leading[rooms]

    def fetch(self, room: int) -> tuple[frozenset[int], int]:
        """Where to go for what lies in a room, and the cube to shoot from there, or NOWHERE."""
        if room not in self._fetches:
            self._fetches[room] = self._plan_fetch(room)
        return self._fetches[room]

    def route(
        self,
        start: State,
        is_goal: Callable[[int], bool],
        tolls: Sequence[float] | None = None,
        allows: Callable[[Move], bool] = lambda _: True,
    ) -> list[tuple[Move, State]] | None:
        """The cheapest moves to a goal, by Dijkstra's search. `tolls` are for entering rooms."""
        came: dict[State, tuple[Move, State]] = {}
        best, waiting = {start: 0.0}, [(0.0, start)]
        while waiting:
            cost, state = heapq.heappop(waiting)
            if cost > best[state]:
                continue
            if is_goal(state[0]):
                route = []
                while state != start:
                    route.append((came[state][0], state))
                    state = came[state][1]
                return route[::-1]
            for move, after in self.onward.get(state, ()):
                further = cost + 1 + _SHOT_COST * (move.shot != NOWHERE) + _LEAP_COST * move.leap
                further += tolls[move.to] if tolls else 0.0
                if further < best.get(after, np.inf) and after in self._safe and allows(move):
                    best[after], came[after] = further, (move, state)
                    heapq.heappush(waiting, (further, after))
        return None

    def _plan_fetch(self, room: int) -> tuple[frozenset[int], int]:
        terrain, here = self.terrain, frozenset([room])
        under = terrain.beside[room][BELOW]
        if under == NOWHERE or terrain.kind[under] != Kind.SOFT:
            return here, NOWHERE
        falls_to = terrain.landing(under, self._sight.solid.tolist())
        if falls_to == under:
            return here | {under}, NOWHERE
        from_there = self.leading_to(frozenset([falls_to]))
        if not from_there or (falls_to, 0) in self.leading_to(here):
            return here, NOWHERE
        stands = [r for r in self.rests if (r, 0) in from_there and terrain.kind[r] == Kind.AIR]
        seen = self.sights(self._sight, stands, terrain.centres[stands] + _EYE, under)
        vantages = frozenset(np.array(stands, int)[~np.isnan(seen[:, 0])].tolist())
        return (vantages, under) if vantages else (here, NOWHERE)

    def sights(self, sight: Rooms, rooms: Sequence[int], eyes: Floats, cube: int) -> Floats:
        """(N, 3): for each eye, a line that strikes a cube with room to spare, or NaN."""
        lines = self.terrain.centres[cube] + _FACES - eyes[:, None]
        starts = np.repeat(eyes, len(WAYS), axis=0)
        hits = cast(sight, np.repeat(rooms, len(WAYS)), starts, lines.reshape(-1, 3), _CLEARANCE)
        struck = (hits.face != NOWHERE) & (sight.beyond[hits.face] == cube)
        length = np.linalg.norm(lines, axis=2)
        squareness = -(lines * _FACES).sum(axis=2) / length
        squareness[~struck.reshape(length.shape) | (length > RANGE)] = 0
        best = lines[np.arange(len(eyes)), squareness.argmax(axis=1)]
        return np.where(squareness.max(axis=1, keepdims=True) > 0.2, best, np.nan)

    def _flood_back(self, ends: Iterable[State]) -> set[State]:
        waiting = list(ends)
        found = set(waiting)
        while waiting:
            for before in self._back.get(waiting.pop(), ()):
                if before not in found:
                    found.add(before)
                    waiting.append(before)
        return found


def out_of_reach(level: Level) -> Iterator[Flaw]:
    """What he needs and cannot get to, and dead ends that would cost him every chance."""
    survey, start = Survey(level), (start_of(level)[1], 0)
    pads = level.things.of(Teleporter)
    needs: list[Placed[Thing]] = [*level.things.of(Battery), *pads]
    places = {each.room: survey.fetch(each.room)[0] for each in needs}
    lost = [each for each in needs if start not in survey.leading_to(places[each.room])]
    for each in lost:
        cause = f"has a {kind_name(type(each.thing))} that cannot be reached, at"
        remedy = f"Only stairs lead up, and one charge digs {SHOTS} soft cubes."
        where = level.places.room_names[each.room]
        yield Flaw(f"{cause} {where}. Open a way to it. {remedy}", each.position, each.room)

    def leads(room: int, other: int) -> bool:
        states = survey.leading_to(places[other])
        return any((at, spent) in states for at in places[room] for spent in range(SHOTS + 1))

    ends: list[Placed[Thing]] = []
    for each in () if lost else needs:
        is_apart = not any(leads(each.room, end.room) or leads(end.room, each.room) for end in ends)
        if is_apart and not any(leads(each.room, pad.room) for pad in pads):
            ends.append(each)
    chances = TUNING["normal"].chances + len(level.things.of(Chest))
    for each in ends[chances - 1 :]:
        cause = (
            f"has batteries in {len(ends)} dead ends. Each costs a chance, and he has {chances}."
        )
        where = level.places.room_names[each.room]
        yield Flaw(f"{cause} Add a way back from {where}.", each.position, each.room)
