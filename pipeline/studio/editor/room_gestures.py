"""What a press of the button begins on a plan of rooms, and what dragging then makes of the map."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import shapely

from pipeline.addresses import Address, value_at
from pipeline.editing import placing, rooms
from pipeline.editing.floorplan import Floorplan, Mark
from pipeline.editing.forms import places
from pipeline.editing.outlines import edges, nearest_edge
from pipeline.editing.tables import Change, Table, as_number, is_corner, is_room
from pipeline.levels.findings import Point

_KNOB = 3.2
"""How far from a thing its turning knob is, in reaches."""
_TURNS_BY = 15


class Drag(NamedTuple):
    action: str
    shown: Callable[[Point], Table]
    """The map while the pointer is at a point."""
    settled: Callable[[Floorplan], Table | Change] = lambda plan: plan.data


class Grip(NamedTuple):
    """Finds what is under the pointer."""

    plan: Floorplan
    chosen: list[Address]
    step: float
    """Of the grid. 0 is none."""
    reach: float
    """Metres within which the pointer catches something."""

    @property
    def rooms(self) -> list[int]:
        return [int(address[1]) for address in self.chosen if is_room(address)]

    @property
    def whole(self) -> list[Address]:
        """What is selected, but for a corner."""
        return [address for address in self.chosen if not is_corner(address)]

    def on_grid(self, at: Point, share: float = 1.0) -> Point:
        step = self.step * share or 0.01
        return round(at[0] / step) * step, round(at[1] / step) * step

    def snapped(self, at: Point, but: frozenset[tuple[int, int]] = frozenset()) -> Point:
        """To a corner, or else a wall, or else the grid. The corners `but` are moving."""
        corners, walls, on_grid = [], [], self.on_grid(at)
        for index in self.plan.within(shapely.Point(at), self.reach):
            outline = self.plan.plots[index].corners
            for number, wall in enumerate(edges(outline)):
                if (index, number) not in but:
                    corners.append(wall[0])
                    if (index, (number + 1) % len(outline)) not in but:
                        walls.append((nearest_edge(wall, at)[2], nearest_edge(wall, on_grid)[2]))
        for found in ([(each, each) for each in corners], walls):
            near, point = min(found, key=lambda pair: math.dist(pair[0], at), default=(None, at))
            if near and math.dist(near, at) <= min(
                self.reach, math.dist(on_grid, at) + self.reach / 3
            ):
                return point
        return on_grid

    def mark(self, at: Point) -> Mark | None:
        near = self.plan.within(shapely.Point(at), 2 * self.reach + 1)
        top = self.plan.room_at(at)
        if top is not None:  # Those of a room underneath are hidden.
            near = [i for i in near if self.plan.plots[i].high > self.plan.plots[top].low]
        marks = [(min(math.dist(copy, at) for copy in m.copies), m) for m in self.plan.marks(near)]
        gap, mark = min(marks, key=lambda pair: pair[0], default=(math.inf, None))
        return mark if gap <= self.reach * 1.2 else None

    def corner(self, at: Point) -> tuple[int, int] | None:
        """A room and the number of its corner. The selected rooms' come first."""
        for index in self._near(at):
            gaps = [math.dist(corner, at) for corner in self.plan.plots[index].corners]
            if min(gaps) <= self.reach:
                return index, gaps.index(min(gaps))
        return None

    def wall(self, at: Point) -> tuple[int, int] | None:
        for index in self._near(at):
            edge, _, foot = nearest_edge(self.plan.plots[index].corners, at)
            if math.dist(foot, at) <= self.reach * 0.6:
                return index, edge
        return None

    def handles(self) -> Iterator[tuple[Address, Point]]:
        """The further points of what is selected: a route, a slope's ends, a turning knob."""
        for address in self.whole if len(self.chosen) == 1 else ():
            table = value_at(self.plan.data, address)
            fields = self.plan.catalogue.fields_at(self.plan.data, address)
            for inner, at in places(fields, table):
                if inner[0] not in ("at", "outline"):
                    yield (*address, *inner), at
            if (mark := self.plan.mark(address)) and self.plan.entry_of(mark).has_facing:
                turn, far = math.radians(as_number(table.get("facing"))), _KNOB * self.reach
                knob = mark.at[0] - math.sin(turn) * far, mark.at[1] + math.cos(turn) * far
                yield (*address, "facing"), knob

    def drag_handle(self, at: Point) -> Drag | None:
        plan = self.plan
        found = (each for each, point in self.handles() if math.dist(point, at) <= self.reach * 0.8)
        if not (address := next(found, None)):
            return None
        if address[-1] != "facing":
            return Drag(
                "Move a point",
                lambda to: rooms.moved_place(plan.data, address, self.on_grid(to, 0.5)),
            )
        x, y = value_at(plan.data, (*address[:-1], "at"))[:2]

        def facing(to: Point) -> Table:
            degrees = round(math.degrees(math.atan2(x - to[0], to[1] - y)) / _TURNS_BY) * _TURNS_BY
            return placing.set_field(plan, [address[:-1]], "facing", placing.turned(degrees, 0))

        return Drag("Turn", facing)

    def drag_corners(self, index: int, numbers: list[int], at: Point, is_alone: bool) -> Drag:
        """One corner goes anywhere. The two of a wall go straight in or out."""
        plan, outline = self.plan, self.plan.plots[index].corners
        own = [(index, number) for number in numbers]
        moving = frozenset(own if is_alone else own + rooms.welded(plan, index, numbers))
        (ax, ay), (bx, by) = outline[numbers[0]], outline[numbers[-1]]

        def shown(to: Point) -> Table:
            x, y = self.snapped(to, moving)
            shift = x - ax, y - ay
            if length := math.hypot(bx - ax, by - ay):
                out = (by - ay) / length, (ax - bx) / length
                far = shift[0] * out[0] + shift[1] * out[1]
                shift = out[0] * far, out[1] * far
            return rooms.shift_corners(plan, moving, shift)

        def settled(after: Floorplan) -> Change:
            data, split = rooms.split_rooms(after, (room for room, _ in moving))
            name = plan.plots[index].table.get("name")
            return data, [each for each in split if value_at(data, (*each, "name")) == name][:1]

        return Drag("Move a corner" if len(numbers) == 1 else "Move a wall", shown, settled)

    def drag_chosen(self, anchor: Point, at: Point) -> Drag:
        """`anchor` is the point that keeps to the grid, and `at` where it was taken hold of."""
        plan, chosen = self.plan, self.whole
        moving = frozenset(
            (index, number)
            for index in self.rooms
            for number in range(len(plan.plots[index].corners))
        )

        def shown(to: Point) -> Table:
            wanted = anchor[0] + to[0] - at[0], anchor[1] + to[1] - at[1]
            x, y = self.snapped(wanted, moving) if moving else self.on_grid(wanted, 0.5)
            return placing.shift(plan, chosen, (x - anchor[0], y - anchor[1]))

        return Drag("Move", shown, lambda after: placing.rehome(after, chosen))

    def square_line(self, index: int, start: Point, end: Point) -> tuple[Point, Point]:
        """Through a room's middle, square to a wall, so that a slope along it meets that evenly."""
        plot, x, y = self.plan.plots[index], end[0] - start[0], end[1] - start[1]
        walls = [(bx - ax, by - ay) for (ax, ay), (bx, by) in edges(plot.corners)]
        ways = [(side * b, -side * a) for a, b in walls for side in (1, -1) if a or b]
        way = max(ways, key=lambda it: (it[0] * x + it[1] * y) / math.hypot(*it))
        return plot.centre, (plot.centre[0] + way[0], plot.centre[1] + way[1])

    def inside(self, box: shapely.Polygon) -> list[Address]:
        """The rooms that are wholly in a box, and the things of the others."""
        near = self.plan.within(box)
        whole = [index for index in near if box.covers(self.plan.plots[index].polygon.envelope)]
        marks = self.plan.marks(sorted(set(near) - set(whole)))
        found = [mark.address for mark in marks if box.covers(shapely.Point(mark.at))]
        return [("room", index) for index in whole] + found

    def _near(self, at: Point) -> list[int]:
        near, own = self.plan.within(shapely.Point(at), self.reach), self.plan.room_at(at)
        chosen = {int(address[1]) for address in self.chosen if address[0] == "room"}
        return sorted(near, key=lambda index: (index in chosen, index == own))[::-1]
