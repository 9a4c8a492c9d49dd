"""Placing, moving and turning what stands on a plan, and setting its fields."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import product
from typing import Any

from pipeline.addresses import Address, value_at
from pipeline.editing import forms, names
from pipeline.editing.catalogue import Entry
from pipeline.editing.floorplan import NEAR, Floorplan
from pipeline.editing.outlines import nearest_edge
from pipeline.editing.rooms import make_wall, moved_place
from pipeline.editing.tables import (
    Change,
    Table,
    as_number,
    as_point,
    in_place_of,
    is_in_room,
    is_room,
    to_millimetres,
    typed,
    with_added,
    with_value,
    without,
)
from pipeline.levels.findings import Point
from yellowman.errors import UserError

WALL_REACH = 1.0
"""How far outside a room a click still means its wall."""
_OFF_WALL = 0.5


def landing(plan: Floorplan, entry: Entry, at: Point, pointer: Point) -> tuple[int, Point] | None:
    """The room and the point where something would go. `pointer` is `at` before it was snapped."""
    index = plan.room_at(pointer, WALL_REACH * entry.is_on_wall)
    if index is None:
        return None
    plot = plan.plots[index]
    if entry.is_on_wall:
        edge = nearest_edge(plot.corners, pointer)[0]
        wall = plot.corners[edge], plot.corners[(edge + 1) % len(plot.corners)]
        at = nearest_edge(wall, at)[2]
    elif not plot.holds(at):  # It snapped onto a wall.
        ways = product((0, -_OFF_WALL, _OFF_WALL), repeat=2)
        inside = filter(plot.holds, ((at[0] + x, at[1] + y) for x, y in ways))
        at = min(inside, key=partial(math.dist, pointer), default=pointer)
    return index, to_millimetres(at)


def place(plan: Floorplan, entry: Entry, values: Table, at: Point, pointer: Point) -> Change:
    """`values` are the fields chosen so far. A second start takes the place of the first."""
    data, listed = plan.data, (entry.listed_under,)
    where: Address = listed
    if entry.listed_under != "spires":
        if not (found := landing(plan, entry, at, pointer)):
            raise UserError(f"Click {'by a wall' if entry.is_on_wall else 'inside a room'}.")
        (index, at), where = found, ("room", found[0], *listed)
        if entry.listed_under == "doors":
            data, at = make_wall(plan, index, at)
    table = entry.fixed | {"at": typed(at)} | values
    table = names.named(plan, entry, plan.catalogue.completed(entry.fields, table, data, at))
    if entry.name == "start":
        starts = [mark for mark in plan.marks(list(plan.plots)) if is_start(mark.table)]
        data = without(data, (mark.address for mark in starts))
        table = in_place_of(starts[0].table, table) if starts else table
    data, address = with_added(data, where, table)
    return data, [address]


def shift(plan: Floorplan, chosen: Sequence[Address], by: Point) -> Table:
    """Move rooms with all that is in them, and things. `rehome` then settles the things."""
    data = plan.data
    for address in plan.with_contents(chosen):
        table = value_at(data, address)
        for inner, (x, y) in list(forms.places(plan.catalogue.fields_at(data, address), table)):
            table = moved_place(table, inner, (x + by[0], y + by[1]))
        data = with_value(data, address, table)
    return data


def rehome(plan: Floorplan, chosen: Sequence[Address]) -> Change:
    """List each thing under the room that it stands in, or put it on the wall that it is by."""
    data, leaving, stay = plan.data, [], []
    for address in chosen:
        mark = plan.mark(address) if is_in_room(address) else None
        if mark:
            entry, own = plan.entry_of(mark), int(address[1])
            plot, index, at = plan.plots[own], own, mark.at
            if not plot.holds(at, WALL_REACH / 4 if entry.is_on_wall else 0):
                index, at = landing(plan, entry, at, at) or (own, at)
            elif entry.is_on_wall:
                at = nearest_edge(plot.corners, at)[2]
            table = mark.table
            if math.dist(at, mark.at) > NEAR:
                table = moved_place(table, ("at",), to_millimetres(at))
            if index != own:
                leaving.append((address, ("room", index, address[2]), table))
                continue
            data = with_value(data, address, table)
        stay.append(address)
    wanted = {id(value_at(data, address)) for address in stay if is_in_room(address)}
    wanted |= {id(table) for _, _, table in leaving}
    data = without(data, (address for address, _, _ in leaving))
    for _, listed, table in leaving:
        data, _ = with_added(data, listed, table)
    rooms = {int(each[1]) for each in [*chosen, *(to for _, to, _ in leaving)] if len(each) > 2}
    settled = plan.of(data)
    marks = (mark for index in sorted(rooms) for mark in settled.marks_of(index))
    others = [address for address in stay if not is_in_room(address)]
    return data, others + [mark.address for mark in marks if id(mark.table) in wanted]


def turn(plan: Floorplan, chosen: Iterable[Address], degrees: float) -> Table:
    data = plan.data
    for address in chosen:
        for field in plan.catalogue.fields_at(data, address):
            if field.name == "facing":
                facing = turned(value_at(data, (*address, "facing")), degrees)
                is_usual = not field.is_required and facing == field.default
                data = with_value(data, (*address, "facing"), None if is_usual else facing)
    return data


def turned(facing: Any, degrees: float) -> float:
    """From above -180 to 180."""
    return typed(180 - (180 - as_number(facing) - degrees) % 360)


def delete(plan: Floorplan, chosen: Sequence[Address]) -> Table:
    return without(plan.data, chosen)


def set_field(plan: Floorplan, chosen: Iterable[Address], name: str, value: Any) -> Table:
    """What refers to a name follows it."""
    data = plan.data
    for address in chosen:
        table = value_at(data, address)
        changed = forms.with_field(table, plan.catalogue.fields_at(data, address), name, value)
        if changed is table:
            continue
        data = with_value(data, address, changed) if address else changed
        if is_room(address):
            data = _consistent(data, address, name)
        elif name == "name" and is_in_room(address):
            data = names.follow_rename(plan.of(data), address, table.get(name))
    return data


def is_start(thing: Any) -> bool:
    return bool(value_at(thing, ("kind",)) == "start")


def _consistent(data: Table, room: Address, changed: str) -> Table:
    """Take away what the key just set rules out."""
    table = value_at(data, room)
    ruled_out = {"sky": ("vault", "bays"), "vault": ("sky",), "bays": ("sky",)}.get(changed, ())
    if changed == "floor" and not as_point(value_at(table, ("floor", "start"))):
        return with_value(data, (*room, "stairs"), None)
    for key in ruled_out if table.get(changed) else ():
        data = with_value(data, (*room, key), None)
    return data
