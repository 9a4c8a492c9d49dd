"""What the fields show for each kind of selection, and what a change to one does."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from pipeline.addresses import Address, value_at
from pipeline.editing import placing, rooms
from pipeline.editing.catalogue import CONTENTS, Entry
from pipeline.editing.floorplan import Floorplan
from pipeline.editing.forms import Field, with_field
from pipeline.editing.slices import Slices
from pipeline.editing.tables import Change, Table, is_room
from pipeline.levels.findings import Point
from pipeline.studio.editor.desk import Desk
from yellowman.games.game import find_game

_ROOM_HELP = "Drag a corner or a wall; with Ctrl, neighbours stay. Double-click a wall to bend it."
_STRUCTURE = {"game", "version", "room", "spires", "slices", "legend"}
_OWN = ("name", "at", "outline")
"""Never set for several at once."""


class Subject(NamedTuple):
    title: str
    help: str
    fields: tuple[Field, ...]
    values: Table
    change: Callable[[str, Any], None]
    near: Point = (0.0, 0.0)
    """Where a new point begins."""
    strays: tuple[str, ...] = ()
    """Keys that the schema does not know."""


def map_subject(desk: Desk) -> Subject:
    def change(name: str, value: Any) -> None:
        desk.act(
            f"Set {name}", lambda: with_field(desk.data, desk.catalogue.map_fields, name, value)
        )

    fields, goal = desk.catalogue.map_fields, find_game(desk.catalogue.game).goal
    help = f"{goal} Select something on the plan to see its fields."
    strays = _strays(desk.data, fields, _STRUCTURE)
    return Subject("The map", help, fields, desk.data, change, strays=strays)


def brush_subject(desk: Desk, entry: Entry, near: Point) -> Subject:
    fields = tuple(field for field in entry.fields if field.name != "at")
    values, change = desk.brushes.get(entry, {}), partial(desk.set_brush, entry)
    return Subject(f"Next {entry.name}", entry.help, fields, values, change, near)


def room_subject(desk: Desk, plan: Floorplan, chosen: list[Address]) -> Subject:
    """Of rooms, and of what stands on their plan."""
    first, catalogue = chosen[0], desk.catalogue
    table, fields = value_at(plan.data, first), catalogue.fields_at(plan.data, first)
    if is_room(first):
        title, help, near = "Room", _ROOM_HELP, plan.plots[int(first[1])].centre
        strays = _strays(table, fields, set(CONTENTS))
    else:
        entry, mark = catalogue.entry_of(table, str(first[-2])), plan.mark(first)
        title, help, strays = entry.name.capitalize(), entry.help, _strays(table, fields, {"kind"})
        near = (mark.at[0] + 2, mark.at[1]) if mark else (0.0, 0.0)
    if len(chosen) > 1:
        kinds = {id(its): its for its in (catalogue.fields_at(plan.data, each) for each in chosen)}
        shared = (field for field in fields if all(field in its for its in kinds.values()))
        fields = tuple(field for field in shared if field.name not in _OWN)
        title, help = f"{len(chosen)} selected", "A change applies to them all."

    def changed(name: str, value: Any) -> Table | Change:
        now = plan.of(desk.data)
        if name == "floor" and isinstance(value, dict) and value["start"] == value["end"]:
            return rooms.slope(now, int(first[1]), near, (near[0], near[1] + 1))
        after = now.of(placing.set_field(now, chosen, name, value))
        if name == "outline":
            return rooms.split_rooms(after, [int(first[1])])
        return placing.rehome(after, chosen) if name == "at" else after.data

    def change(name: str, value: Any) -> None:
        before = value_at(desk.data, first)
        if desk.act(f"Set {name}", lambda: changed(name, value)) and name not in _OWN:
            for key in before.keys() - value_at(desk.data, first).keys() - {name}:
                desk.said.emit(f"That does not go with {key}, which is now off.")

    return Subject(title, help, fields, table, change, near, strays)


def cube_subject(desk: Desk, slices: Slices) -> Subject:
    """Of many, the fields are those of the commonest that has any."""
    cells, catalogue = list(desk.chosen), desk.catalogue

    def change(name: str, value: Any) -> None:
        desk.act(f"Set {name}", lambda: Slices(desk.data, catalogue).set_field(cells, name, value))

    symbols = Counter(map(slices.symbol, cells)).most_common()
    meanings = [slices.legend.get(symbol, {}) for symbol, _ in symbols]
    meaning = max(meanings, key=lambda each: bool(each and catalogue.entry_of(each).fields))
    if not meaning:
        return Subject("Unknown", "The legend lacks this symbol. Paint over it.", (), {}, change)
    entry = catalogue.entry_of(meaning)
    title, help = entry.name.capitalize(), entry.help
    if len(cells) > 1:
        title, help = f"{len(cells)} cubes", "A change applies to all that have that field."
    return Subject(title, help, entry.fields, meaning, change)


def _strays(table: Table, fields: tuple[Field, ...], others: set[str]) -> tuple[str, ...]:
    return tuple(sorted(table.keys() - {field.name for field in fields} - others))
