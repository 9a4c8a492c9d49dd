"""Drawing, shaping and sloping rooms. Each operation takes a plan and returns new data."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import shapely

from pipeline.addresses import Address, value_at
from pipeline.editing.catalogue import CONTENTS
from pipeline.editing.floorplan import NEAR, Floorplan, Plot
from pipeline.editing.forms import places
from pipeline.editing.outlines import between, convex_pieces, edges, nearest_edge
from pipeline.editing.tables import (
    Change,
    Table,
    as_point,
    free_name,
    in_place_of,
    to_millimetres,
    twin,
    typed,
    with_added,
    with_value,
)
from pipeline.levels.findings import Point
from yellowman.errors import UserError

WALL = 0.5
"""The thickness of one that is made for a door."""
_ON_WALLS = ("doors", "windows", "parapets", "fronts")
_NOT_PASSED_ON = ("name", "outline", "floor", "stairs", "bays", "parapets", *CONTENTS)


def add_room(plan: Floorplan, corners: Sequence[Point]) -> Change:
    """It is built like the room that it shares most wall with, and its floor meets that one's."""
    pieces, outline = convex_pieces(corners), shapely.Polygon(corners)
    rim = outline.exterior.buffer(NEAR)
    near = (plan.plots[index] for index in plan.nearest(outline))
    like = max(near, key=lambda it: it.polygon.exterior.intersection(rim).length, default=None)
    room: Table = {"name": free_name("room", plan.by_name)}
    room["outline"] = typed(list(corners))
    if like:
        meeting = like.polygon.exterior.intersection(rim)
        where = shapely.shortest_line(like.polygon, outline) if meeting.is_empty else meeting
        if floor := typed(round(like.floor_at((where.centroid.x, where.centroid.y)), 3)):
            room["floor"] = floor
        fields = (each for each in plan.catalogue.room_fields if each.name not in _NOT_PASSED_ON)
        sound = {each.name for each in fields if not each.fault(like.table.get(each.name))}
        room |= {key: twin(value) for key, value in like.table.items() if key in sound}
        if isinstance(room.get("fronts"), list):
            room["fronts"] = [each for each in room["fronts"] if not value_at(each, ("at",))]
        if len(pieces) > 1 or len(pieces[0]) != 4:  # Vaults would meet badly.
            room = with_value(room, ("vault",), None)
    data, (_, index) = with_added(plan.data, ("room",), {k: v for k, v in room.items() if v != []})
    return split_rooms(plan.of(data), [int(index)])


def split_rooms(plan: Floorplan, indices: Iterable[int]) -> Change:
    """Make each convex. The further pieces follow it in the file, and take what stands in them."""
    if not plan.plots:
        return plan.data, []
    rooms, names = list(plan.data["room"]), {plot.name for plot in plan.plots.values()}
    chosen: list[Address] = []
    for index in sorted(set(indices)):
        plot = plan.plots[index]
        outlines = convex_pieces(plot.corners)
        pieces = [plot.table]
        if outlines != [plot.corners]:
            pieces = _shared_out(plot, outlines)
            pieces[0] = in_place_of(plot.table, pieces[0])
            for piece in pieces[1:]:
                piece["name"] = free_name(plot.name, names)
                names.add(piece["name"])
        first = index + len(rooms) - len(plan.data["room"])
        rooms[first : first + 1] = pieces
        chosen += [("room", first + number) for number in range(len(pieces))]
    return plan.data | {"room": rooms}, chosen


def welded(plan: Floorplan, index: int, corners: Iterable[int]) -> list[tuple[int, int]]:
    """Those corners, and the corners of other rooms that meet them: each a room and its number."""
    plot, found = plan.plots[index], []
    for at in (plot.corners[corner] for corner in corners):
        for other in plan.within(shapely.Point(at), NEAR):
            if other == index or plot.is_level_with(plan.plots[other]):
                meeting = enumerate(plan.plots[other].corners)
                found += [(other, number) for number, its in meeting if math.dist(at, its) < NEAR]
    return found


def shift_corners(plan: Floorplan, corners: Iterable[tuple[int, int]], shift: Point) -> Table:
    """The rooms may be left with dents, for `split_rooms`."""
    outlines: dict[int, list[Point]] = {}
    for index, corner in set(corners):
        outline = outlines.setdefault(index, list(plan.plots[index].corners))
        outline[corner] = outline[corner][0] + shift[0], outline[corner][1] + shift[1]
    return _reshaped(plan, outlines)


def add_corner(plan: Floorplan, index: int, edge: int, at: Point) -> Table:
    outline = plan.plots[index].table["outline"]
    longer = [*outline[: edge + 1], typed(at), *outline[edge + 1 :]]
    return with_value(plan.data, ("room", index, "outline"), longer)


def remove_corner(plan: Floorplan, index: int, corner: int) -> Change:
    if len(plan.plots[index].corners) <= 3:
        raise UserError("A room needs three corners. Delete the room instead.")
    data = with_value(plan.data, ("room", index, "outline", corner), None)
    return split_rooms(plan.of(data), [index])


def slope(plan: Floorplan, index: int, start: Point, end: Point) -> Table:
    """Tilt a floor along a line. Each end takes the height of any room that lies beyond it."""
    plot, run = plan.plots[index], math.dist(start, end)
    if not plot.corners:
        raise UserError("The room's outline cannot be read. Mend that first.")
    if run < NEAR:
        raise UserError("Drag across the room, the way that its floor rises.")
    way = (end[0] - start[0]) / run, (end[1] - start[1]) / run
    along = [(x - start[0]) * way[0] + (y - start[1]) * way[1] for x, y in plot.corners]
    ends = [between(start, end, reach / run) for reach in (min(along), max(along))]
    ends = list(map(to_millimetres, ends))
    beyond = [
        next((each for each in plan.within(shapely.Point(at), 2 * WALL) if each != index), None)
        for at in ends
    ]
    low, high = (
        None if other is None else round(plan.plots[other].floor_at(at), 3)
        for other, at in zip(beyond, ends, strict=True)
    )
    rise = min(1.0, round(math.dist(*ends) / 4, 1))
    if low is None:
        low = plot.low if high is None else high - rise
    if high is None or high == low:
        high = low + rise
    floor = {"start": typed([*ends[0], low]), "end": typed([*ends[1], high])}
    return with_value(plan.data, ("room", index, "floor"), floor)


def make_wall(plan: Floorplan, index: int, at: Point) -> tuple[Table, Point]:
    """Part two rooms that touch at a point, so that a door can join them there.

    The room with the shorter edge gives way. Also returns the point, on the wall of `index`.
    """
    plot = plan.plots[index]
    for other in plan.within(shapely.Point(at), NEAR):
        if other == index or not plot.is_level_with(plan.plots[other]):
            continue
        walls = {each: nearest_edge(plan.plots[each].corners, at)[0] for each in (other, index)}
        yielding = min(
            walls, key=lambda each: math.dist(*edges(plan.plots[each].corners)[walls[each]])
        )
        corners, polygon = plan.plots[yielding].corners, plan.plots[yielding].polygon
        if polygon.convex_hull.area - polygon.area > NEAR * polygon.length:
            raise UserError("That wall is of a room that is not convex. Split it first.")
        start, end = edges(corners)[walls[yielding]]
        far = 2000 / max(NEAR, math.dist(start, end))
        strip = shapely.LineString([between(start, end, -far), between(start, end, far)])
        left = polygon.convex_hull.difference(strip.buffer(WALL))
        if not isinstance(left, shapely.Polygon) or left.area < WALL**2:
            raise UserError(f"A door needs a wall {WALL:g} m thick, and the room is too small.")
        kept = [(x, y) for x, y, *_ in left.exterior.coords[:-1]]
        in_order = [min(kept, key=partial(math.dist, corner)) for corner in corners]
        kept = in_order if sorted(in_order) == sorted(kept) else kept
        data = _reshaped(plan, {yielding: kept})
        return data, nearest_edge(plan.of(data).plots[index].corners, at)[2]
    return plan.data, at


def moved_place(data: Table, address: Address, to: Point) -> Table:
    """It keeps any height that follows its x and y."""
    return with_value(data, address, typed([*to, *value_at(data, address)[2:]]))


def _reshaped(plan: Floorplan, outlines: Mapping[int, list[Point]]) -> Table:
    """What is on a wall goes with it."""
    data = plan.data
    for index, outline in outlines.items():
        plot = plan.plots[index]
        own = places(plan.catalogue.room_fields, plot.table)
        hung = [(("room", index, *address), at) for address, at in own if address[0] in _ON_WALLS]
        hung += [
            ((*mark.address, "at"), mark.at)
            for mark in plan.marks_of(index)
            if plan.entry_of(mark).is_on_wall
        ]
        for address, at in hung if len(outline) == len(plot.corners) else ():
            edge, _, foot = nearest_edge(plot.corners, at)
            if edges(outline)[edge] != edges(plot.corners)[edge]:
                x, y = nearest_edge(edges(outline)[edge], foot)[2]
                to = to_millimetres((x + at[0] - foot[0], y + at[1] - foot[1]))
                data = moved_place(data, address, to)
        data = with_value(data, ("room", index, "outline"), _retyped(plot, outline))
    return data


def _retyped(plot: Plot, outline: list[Point]) -> list[Any]:
    """The corners that stay keep all their digits."""
    staying = dict(zip(plot.corners, plot.table["outline"], strict=True))
    return [staying.get(at) or typed(at) for at in outline]


def _shared_out(plot: Plot, outlines: list[list[Point]]) -> list[Table]:
    shapes = list(map(shapely.Polygon, outlines))

    def home(entry: Any) -> int | None:
        at = as_point(value_at(entry, ("at",)) or entry)
        return at and min(
            range(len(shapes)), key=lambda each: shapes[each].distance(shapely.Point(at))
        )

    pieces = [plot.table | {"outline": _retyped(plot, outline)} for outline in outlines]
    for key in {*CONTENTS, *_ON_WALLS}:
        if isinstance(entries := plot.table.get(key), list) and entries:
            homes = list(map(home, entries))
            for number, piece in enumerate(pieces):
                # A front with no place lines every wall. Anything else without one is a mistake.
                wanted = (number, None) if key == "fronts" or not number else (number,)
                piece[key] = [
                    each for each, its in zip(entries, homes, strict=True) if its in wanted
                ]
                if not piece[key]:
                    del piece[key]
        elif key in CONTENTS:  # A mistake is not multiplied.
            for piece in pieces[1:]:
                piece.pop(key, None)
    return pieces
