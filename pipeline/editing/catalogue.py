"""What a game's maps may hold: the palette, each entry's fields, and the names to choose from."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

import msgspec

from pipeline.addresses import Address, value_at
from pipeline.editing import forms
from pipeline.editing.document import parse_map
from pipeline.editing.forms import Field, fields_of, help_of
from pipeline.editing.tables import Table, as_point, is_room, tables_in, typed
from pipeline.files import folded, read_toml
from pipeline.levels import grid_schema, schema
from pipeline.levels.blaming import about
from pipeline.levels.findings import Point
from pipeline.levels.prop_files import own_props, prop_files, prop_names
from pipeline.levels.source import Header, Source, look_names, read_look
from yellowman.errors import UserError
from yellowman.world.things import Thing, kind_name

CONTENTS = ("things", "doors", "windows")
"""The lists in a room whose entries stand on the plan by themselves."""
_SHAPES = {"game", "room", "slices"}
_PLACING = ("at", "grid", "step")
_BUILDING: dict[str, tuple[type[msgspec.Struct], str]] = {
    "doors": (schema.Door, "land"),
    "windows": (schema.Window, "castle"),
    "spires": (schema.Spire, "castle"),
}
"""The lists whose entries have no `kind`, and what a game needs for each to be offered."""


@dataclass(frozen=True, eq=False)
class Entry:
    """One thing that the palette offers."""

    name: str
    group: str
    fields: tuple[Field, ...]
    help: str
    fixed: Table
    """What a table of this kind always says."""
    listed_under: str = "things"
    is_on_wall: bool = False

    @property
    def has_facing(self) -> bool:
        return any(field.name == "facing" for field in self.fields)


class Catalogue:
    def __init__(self, data: Table, path: Path) -> None:
        self.game, self.is_grid = _kind_of(data)
        if data.keys() - {*Header.__struct_fields__, "spires"} and not data.keys() & _SHAPES:
            raise UserError("is not a map: it has no `game`, `room` or `slices`.", path)
        with about(path):
            self.source = Source(path, read_look(self.game), {})
        look = self.source.look
        has = {"castle": look.castle, "paving": "paving" in look.materials, "land": not look.sea}
        self._has = {None, *(need for need in has if has[need])}
        self._lists: dict[str, list[str]] = {
            "materials": list(look.materials),
            "textures": list(grid_schema.TEXTURES),
            "looks": look_names(self.game),
        }
        self.room_fields = fields_of(schema.RoomText, CONTENTS)
        self.map_fields = tuple(
            replace(field, shape=forms.with_defaults(field.shape, look))
            for field in fields_of(Header, ("game", "version"))
        )
        if self.is_grid:
            self.map_fields = (
                fields_of(grid_schema.GridText, ("slices", "legend")) + self.map_fields
            )

    @cached_property
    def entries(self) -> list[Entry]:
        things = list(map(self._thing, self.source.kinds))
        if self.is_grid:
            cube, lamp = grid_schema.CubeText, grid_schema.LampText
            return [
                *(
                    Entry(name, "Cubes", self._cube_fields(name), help_of(cube), {"cube": name})
                    for name in get_args(msgspec.structs.fields(cube)[0].type)
                ),
                Entry("lamp", "Things", fields_of(lamp), help_of(lamp), {}),
                *things,
            ]
        openings = [_building(key) for key, (_, need) in _BUILDING.items() if need in self._has]
        names = prop_names(self.source.path, self.source.look)
        taken = {entry.name for entry in things}
        return [*openings, *things, *(self._prop(name) for name in names if name not in taken)]

    def suits(self, data: Table) -> bool:
        return _kind_of(data) == (self.game, self.is_grid)

    def entry_of(self, table: Table, listed_under: str = "things") -> Entry:
        """A kind that nobody knows is taken for a prop."""
        name = table.get("kind", table.get("cube", "lamp" if "lamp" in table else "?"))
        name = str(name) if listed_under == "things" else listed_under.removesuffix("s")
        key = listed_under, name
        if key not in self._by_name:
            is_built = listed_under in _BUILDING
            self._by_name[key] = _building(listed_under) if is_built else self._prop(name)
        return self._by_name[key]

    def fields_at(self, data: Table, address: Address) -> tuple[Field, ...]:
        """Those of the map, a room, or anything that stands on the plan."""
        if not address:
            return self.map_fields
        if is_room(address):
            return self.room_fields
        return self.entry_of(value_at(data, address), str(address[-2])).fields

    def is_offered(self, field: Field) -> bool:
        """Whether it does anything in this game."""
        return field.needs in self._has

    def choices(self, shape: forms.Choice, data: Table, near: Point | None = None) -> list[Any]:
        """A list named after a kind holds the names of such things, the nearest first if asked."""
        if shape.among == "props" and "props" not in self._lists:
            self._lists["props"] = prop_names(self.source.path, self.source.look, fronts=True)
        if shape.among is None or shape.among in self._lists:
            return list(shape.values or self._lists[str(shape.among)])
        things = [
            thing
            for _, room in tables_in(data.get("room"))
            for _, thing in tables_in(room.get("things"))
            if thing.get("kind") == shape.among and isinstance(thing.get("name"), str)
        ]
        if near:
            things.sort(key=lambda thing: math.dist(near, as_point(thing.get("at")) or near))
        return [thing["name"] for thing in things]

    def starter(self, shape: forms.Shape, data: Table, near: Point) -> Any:
        """A value to begin with, where the schema has no default."""
        match shape:
            case forms.Flag():
                return False
            case forms.Number(least, most, is_whole):
                middle = min(most, max(least, 2)) if least > 0 else min(most, max(least, 0))
                return int(middle) if is_whole else typed(float(middle))
            case forms.Words(is_colour, _):
                return "#ffffff" if is_colour else "new"
            case forms.Choice():
                return next(iter(self.choices(shape, data, near)), "none")
            case forms.Row(parts, is_place):
                row = [self.starter(part, data, near) for part in parts]
                return typed([*near, *row[2:]]) if is_place else row
            case forms.Listed(each, fewest, _):
                return [self.starter(each, data, near) for _ in range(fewest)]
            case forms.Either(options, _):
                return self.starter(options[0], data, near)
        return self.completed(shape.fields, {}, data, near)

    def completed(self, fields: tuple[Field, ...], table: Table, data: Table, near: Point) -> Table:
        missing = (each for each in fields if each.is_required and each.name not in table)
        return table | {each.name: self.starter(each.shape, data, near) for each in missing}

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], Entry]:
        return {(entry.listed_under, entry.name): entry for entry in self.entries}

    @cached_property
    def _prop_files(self) -> dict[str, Path]:
        return prop_files(own_props(self.source.path))

    def _cube_fields(self, name: str) -> tuple[Field, ...]:
        unused = {"air": ("texture", "up"), "stairs": ()}.get(name, ("up",))
        return fields_of(grid_schema.CubeText, ("cube", *unused))

    def _thing(self, kind: type[Thing]) -> Entry:
        name, fields = kind_name(kind), fields_of(kind, _PLACING * self.is_grid)
        is_on_wall = issubclass(kind, schema.Hanging)
        return Entry(name, "Things", fields, help_of(kind), {"kind": name}, "things", is_on_wall)

    def _prop(self, name: str) -> Entry:
        is_on_wall = False
        with suppress(UserError, KeyError):  # The checks report it.
            is_on_wall = (
                read_toml(self._prop_files[folded(f"{name}.toml")], dict).get("wall") is True
            )
        fields = fields_of(schema.Prop, ("name", *_PLACING * self.is_grid))
        return Entry(name, "Props", fields, "", {"kind": name}, "things", is_on_wall)


def check_map(text: str, path: Path) -> None:
    """Refuse a text that the editor could not open."""
    Catalogue(parse_map(text, path), path)


def _kind_of(data: Table) -> tuple[str, bool]:
    return str(data.get("game", Header().game)), "slices" in data


def _building(key: str) -> Entry:
    name, struct = key.removesuffix("s"), _BUILDING[key][0]
    return Entry(name, "Building", fields_of(struct), help_of(struct), {}, key, key in CONTENTS)
