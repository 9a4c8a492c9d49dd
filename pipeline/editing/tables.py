"""A map as plain TOML data, which is never changed in place: an edit shares what it leaves alone.

The file may have mistakes, so nothing here assumes that a value has its proper type.
"""

import math
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from pipeline.addresses import Address, value_at
from pipeline.levels.findings import Point
from yellowman.errors import UserError

Table = dict[str, Any]
Change = tuple[Table, list[Address]]
"""The new data, and what to select in it."""

_DECIMALS = 6
_KINDS: dict[type, str] = {list: "a list", dict: "a table", str: "all text"}


class _Edited(dict[str, Any]):
    """A table that knows which one it began as."""

    __slots__ = ("first",)
    first: Table


def in_place_of(old: Table, new: Table) -> Table:
    """`new` as a later state of `old`, whose comments it keeps wherever it goes.

    `with_value` does this for all that it changes. A copy made with `|` is another table.
    """
    edited = _Edited(new)
    edited.first = getattr(old, "first", old)
    return edited


def lineage(table: Any) -> int:
    """The same for every state of one table."""
    return id(getattr(table, "first", table))


def twin(value: Any) -> Any:
    """A copy in which each table is another table."""
    if isinstance(value, dict):
        return {key: twin(each) for key, each in value.items()}
    return list(map(twin, value)) if isinstance(value, list) else value


def is_same(one: Any, other: Any) -> bool:
    """As `==`, but NaN is NaN, and `true` is not 1."""
    if one is other:
        return True
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(is_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(is_same, one, other))
    is_equal = one == other or (one != one and other != other)
    return is_equal and isinstance(one, bool) == isinstance(other, bool)


def is_room(address: Address) -> bool:
    return address[:-1] == ("room",)


def is_corner(address: Address) -> bool:
    return address[2:3] == ("outline",)


def is_in_room(address: Address) -> bool:
    """Whether it is that of a thing, a door or a window."""
    return len(address) == 4 and not is_corner(address)


def with_value(data: Any, address: Address, value: Any) -> Any:
    """None removes what is there. An index just past a list's end adds to it."""
    step, *rest = address
    if isinstance(step, int):
        copy: Any = list(data) if isinstance(data, list) else []
        inner = with_value(value_at(copy, (step,)), tuple(rest), value) if rest else value
        copy[step : step + 1] = [] if inner is None else [inner]
        return copy
    copy = in_place_of(data, data) if isinstance(data, dict) else {}
    copy[step] = with_value(copy.get(step), tuple(rest), value) if rest else value
    if copy[step] is None:
        del copy[step]
    return copy


def with_added(data: Table, address: Address, value: Any) -> tuple[Table, Address]:
    """Add to the end of a list. Also returns the new value's address."""
    listed = value_at(data, address)
    check_type(listed, list, str(address[-1]))
    added = (*address, len(listed or ()))
    return with_value(data, added, value), added


def check_type(value: Any, kind: type, key: str) -> None:
    """Refuse to write over a mistake, which may hold much work."""
    if value is not None and not isinstance(value, kind):
        remedy = "Mend it in a text editor, and save it there."
        raise UserError(f"`{key}` in the file is not {_KINDS[kind]}. {remedy}")


def without(data: Table, addresses: Iterable[Address]) -> Table:
    """Remove entries of lists, and any list that is left empty."""
    for address in sorted(set(addresses), reverse=True):
        data = with_value(data, address, None)
        if value_at(data, address[:-1]) == []:
            data = with_value(data, address[:-1], None)
    return data


def tables_in(listed: Any) -> Iterator[tuple[int, Table]]:
    for index, each in enumerate(listed if isinstance(listed, list) else ()):
        if isinstance(each, dict):
            yield index, each


def as_number(value: Any, otherwise: float = 0.0) -> float:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return float(value) if is_number and abs(value) < 1e6 else otherwise


def as_point(value: Any) -> Point | None:
    """The first two of two or three numbers."""
    if not isinstance(value, list) or len(value) not in (2, 3):
        return None
    x, y = as_number(value[0], math.nan), as_number(value[1], math.nan)
    return None if math.isnan(x + y) else (x, y)


def to_millimetres(at: Point) -> Point:
    return round(at[0], 3), round(at[1], 3)


def typed(value: Any) -> Any:
    """As a person would type it: lists for tuples, 2 for 2.0, and no rounding noise."""
    if isinstance(value, float):
        value = round(float(value), _DECIMALS)
        return int(value) if value.is_integer() else value
    if isinstance(value, list | tuple):
        return [typed(each) for each in value]
    if isinstance(value, dict):
        return {key: typed(each) for key, each in value.items() if each is not None}
    return value


def free_name(stem: str, taken: Collection[object]) -> str:
    """`hall`, or else `hall 2`, `hall 3` and so on."""
    head, _, tail = stem.rpartition(" ")
    name, stem, number = stem, (head if head and tail.isdigit() else stem)[:72], 1
    while name in taken:
        number += 1
        name = f"{stem} {number}"
    return name
