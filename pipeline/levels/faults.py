"""What is wrong with a map. The compiler stops at the first fault, and a review notes them all.

A check that finds one hands it to `Faults`, and then goes on without what is at fault. What was
left out is remembered, so that later checks do not report its absence as well.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any, cast

import msgspec

from pipeline.addresses import Address, value_at
from pipeline.files import Schema
from pipeline.levels.findings import Cell, Point
from pipeline.mistakes.values import Mistake, mistakes
from yellowman.errors import UserError

MOST_FAULTS = 200
_TOP_KEYS = ("version", "game", "look")


class MapError(UserError):
    """A refusal that has a place."""

    room: str | None = None
    at: Point | None = None
    cell: Cell | None = None
    area: tuple[Point, ...] = ()
    key: str | None = None
    """The key of its room that is at fault."""
    address: Address = ()
    """From the top of the file, where that is known exactly."""


class TypingError(MapError):
    def __init__(self, cause: str, *address: str | int) -> None:
        super().__init__(cause)
        self.address = address


class RoomError(MapError):
    def __init__(
        self,
        room: str,
        cause: str,
        at: Iterable[float] | None = None,
        area: Iterable[Any] = (),
        key: str | None = None,
    ) -> None:
        super().__init__(f"room {room!r} {cause}")
        self.key = key
        self.room, self.area = room, tuple(map(plan_point, area))
        self.at = None if at is None else plan_point(at)


class Faults:
    def __init__(self, go_on: bool = False) -> None:
        """Unless it is to go on, it raises the first that it is given."""
        self._go_on, self._found = go_on, dict[object, MapError]()
        self._holes: set[tuple[float, float, float, float]] = set()
        self._lost_kinds: set[str] = set()
        self.lost_names: set[str] = set()
        """Those of the things that were left out."""
        self.owners: dict[str, str] = {}
        """The typed room of each door's and window's own."""

    @property
    def found(self) -> list[MapError]:
        return list(self._found.values())

    @property
    def is_full(self) -> bool:
        return len(self._found) >= MOST_FAULTS

    def add(
        self,
        error: UserError,
        room: str | None = None,
        at: Iterable[float] | None = None,
        cell: Cell | None = None,
    ) -> None:
        """The place is for an error that has none of its own."""
        if not isinstance(error, MapError):
            error = MapError(error.cause, error.path, error.line)
        error.room, error.cell = error.room or room, error.cell or cell
        error.at = error.at or (None if at is None else plan_point(at))
        if not self._go_on:
            raise error
        if not self.is_full:
            self._found.setdefault((str(error), error.at, error.cell), error)

    @contextmanager
    def noting(self, room: str | None = None, at: Iterable[float] | None = None) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self.add(error, room, at)

    def lose_thing(self, kind: object, name: object = None) -> None:
        self._lost_kinds.add(str(kind))
        self.lost_names.add(str(name))

    def lacks(self, kinds: Iterable[str]) -> bool:
        """Whether a thing was left out that is, or may have been meant for, one of some kinds."""
        return any(get_close_matches(kind, self._lost_kinds, 1, 0.8) for kind in kinds)

    def lose_way(self, points: Iterable[Point] | None) -> None:
        """A room, a door or a portal is missing within some points, or at a place unknown."""
        xs, ys = zip(*(points or ((-math.inf,) * 2, (math.inf,) * 2)), strict=True)
        self._holes.add((min(xs), min(ys), max(xs), max(ys)))

    @property
    def lacks_ways(self) -> bool:
        return bool(self._holes)

    def lacks_way_near(self, low: Point, high: Point, within: float) -> bool:
        """Whether one is missing near to a box."""
        return any(
            max(west - high[0], south - high[1], low[0] - east, low[1] - north) <= within
            for west, south, east, north in self._holes
        )


def plan_point(point: Iterable[float]) -> Point:
    x, y, *_ = map(float, point)
    return x, y


def convert_rest(
    table: dict[str, Any],
    form: type[Schema],
    blame: Callable[[Mistake, Any], bool],
    lists: Collection[str] = (),
) -> Schema | None:
    """A table without its faulty keys, and without the faulty entries of some `lists`.

    `blame` gets the first mistake in each, and its value, and says whether the rest is of use.
    """
    if (whole := valid(table, form)) is not None:
        return cast(Schema, whole)
    left_out: set[Address] = set()
    for count, mistake in enumerate(mistakes(table, form, top_keys=_TOP_KEYS)):
        if count > MOST_FAULTS:
            return None
        place = mistake.address[: 2 if mistake.address[0] in lists else 1]
        if place not in left_out:
            left_out.add(place)
            if not blame(mistake, value := value_at(table, place)) or value is None:
                return None
    rest = {key: value for key, value in table.items() if (key,) not in left_out}
    for key in rest.keys() & lists:
        rest[key] = [each for index, each in enumerate(rest[key]) if (key, index) not in left_out]
    return convert_rest(rest, form, blame, lists)


def valid(value: object, form: Any) -> Any:
    """A value as some type, or None if it is not one."""
    try:
        return msgspec.convert(value, form)
    except msgspec.ValidationError:
        return None
