"""Copies of rooms, things and cubes. On the clipboard they are TOML, with rooms as in a map."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from pipeline.addresses import Address, value_at
from pipeline.editing import names
from pipeline.editing.catalogue import CONTENTS
from pipeline.editing.document import parse_map
from pipeline.editing.floorplan import Floorplan
from pipeline.editing.placing import WALL_REACH, is_start, rehome, shift
from pipeline.editing.rewriting import rewrite
from pipeline.editing.slices import Slices
from pipeline.editing.tables import (
    Change,
    Table,
    as_point,
    free_name,
    is_room,
    tables_in,
    twin,
    with_added,
    with_value,
)
from pipeline.files import MAX_TOML_BYTES, as_text
from pipeline.levels.findings import Cell, Point
from yellowman.errors import UserError


def duplicate(plan: Floorplan, chosen: Sequence[Address], by: Point) -> Change:
    return _added(plan, [(each[:-1], value_at(plan.data, each)) for each in _outermost(chosen)], by)


def copy(plan: Floorplan, chosen: Sequence[Address]) -> str:
    clip: Table = {}
    for address in _outermost(chosen):
        clip.setdefault(str(address[-2]), []).append(value_at(plan.data, address))
    return rewrite("", {}, clip) if clip else ""


def paste(plan: Floorplan, text: str, to: Point, snap: Callable[[Point, float], Point]) -> Change:
    """Their middle goes near `to`. `snap` rounds their shift to a share of the grid's step."""
    clip = plan.of(_parsed(text))
    rooms = [plot for plot in clip.plots.values() if plot.corners]
    loose = [mark for key in (*CONTENTS, "spires") for mark in clip.marks_in((key,))]
    points = [*(at for plot in rooms for at in plot.corners), *(mark.at for mark in loose)]
    if not points:
        raise UserError("The clipboard holds no rooms or things.")
    x, y = _middle(points)
    # Things are listed under one room for now. They are rehomed once they are in place.
    listed = plan.data.get("room")
    first_copy = len(listed) if isinstance(listed, list) else 0
    home = first_copy if rooms else plan.room_at(to, WALL_REACH)
    tables: list[tuple[Address, Table]] = [(("room",), plot.table) for plot in rooms]
    for (key, _), table, _ in loose:
        if key == "spires":
            tables.append(((key,), table))
        elif home is None:
            raise UserError("Point inside a room, and paste again.")
        else:
            tables.append((("room", home, key), table))
    return _added(plan, tables, snap((to[0] - x, to[1] - y), 1 if rooms else 0.5))


def copy_cubes(slices: Slices, cells: Iterable[Cell]) -> str:
    cubes = [it | {"at": list(cell[1:])} for cell in cells if (it := slices.meaning(cell))]
    return rewrite("", {}, {"cubes": cubes}) if cubes else ""


def paste_cubes(slices: Slices, text: str, to: Cell) -> tuple[Table, list[Cell]]:
    """Their middle goes to that cell. Those that fall outside the grid are left out."""
    cubes = {
        at: {key: value for key, value in table.items() if key != "at"}
        for _, table in tables_in(_parsed(text).get("cubes"))
        if (at := as_point(table.get("at")))
    }
    if not cubes:
        raise UserError("The clipboard holds no cubes.")
    (level, row, column), (down, across) = to, map(int, _middle(cubes))
    has_start = bool(slices.holding("start"))
    changes = {
        (level, row + int(its_row) - down, column + int(its_column) - across): meaning
        for (its_row, its_column), meaning in cubes.items()
        if not (has_start and is_start(meaning))
    }
    return slices.changed(changes), [cell for cell in changes if cell in slices]


def _parsed(text: str) -> Table:
    """Empty unless it is TOML."""
    with suppress(UserError):
        if len(text) <= MAX_TOML_BYTES:
            return parse_map(as_text(text), Path())
    return {}


def _middle(points: Iterable[Point]) -> Point:
    x, y = ((min(each) + max(each)) / 2 for each in zip(*points, strict=True))
    return x, y


def _outermost(chosen: Sequence[Address]) -> list[Address]:
    """Without the things that come with their rooms."""
    rooms = set(filter(is_room, chosen))
    return [address for address in chosen if address in rooms or address[:2] not in rooms]


def _added(plan: Floorplan, tables: Iterable[tuple[Address, Table]], by: Point) -> Change:
    """Add a copy of each table to its list. A map keeps the one start that it has."""
    data, copies = plan.data, []
    taken = {plot.name for plot in plan.plots.values()}
    has_start = any(is_start(mark.table) for mark in plan.marks(list(plan.plots)))
    for listed, original in tables:
        table = twin(original)
        if listed == ("room",):
            table["name"] = free_name(str(table.get("name", "room")), taken)
            taken.add(table["name"])
            if has_start and isinstance(things := table.get("things"), list):
                things = [each for each in things if not is_start(each)]
                table = with_value(table, ("things",), things or None)
        elif has_start and is_start(table):
            continue
        data, address = with_added(data, listed, table)
        copies.append(address)
    if not copies:
        raise UserError("A map has only one start. Drag it to move it.")
    grown = plan.of(data)
    grown = grown.of(names.tell_apart(plan, data, grown.with_contents(copies)))
    return rehome(grown.of(shift(grown, copies, by)), copies)
