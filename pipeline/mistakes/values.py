"""Which values do not fit a schema, and what would.

msgspec stays the judge: this only asks it about ever smaller parts, and words the answer.
"""

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from functools import lru_cache
from itertools import groupby, repeat
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

import msgspec

from pipeline.addresses import Address

_LONGEST_SHOWN = 60
_MOST_LISTED = 30
_NOUNS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    dict: "a table",
}


class Mistake(NamedTuple):
    address: Address
    complaint: str
    """What follows the name of the value, with the remedy."""

    def __str__(self) -> str:
        subject = _subject(self.address)
        return f"{subject[0].upper()}{subject[1:]} {self.complaint}"


class _Form(NamedTuple):
    """One member of a union."""

    kind: Any
    """Such as `list`, `float`, `Literal` or a struct."""
    parts: tuple[Any, ...]
    bounds: msgspec.Meta


def mistakes(
    value: Any, schema: Any, address: Address = (), top_keys: Collection[str] = ()
) -> Iterator[Mistake]:
    """At least one, unless it fits. `top_keys` are those that belong above the first header."""
    try:
        msgspec.convert(value, schema)
        return
    except msgspec.ValidationError as error:
        message = str(error)
    forms = _forms(schema)
    if isinstance(value, dict) and (structs := [each.kind for each in forms if _is_struct(each)]):
        yield from _in_struct(value, structs, address, top_keys, message)
        return
    is_explained = False
    for step, part, inner in _contents(value, forms):
        for mistake in mistakes(part, inner, (*address, step), top_keys):
            is_explained = True
            yield mistake
    if not is_explained:
        yield Mistake(address, _misfit(value, forms))


def advice(typed: object, known: Collection[str], otherwise: str = "") -> str:
    """For a name that is none of the known ones: a close one, `otherwise`, or a list of them."""
    folded = {name.casefold(): name for name in known}
    if close := get_close_matches(str(typed)[:_LONGEST_SHOWN].casefold(), folded, 1, 0.7):
        return f"Did you mean `{folded[close[0]]}`?"
    more = ", ..." * (len(known) > _MOST_LISTED)
    return otherwise or f"Use one of {', '.join(list(known)[:_MOST_LISTED])}{more}."


def _in_struct(
    table: dict[str, Any],
    structs: list[type[msgspec.Struct]],
    address: Address,
    top_keys: Collection[str],
    message: str,
) -> Iterator[Mistake]:
    struct, tag = structs[0], structs[0].__struct_config__.tag_field
    if tag and (tag in table or len(structs) > 1):
        tagged = {str(each.__struct_config__.tag): each for each in structs}
        if not isinstance(typed := table.get(tag), str) or typed not in tagged:
            cause = f"is {_shown(typed)}" if tag in table else "is missing"
            yield Mistake((*address, tag), f"{cause}. {advice(typed, tagged)}")
            return
        struct = tagged[typed]
    fields, is_explained = _fields(struct), False
    top_keys = top_keys or (() if address else fields)
    for key, value in table.items():
        if key in fields:
            for mistake in mistakes(value, fields[key].type, (*address, key), top_keys):
                is_explained = True
                yield mistake
        elif key != tag and struct.__struct_config__.forbid_unknown_fields:
            is_explained, remedy = True, advice(key, fields)
            if key in top_keys and not remedy.endswith("?"):
                remedy = "Move it to the top, above the first [header]."
            yield Mistake((*address, key), f"is not a known key. {remedy}")
    if is_explained:
        return
    for key, field in fields.items():
        if field.required and key not in table:
            yield Mistake((*address, key), f"is missing. Add it, as {_wanted(_forms(field.type))}.")
            return
    # Its own `__post_init__` has refused it, perhaps with a rule for one key.
    if rule := re.fullmatch(r"`(\w+)` (?:is|are) (.*)", message):
        yield Mistake((*address, rule[1]), f"must be {rule[2]}.")
    else:
        yield Mistake(address, f"needs a change: {message}.")


def _contents(value: Any, forms: list[_Form]) -> Iterator[tuple[Any, Any, Any]]:
    """The parts of a list or a table of the right length: each one's step, value and schema."""
    for form in forms:
        if not (form.parts and isinstance(value, list | dict) and _has_length(form, len(value))):
            continue
        if isinstance(value, dict) and form.kind is dict:
            for key, part in value.items():
                yield from ((key, key, form.parts[0]), (key, part, form.parts[1]))
        elif isinstance(value, list) and form.kind in (list, tuple):
            inner = form.parts if _is_fixed(form) else repeat(form.parts[0])
            yield from zip(range(len(value)), value, inner, strict=False)


def _misfit(value: Any, forms: list[_Form]) -> str:
    wanted = f"Make it {_wanted(forms)}."
    if isinstance(value, str):
        if choices := [part for form in forms if form.kind is Literal for part in form.parts]:
            wanted = advice(value, choices)
        elif re.fullmatch(r"[-+]?[\d.,]+|true|false", value) and forms[0].kind is not str:
            wanted = f"{wanted[:-1]}, without quotes{' and with a point' * (',' in value)}."
    elif isinstance(value, list):
        if any(_is_fixed(form) and len(form.parts) < len(value) for form in forms):
            wanted += " Decimals have a point, and not a comma."
    elif isinstance(value, dict) and forms[0].kind in (list, tuple):
        wanted += " If it has a header, give that [[two brackets]]."
    return f"is {_shown(value)}. {wanted}"


def _wanted(forms: list[_Form]) -> str:
    return ", or ".join(dict.fromkeys(map(_described, forms)))


def _described(form: _Form) -> str:
    bounds = form.bounds
    if bounds.description:
        return bounds.description
    if form.kind is Literal:
        return f"one of {', '.join(map(str, form.parts))}"
    if _is_struct(form):
        return _NOUNS[dict]
    low, high = _lengths(form)
    length = f"{low:,} or more" if high is None else f"{low:,} to {high:,}" if low < high else low
    if form.kind in (list, tuple):
        size = f" of {length} entries" if low or high else ""
        return f"a list{size}, each {_wanted(_forms(form.parts[0]))}"
    noun = _NOUNS[form.kind]
    if low or high:
        return f"{noun} of {length} {'characters' if form.kind is str else 'entries'}"
    if bounds.ge is not None and bounds.le is not None:
        return f"{noun} from {bounds.ge:,.10g} to {bounds.le:,.10g}"
    ends = (("at least", bounds.ge), ("over", bounds.gt), ("at most", bounds.le))
    return ", ".join([noun, *(f"{word} {end:,.10g}" for word, end in ends if end is not None)])


def _forms(schema: Any, bounds: msgspec.Meta = msgspec.Meta()) -> list[_Form]:  # noqa: B008
    kind, parts = get_origin(schema) or schema, get_args(schema)
    if kind is Annotated:
        # Any later Meta only advises the editor.
        return _forms(parts[0], parts[1])
    if kind in (Union, UnionType):
        return [form for part in parts if part is not NoneType for form in _forms(part)]
    return [_Form(kind, parts, bounds)]


@lru_cache(256)
def _fields(struct: type[msgspec.Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.name: field for field in msgspec.structs.fields(struct)}


def _is_struct(form: _Form) -> bool:
    return isinstance(form.kind, type) and issubclass(form.kind, msgspec.Struct)


def _is_fixed(form: _Form) -> bool:
    return form.kind is tuple and form.parts[-1] is not ...


def _lengths(form: _Form) -> tuple[int, int | None]:
    if _is_fixed(form):
        return len(form.parts), len(form.parts)
    return form.bounds.min_length or 0, form.bounds.max_length


def _has_length(form: _Form, length: int) -> bool:
    low, high = _lengths(form)
    return low <= length <= (length if high is None else high)


def _subject(address: Address) -> str:
    """Such as "`sweep.path` in entry 3 of `parts`"."""
    words: list[str] = []
    for is_key, steps in groupby(address, lambda step: isinstance(step, str)):
        if is_key:
            name = ".".join(_cut(repr(step)[1:-1]) for step in steps)
            words.append(f"`{name}`{' in' * bool(words)}")
        else:
            words += [f"entry {int(step) + 1} of" for step in steps]
    return " ".join(reversed(words)) or "the table"


def _shown(value: object) -> str:
    if isinstance(value, list | dict):
        kind = "list" if isinstance(value, list) else "table"
        return f"a {kind} of {len(value):,} {'entry' if len(value) == 1 else 'entries'}"
    return _cut(repr(value) if isinstance(value, str) else str(value).lower())


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."
