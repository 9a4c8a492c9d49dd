"""A map of rooms as shapes on the plan: where each is, and what is at a point."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import shapely

from pipeline.addresses import Address, value_at
from pipeline.editing.catalogue import CONTENTS, Catalogue, Entry
from pipeline.editing.tables import Table, as_number, as_point, is_room, tables_in
from pipeline.levels.findings import Point
from pipeline.levels.schema import RoomText

NEAR = 1e-3
"""Points closer than this are one."""
_USUAL_HEIGHT = RoomText("", []).height
_MOST_COPIES = 100
_ENDS = "low", "high"


class Mark(NamedTuple):
    """A thing, a door, a window or a spire."""

    address: Address
    table: Table
    at: Point

    @property
    def copies(self) -> list[Point]:
        """Where all of its `grid` stand."""
        counts, step = as_point(self.table.get("grid")), as_point(self.table.get("step")) or (2, 2)
        if not counts or not all(1 <= count <= _MOST_COPIES for count in counts):
            return [self.at]
        shifts = product(*(range(int(count)) for count in counts))
        return [(self.at[0] + i * step[0], self.at[1] + j * step[1]) for i, j in shifts]


class Plot:
    """One room. It has no corners if its outline cannot be read."""

    def __init__(self, table: Table) -> None:
        self.table, self.name = table, str(table.get("name", ""))
        typed = table.get("outline")
        points = list(map(as_point, typed)) if isinstance(typed, list) else []
        self.corners: list[Point] = [at for at in points if at] if all(points) else []
        self.corners *= len(self.corners) >= 3
        self.polygon = shapely.Polygon(self.corners)
        floors = [self.floor_at(at) for at in self.corners] or [0.0]
        self.height = as_number(table.get("height"), _USUAL_HEIGHT) + as_number(table.get("vault"))
        self.low, self.high = min(floors), max(floors) + self.height

    @cached_property
    def centre(self) -> Point:
        if not self.corners:
            return 0.0, 0.0
        return (middle := self.polygon.convex_hull.centroid).x, middle.y

    @property
    def ramp(self) -> tuple[Point, float, Point, float] | None:
        """Two points of a sloping floor, each with its height."""
        start, end = (value_at(self.table, ("floor", key)) for key in ("start", "end"))
        first, second = as_point(start), as_point(end)
        if not first or not second or math.dist(first, second) < NEAR:
            return None
        return first, as_number(value_at(start, (2,))), second, as_number(value_at(end, (2,)))

    def floor_at(self, at: Point) -> float:
        if not (ramp := self.ramp):
            return as_number(self.table.get("floor"))
        start, low, end, high = ramp
        x, y = end[0] - start[0], end[1] - start[1]
        share = ((at[0] - start[0]) * x + (at[1] - start[1]) * y) / (x * x + y * y)
        return low + (high - low) * share

    def holds(self, at: Point, reach: float = 0.0) -> bool:
        """With no `reach`, a point on a wall is outside."""
        point = shapely.Point(at)
        return self.polygon.dwithin(point, reach) if reach else self.polygon.contains(point)

    def is_level_with(self, other: "Plot") -> bool:
        """Whether neither is wholly above the other."""
        return self.low < other.high - NEAR and other.low < self.high - NEAR


class Floorplan:
    def __init__(
        self,
        data: Table,
        catalogue: Catalogue,
        cut: float = math.inf,
        earlier: "Floorplan | None" = None,
    ) -> None:
        """Rooms whose floors are above `cut` are out of sight and out of reach."""
        self.data, self.catalogue, self.cut = data, catalogue, cut
        known = {id(plot.table): plot for plot in earlier.plots.values()} if earlier else {}
        self.plots: dict[int, Plot] = {
            index: known.get(id(room)) or Plot(room) for index, room in tables_in(data.get("room"))
        }
        self._indices = list(self.plots)
        self._tree = shapely.STRtree([plot.polygon for plot in self.plots.values()])

    @cached_property
    def by_name(self) -> dict[str | None, int]:
        """Of two that have one name, the later, which is the one that the checks refuse."""
        return {plot.name: index for index, plot in self.plots.items()}

    def of(self, data: Table) -> "Floorplan":
        return self if data is self.data else Floorplan(data, self.catalogue, self.cut, self)

    def within(self, area: shapely.Geometry, reach: float = 0.0) -> list[int]:
        """The rooms in sight that come within `reach` of an area, the lowest first."""
        found = (self._indices[each] for each in self._tree.query(area, "dwithin", reach).tolist())
        shown = (index for index in found if self.plots[index].low <= self.cut)
        return sorted(shown, key=lambda index: (self.plots[index].low, index))

    def nearest(self, area: shapely.Geometry) -> list[int]:
        """The rooms in sight that are as near to an area as any is, the lowest first."""
        shown = [plot.polygon for plot in self.plots.values() if plot.low <= self.cut]
        gap = np.fmin.reduce(shapely.distance(shown, area), initial=math.inf) if shown else 0
        return self.within(area, float(gap) + NEAR)

    def room_at(self, at: Point, reach: float = 0.0) -> int | None:
        """The highest that holds the point, or else the nearest within `reach`."""
        point = shapely.Point(at)
        if holding := self.within(point):
            return holding[-1]
        near = self.within(point, reach)
        return min(near, key=lambda index: self.plots[index].polygon.distance(point), default=None)

    def marks(self, rooms: list[int]) -> Iterator[Mark]:
        """Those of some rooms, and those that are in none."""
        for index in rooms:
            yield from self.marks_of(index)
        yield from self.marks_in(("spires",))

    def marks_of(self, index: int) -> Iterator[Mark]:
        for key in CONTENTS:
            yield from self.marks_in(("room", index, key))

    def marks_in(self, listed: Address) -> Iterator[Mark]:
        for index, table in tables_in(value_at(self.data, listed)):
            if at := as_point(table.get("at")):
                yield Mark((*listed, index), table, at)

    def with_contents(self, chosen: Sequence[Address]) -> list[Address]:
        rooms = (int(address[1]) for address in chosen if is_room(address))
        inside = (mark.address for index in rooms for mark in self.marks_of(index))
        return list(dict.fromkeys([*chosen, *inside]))

    def entry_of(self, mark: Mark) -> Entry:
        return self.catalogue.entry_of(mark.table, str(mark.address[-2]))

    def mark(self, address: Address) -> Mark | None:
        table = value_at(self.data, address)
        at = as_point(value_at(table, ("at",)))
        return Mark(address, table, at) if at else None

    def storeys(self) -> list[float]:
        """Each `cut` that uncovers a room, the lowest first."""
        low, high = (np.array([getattr(it, end) for it in self.plots.values()]) for end in _ENDS)
        if not self.plots or low.max() < high.min() - NEAR:
            return [math.inf]
        lower, upper = self._tree.query(self._tree.geometries)
        is_above = (low[lower] < low[upper]) & (low[upper] >= high[lower] - NEAR)
        lower, upper = lower[is_above], upper[is_above]
        hulls = shapely.convex_hull(self._tree.geometries)
        is_over = shapely.relate_pattern(hulls[lower], hulls[upper], "T********")
        covers = set(low[upper[is_over]].tolist())
        return [*(floor - NEAR for floor in sorted(covers)), math.inf]
