"""A map typed as horizontal slices of cubes, to a level whose rooms are those cubes."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple, cast

import msgspec
import numpy as np

from pipeline.levels import schema
from pipeline.levels.faults import Faults, TypingError, convert_rest
from pipeline.levels.findings import Cell
from pipeline.levels.grid_schema import (
    AIR,
    COMPASS,
    MOST_ACROSS,
    TEXTURES,
    CubeText,
    GridText,
    LampText,
    Meaning,
    default_legend,
    split_rows,
)
from pipeline.levels.props import linear
from pipeline.levels.source import Source
from pipeline.mistakes.values import Mistake, mistakes
from yellowman.arrays import Floats
from yellowman.errors import UserError
from yellowman.world.cladding import CUBE, Cladding
from yellowman.world.cubes import Cubes, Kind, cube_rooms
from yellowman.world.level import Level, bare_level
from yellowman.world.lighting import MAX_FIRES, steady_lamps
from yellowman.world.look import Look
from yellowman.world.plan import Prop, rectangle
from yellowman.world.rooms import with_props
from yellowman.world.things import Placed, Start, Thing, kind_name, pack_things

_LAMP_HEIGHT = CUBE - 0.6


class _Spot(NamedTuple):
    """One typed character."""

    meaning: Meaning
    cell: tuple[int, int, int]
    typed: Cell

    @property
    def floor(self) -> tuple[float, float, float]:
        i, j, k = self.cell
        return (i + 0.5) * CUBE, (j + 0.5) * CUBE, k * CUBE

    @property
    def where(self) -> str:
        return _where(self.typed)

    def blame(self, cause: str, faults: Faults) -> None:
        faults.add(UserError(cause), at=self.floor, cell=self.typed)


class Grid(NamedTuple):
    """All of a map that has passed its checks, before its cubes are joined."""

    cubes: Cubes
    start: Floats
    own: list[Placed[Thing]]
    lamps: list[tuple[_Spot, LampText]]
    look: Look


def read_grid(source: Source, faults: Faults) -> Grid | None:
    """None if no cube of it can be entered."""

    def blame(mistake: Mistake, _: object) -> bool:
        faults.add(TypingError(str(mistake), *mistake.address))
        return mistake.address[0] not in ("slices", "legend")

    if not (text := convert_rest(source.table, GridText, blame)):
        return None
    legend = _read_legend(text, source, faults)
    spots = _read_slices(text.slices, legend, faults)
    cubes = _cubes(text, spots, legend["#"], faults)
    things = [spot for spot in spots if isinstance(spot.meaning, Thing)]
    placed = [each for spot in things if (each := _place(spot, cubes, faults))]
    start = _start([spot for spot in things if isinstance(spot.meaning, Start)], cubes, faults)
    kinds = source.own_kinds
    own = [each for each in placed if isinstance(each.thing, kinds)]
    for flaw in source.check(own, faults):
        cell = None if flaw.room is None else typed_cell(cubes, flaw.room)
        faults.add(UserError(flaw.cause), at=flaw.position, cell=cell)
    lamps = [(spot, spot.meaning) for spot in spots if isinstance(spot.meaning, LampText)]
    if len(lamps) > MAX_FIRES:
        cause = f"has {len(lamps)} lamps. Remove some: {MAX_FIRES} is the most."
        lamps[MAX_FIRES][0].blame(cause, faults)
    return None if start is None else Grid(cubes, start, own, lamps[:MAX_FIRES], source.look)


def grid_level(grid: Grid) -> Level:
    cubes, start, own, lamps, look = grid
    rooms = with_props(cube_rooms(cubes), list(filter(None, map(_prop, own))))
    fires = steady_lamps(
        np.reshape([spot.floor for spot, _ in lamps], (-1, 3)) + np.array([0, 0, _LAMP_HEIGHT]),
        np.array([cubes.room[spot.cell] for spot, _ in lamps], np.int64),
        [lamp.size for _, lamp in lamps],
        np.reshape([linear(lamp.lamp) for _, lamp in lamps], (-1, 3)),
    )
    names = [_where(typed_cell(cubes, room)) for room in range(len(cubes.cell))]
    level = bare_level(rooms, names, start, pack_things(own), look)
    return level._replace(fires=fires, cubes=cubes)


def typed_cell(cubes: Cubes, room: int) -> Cell:
    i, j, k = cubes.cell[room].tolist()
    return k - 1, cubes.kind.shape[1] - 2 - j, i - 1


def _where(cell: Cell) -> str:
    return "slice {}, row {}, column {}".format(*(index + 1 for index in cell))


def _start(starts: list[_Spot], cubes: Cubes, faults: Faults) -> Floats | None:
    """For a map that has none, it is in the lowest cube of air, or else in any that is a room."""
    where = "".join(f" at {spot.where};" for spot in starts[:9])
    cause = f"has {len(starts)} starts{':' + where[:-1] if where else ''}. Place exactly one `@`."
    for extra in starts[1:]:
        extra.blame(cause, faults)
    if starts:
        facing = getattr(starts[0].meaning, "facing", 0)
        return np.array([*starts[0].floor, math.radians(facing)])
    if not faults.lacks(["start"]):
        faults.add(UserError(cause))
        faults.lose_thing("start")
    if not len(cubes.cell):
        return None
    room = np.lexsort((cubes.cell[:, 2], cubes.room_kinds != Kind.AIR))[0]
    return np.r_[(cubes.cell[room] + (0.5, 0.5, 0)) * CUBE, 0]


def _read_legend(text: GridText, source: Source, faults: Faults) -> dict[str, Meaning]:
    """A character whose entry is at fault keeps its usual meaning, or else is air."""
    legend = default_legend(source.own_kinds)
    for symbol, entry in text.legend.items():
        try:
            legend[symbol] = _read_entry(symbol, entry, source)
        except UserError as error:
            faults.add(TypingError(error.cause, "legend", symbol))
            faults.lose_way(None)
            faults.lose_thing(entry.get("kind") if isinstance(entry, dict) else entry)
            legend.setdefault(symbol, AIR)
    return legend


def _read_entry(symbol: str, entry: object, source: Source) -> Meaning:
    said = f"has {symbol!r} in its `legend`"
    if symbol in (*GridText.__struct_fields__, "game", "look"):
        raise UserError(f"{said}. Move that line above `[legend]`.")
    if not isinstance(entry, dict):
        raise UserError(f'{said} as {entry!r}. Type a table, such as {{ cube = "soft" }}.')
    if len(symbol) != 1 or symbol.isspace():
        raise UserError(f"{said}. Make that one character, and not a space.")
    if placing := {"at", "grid", "step"} & set(entry):
        raise UserError(f"{said} with `{min(placing)}`. Remove that: the slices place it.")
    if not {"cube", "lamp", "kind"} & set(entry):
        raise UserError(f"{said} as nothing. Give it a `cube`, a `lamp` or a `kind`.")
    known = sorted(map(kind_name, source.kinds))
    for key, allowed in (("kind", known), ("texture", list(TEXTURES))):
        if key in entry and entry[key] not in allowed:
            remedy = f"Use one of {', '.join(allowed)}."
            raise UserError(f"{said} with the {key} {entry[key]!r}. {remedy}")
    form: Any = CubeText if "cube" in entry else LampText
    if "kind" in entry:
        entry, form = {**entry, "at": (0, 0)}, source.thing_type()
    for mistake in mistakes(entry, form):
        raise UserError(f"{said} wrongly: {mistake}")
    return cast(Meaning, msgspec.convert(entry, form))


def _read_slices(slices: list[str], legend: dict[str, Meaning], faults: Faults) -> list[_Spot]:
    """Cells leave room for a shell of hard cubes. Whatever is missing is hard too."""
    typed = list(map(split_rows, slices))
    rows, columns = len(typed[0]), max(map(len, typed[0][:1]), default=0)
    if not 0 < max(rows, columns) <= MOST_ACROSS:
        remedy = f"Give it from 1 to {MOST_ACROSS} of each."
        cause = f"has {rows} rows and {columns} columns in slice 1. {remedy}"
        raise TypingError(cause, "slices", 0)
    spots = []

    def misshapen(cause: str, cell: Cell, beyond: Iterable[str]) -> None:
        faults.add(UserError(cause), cell=cell)
        faults.lose_way(None)
        for symbol in set(beyond):
            if isinstance(thing := legend.get(symbol), Thing):
                faults.lose_thing(kind_name(type(thing)))

    for k, lines in enumerate(typed):
        if len(lines) != rows:
            cause = f"has {len(lines)} rows in slice {k + 1}, and {rows} in slice 1."
            misshapen(f"{cause} Make all slices the same size.", (k, 0, 0), "".join(lines[rows:]))
        for row, line in enumerate([*lines, *["#" * columns] * rows][:rows]):
            for i, symbol in enumerate(line.ljust(columns, "#")[: MOST_ACROSS + 1]):
                spot = _Spot(legend.get(symbol, AIR), (i + 1, rows - row, k + 1), (k, row, i))
                if symbol not in legend:
                    remedy = "Type `.` for air." if symbol.isspace() else "Add it to the `legend`."
                    spot.blame(f"has the unknown {symbol!r} at {spot.where}. {remedy}", faults)
                    faults.lose_way(None)
                if i < columns:
                    spots.append(spot)
            if len(line) != columns:
                cause = f"has {len(line)} columns in slice {k + 1}, row {row + 1}"
                cause = f"{cause}, and {columns} in its first row. Make them equal."
                misshapen(cause, (k, row, min(len(line), columns) - 1), line[columns:])
    return spots


def _cubes(text: GridText, spots: list[_Spot], shell: Meaning, faults: Faults) -> Cubes:
    shape = np.max([spot.cell for spot in spots], axis=0) + np.array([2, 2, 1 if text.sky else 2])
    kind, rise = np.full(shape, Kind.HARD, np.int64), np.zeros(shape, np.int64)
    cladding = np.full(shape, _cladding(shell if isinstance(shell, CubeText) else AIR), np.int64)
    for meaning, cell, _ in spots:
        cube = meaning if isinstance(meaning, CubeText) else AIR
        kind[cell], cladding[cell] = Kind[cube.cube.upper()], _cladding(cube)
        rise[cell] = COMPASS.index(cube.up)
    for spot in spots:
        i, j, k = spot.cell
        if kind[i, j, k] == Kind.STAIRS and Kind.HARD in kind[i, j, k + 1 : k + 2]:
            cause = f"has stairs under a hard cube at {spot.where}."
            spot.blame(f"{cause} Put air or a soft cube over them, in slice {k + 1}.", faults)
            faults.lose_way(None)
    if (count := np.count_nonzero(kind != Kind.HARD)) > schema.MAX_ROOMS:
        cause = f"has {count:,} cubes that are not hard, and each is a room."
        raise UserError(f"{cause} Make it smaller: {schema.MAX_ROOMS:,} is the most.")
    return Cubes.of(kind, cladding, rise, text.sky, text.name)


def _cladding(cube: CubeText) -> Cladding:
    usual = Cladding.HIVE if cube.cube == "soft" else Cladding.RIBBED
    return TEXTURES[cube.texture] if cube.texture else usual


def _place(spot: _Spot, cubes: Cubes, faults: Faults) -> Placed[Thing] | None:
    thing, (i, j, k) = spot.meaning, spot.cell
    assert isinstance(thing, Thing)
    is_fixed = getattr(thing, "is_fixed", False)
    under = cubes.kind[i, j, k - 1]
    if under in (Kind.AIR, Kind.STAIRS) or (is_fixed and under == Kind.SOFT):
        floor = "a hard cube or bars" if is_fixed else "a cube or bars"
        cause = f"has nothing to hold up the {kind_name(type(thing))} at {spot.where}."
        spot.blame(f"{cause} Put {floor} under it, in slice {k - 1}.", faults)
        faults.lose_thing(kind_name(type(thing)))
        return None
    placed = msgspec.structs.replace(thing, at=spot.floor[:2])
    return Placed(placed, int(cubes.room[spot.cell]), np.array(spot.floor))


def _prop(placed: Placed[Thing]) -> Prop | None:
    """A kind of thing with a `solid`, which is a width and a height, is in the way of bodies."""
    if solid := getattr(placed.thing, "solid", None):
        (width, height), floor = solid, float(placed.position[2])
        return Prop(rectangle(placed.thing.at, (width, width)), floor, floor + height)
    return None
