"""Finds the line of a map that a fault is about, from its room, its place or its cube."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pipeline.addresses import Address
from pipeline.files import mistake_at, parse_toml
from pipeline.levels.faults import MapError
from pipeline.levels.findings import Point
from yellowman.errors import UserError

_NEAR = 1.0
"""A fault's place may be a thing's flame, or its foot on the nearest wall."""


@contextmanager
def about(path: Path, text: str | None = None) -> Iterator[None]:
    """Name this file in any refusal that names none, and with its `text`, the line too."""
    try:
        yield
    except UserError as error:
        if error.path or text is None or not isinstance(error, MapError):
            raise UserError(error.cause, error.path or path, error.line) from error
        address = error.address or _address(error, parse_toml(text, path, dict))
        raise mistake_at(error.cause, path, *address, text=text) from error


def _address(error: MapError, table: dict[str, Any]) -> Address:
    if error.cell:
        return "slices", *error.cell[:2]
    rooms = {str(room.get("name")): index for index, room in enumerate(table.get("room", ()))}
    # The room within a door or a window is named after the one that has it.
    name = error.room if error.room in rooms else str(error.room).rpartition(", door at ")[0]
    name = name or str(error.room).rpartition(", window at ")[0]
    if name not in rooms:
        return ()
    room = table["room"][rooms[name]]
    return "room", rooms[name], *((error.key,) if error.key else _nearest(room, error.at))


def _nearest(room: dict[str, Any], at: Point | None) -> Address:
    """The entry that is at a place. Of two alike, it is the later that is one too many."""
    nearest: Address = ()
    least = _NEAR
    for key in ("fronts", "doors", "windows", "things") if at else ():
        for index, entry in enumerate(room.get(key, ())):
            if (gap := _gap(entry, at or (0, 0))) <= least:
                nearest, least = (key, index), gap
    return nearest


def _gap(entry: dict[str, Any], at: Point) -> float:
    """From a place to an entry, or to the nearest thing of its grid."""
    if "at" not in entry:
        return math.inf
    axes = zip(at, entry["at"], entry.get("grid", (1, 1)), entry.get("step", (2, 2)), strict=True)
    return math.hypot(
        *(min(abs(first + n * step - to) for n in range(count)) for to, first, count, step in axes)
    )
