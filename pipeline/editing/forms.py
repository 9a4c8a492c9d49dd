"""What can be filled in for a room, a thing or a map, read from the schema that checks the file."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Any, get_args

import msgspec
from msgspec import inspect as types

from pipeline.addresses import Address
from pipeline.editing.tables import Table, as_point, typed, with_value
from pipeline.levels.findings import Point
from pipeline.mistakes.values import mistakes
from yellowman.errors import UserError
from yellowman.world.things import Colour, Coordinate


@dataclass(frozen=True)
class Flag:
    pass


@dataclass(frozen=True)
class Number:
    least: float
    most: float
    is_whole: bool


@dataclass(frozen=True)
class Words:
    is_colour: bool = False
    longest: int | None = None


@dataclass(frozen=True)
class Choice:
    values: tuple[Any, ...] = ()
    among: str | None = None
    """The name of a list that the catalogue has, in place of `values`."""


@dataclass(frozen=True)
class Row:
    parts: tuple["Shape", ...]
    is_place: bool
    """Whether it begins with an x and a y on the plan."""


@dataclass(frozen=True)
class Listed:
    each: "Shape"
    fewest: int
    most: int | None


@dataclass(frozen=True)
class Group:
    name: str
    fields: tuple["Field", ...]


@dataclass(frozen=True)
class Either:
    options: tuple["Shape", ...]
    may_be_unset: bool


Shape = Flag | Number | Words | Choice | Row | Listed | Group | Either


@dataclass(frozen=True)
class Field:
    name: str
    shape: Shape
    annotation: Any
    is_required: bool
    default: Any
    help: str
    needs: str | None

    def fault(self, value: Any) -> str | None:
        """Why the schema refuses a value."""
        return next(map(str, mistakes(value, self.annotation, (self.name,))), None)


_COORDINATE, _COLOUR = get_args(Coordinate)[1], get_args(Colour)[1]
_OFFSETS = ("step",)
"""Typed as points, though they are no places."""
_FAR = 1e6


@cache
def fields_of(struct: type[msgspec.Struct], but: tuple[str, ...] = ()) -> tuple[Field, ...]:
    helps, found = _helps(struct), []
    for field in msgspec.structs.fields(struct):
        if field.name not in but:
            info = types.type_info(field.type)
            shape = _shape(info, list(_arguments(field.type)))
            if isinstance(shape, Row) and field.name in _OFFSETS:
                shape = Row(shape.parts, False)
            default = None if field.default is msgspec.NODEFAULT else field.default
            if isinstance(default, msgspec.Struct):
                default = {}
            about = typed(default), helps.get(field.name, ""), _extra(info, "needs")
            found.append(Field(field.name, shape, field.type, field.required, *about))
    return tuple(found)


def with_field(table: Table, fields: tuple[Field, ...], name: str, value: Any) -> Table:
    """None removes any key. One is added only if it is a field, and not at its default."""
    if value is not None:
        if not (field := next((each for each in fields if each.name == name), None)):
            return table
        if fault := field.fault(value):
            raise UserError(fault)
        if name not in table and not field.is_required and value == field.default:
            return table
    return with_value(table, (name,), value)


def help_of(struct: type[msgspec.Struct]) -> str:
    """Its docstring, or that of the nearest kind that it derives from."""
    ours = (each for each in struct.__mro__ if not each.__module__.startswith(("msgspec", "built")))
    return inspect.cleandoc(next(filter(None, (each.__doc__ for each in ours)), ""))


def with_defaults(shape: Shape, usual: object) -> Shape:
    """A group whose unset fields have the values of another object's."""
    if isinstance(shape, Either):
        return replace(shape, options=tuple(with_defaults(each, usual) for each in shape.options))
    if not isinstance(shape, Group):
        return shape
    fields = (replace(each, default=typed(getattr(usual, each.name))) for each in shape.fields)
    return replace(shape, fields=tuple(fields))


def fits(shape: Shape, value: Any) -> bool:
    """Enough to tell the options of an `Either` apart."""
    match shape:
        case Flag():
            return isinstance(value, bool)
        case Number():
            return isinstance(value, int | float) and not isinstance(value, bool)
        case Choice(values=values) if values:
            return value in values
        case Words() | Choice():
            return isinstance(value, str)
        case Row() | Listed():
            return isinstance(value, list)
    return isinstance(value, dict)


def places(fields: tuple[Field, ...], table: Table) -> Iterator[tuple[Address, Point]]:
    """Every point of the plan that a table names, however deep."""
    for field in fields:
        for address, point in _places(field.shape, table.get(field.name)):
            yield (field.name, *address), point


def _places(shape: Shape, value: Any) -> Iterator[tuple[Address, Point]]:
    if isinstance(shape, Either):
        for option in shape.options:
            yield from _places(option, value)
    elif isinstance(shape, Row) and shape.is_place and (point := as_point(value)):
        yield (), point
    elif isinstance(shape, Group) and isinstance(value, dict):
        yield from places(shape.fields, value)
    elif isinstance(shape, Listed) and isinstance(value, list):
        for index, each in enumerate(value):
            yield from (((index, *address), at) for address, at in _places(shape.each, each))


def _arguments(annotation: Any) -> Iterator[Any]:
    for each in get_args(annotation):
        yield each
        yield from _arguments(each)


def _shape(info: types.Type, order: list[Any]) -> Shape:
    """msgspec sorts the values of a `Literal`. `order` has them as they were written."""
    among = _extra(info, "choices")
    info = info.type if isinstance(info, types.Metadata) else info
    match info:
        case types.BoolType():
            return Flag()
        case types.IntType() | types.FloatType():
            least = next(each for each in (info.ge, info.gt, -_FAR) if each is not None)
            most = next(each for each in (info.le, info.lt, _FAR) if each is not None)
            return Number(least, most, isinstance(info, types.IntType))
        case types.StrType() if among:
            return Choice(among=among)
        case types.StrType():
            return Words(info.pattern == _COLOUR.pattern, info.max_length)
        case types.LiteralType():
            return Choice(tuple(sorted(info.values, key=order.index)))
        case types.EnumType():
            return Choice(tuple(each.value for each in info.cls))
        case types.TupleType():
            parts = tuple(_shape(each, order) for each in info.item_types)
            coordinate = Number(_COORDINATE.ge, _COORDINATE.le, False)
            return Row(parts, parts[:2] == (coordinate, coordinate))
        case types.CollectionType():
            return Listed(_shape(info.item_type, order), info.min_length or 0, info.max_length)
        case types.StructType():
            return Group(info.cls.__name__.lower(), fields_of(info.cls))
        case types.UnionType():
            options = (each for each in info.types if not isinstance(each, types.NoneType))
            return Either(tuple(_shape(each, order) for each in options), info.includes_none)
    raise TypeError(f"The editor has no field for {info}.")


def _extra(info: types.Type, key: str) -> Any:
    return (info.extra or {}).get(key) if isinstance(info, types.Metadata) else None


@cache
def _helps(struct: type) -> dict[str, str]:
    """The docstrings under its fields, which Python keeps only in the source."""
    helps = {key: text for base in struct.__bases__ for key, text in _helps(base).items()}
    try:
        (definition,) = ast.parse(textwrap.dedent(inspect.getsource(struct))).body
    except (OSError, TypeError):
        return helps
    for pair in pairwise(getattr(definition, "body", ())):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(ast.Constant(str(text))):
                helps[name] = inspect.cleandoc(text)
    return helps
