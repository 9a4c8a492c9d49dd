"""Changes a map's text so that it says new data, and leaves every other byte as it was typed.

A comment is lost only with the room or the thing that it is in, or whose line it ends.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, TypeGuard

import tomlkit

from pipeline.addresses import Address
from pipeline.editing.tables import Table, is_same, lineage
from pipeline.files import as_text, composed
from pipeline.toml_layout import Entries, Layout, Remarks, Section, comments, split_lead
from yellowman.errors import UserError

_ONE_A_LINE = ("things", "spires", "slices")
_LAST = ("doors", "windows", "things", "spires", "slices", "room")
"""Other new keys go above these, where a person would put them."""
_NOT_VERBATIM = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


def rewrite(text: str, old: Table, new: Table) -> str:
    """`old` is what `text` says."""
    with suppress(tomllib.TOMLDecodeError, _MisreadError):
        first = _Rewriter({})
        result = first.rewrite(text, old, new)
        # Only now is it known which of the tables that were taken out have been put in elsewhere.
        moving = {each: first.taken[each] for each in first.put if first.taken.get(each)}
        return _Rewriter(moving).rewrite(text, old, new) if moving else result
    remedy = "Give each room its own [[room]] table in a text editor, and try again."
    raise UserError(f"That change cannot be written into the file as it is laid out. {remedy}")


class _MisreadError(Exception):
    """The text does not say what it should."""


class _Rewriter:
    def __init__(self, moving: dict[int, Remarks]) -> None:
        self.moving, self.taken, self.put = moving, dict[int, Remarks](), set[int]()
        """All by `lineage`."""
        self._untouched: dict[int, list[Section]] = {}
        """The rooms that need not be read back, by their new indices."""
        self._strays: list[str] = []
        """The comments of values that are gone. Each gets a line above where its key was."""

    def rewrite(self, text: str, old: Table, new: Table) -> str:
        self._layout = layout = Layout(text)
        if layout.ending.strip()[:1] not in ("", "#"):
            raise _MisreadError
        self._headed_table((), old, new)
        if self._untouched:
            rooms = [each for n, each in enumerate(new["room"]) if n not in self._untouched]
            new = {key: new[key] for key in new if key != "room"} | (
                {"room": rooms} if rooms else {}
            )
        but = frozenset(id(each) for room in self._untouched.values() for each in room)
        if not is_same(tomllib.loads(composed(as_text(layout.text(but)))), new):
            raise _MisreadError
        result = layout.text()
        result += "\n" * (not text and not result.endswith("\n"))
        return result if text[:1] in ("\r", "\n") else result.lstrip("\r\n")

    # Tables and lists that are written with headers.

    def _headed_table(self, address: Address, old: Table, new: Table) -> None:
        layout, before, after = self._layout, dict(old), dict(new)
        for key in (key for key in old if (*address, key) in layout.under):
            inner, was, value = (*address, key), before.pop(key), new.get(key)
            if isinstance(was, list):
                self._headed_list(inner, was, value if _are_tables(value) else [])
                is_written = _are_tables(value)
            elif is_written := isinstance(value, dict) and (bool(value) or inner in layout.at):
                self._headed_table(inner, was, new[key])
            else:
                for section in layout.under[inner]:
                    kept = _lines(comments(section.body))
                    section.lead, section.header, section.body = _kept(section.lead), "", kept
            if is_written:
                del after[key]
        if not address:
            ending = layout.sections[-1].added
            if "legend" not in before and isinstance(after.get("legend"), dict):
                ending.append(self._section(("legend",), after.pop("legend")))
            if not before.get("room") and _are_tables(after.get("room")):
                ending += [self._section(("room", 0), room) for room in after.pop("room")]
        if is_same(before, after):
            return
        if own := layout.at.get(address):
            self._pairs(pairs := Entries(own.body, comma=""), (), before, after)
            own.body = str(pairs)
        else:
            layout.under[address][-1].added.append(self._section(address, after))

    def _headed_list(self, address: Address, old: list[Table], new: list[Table]) -> None:
        layout, first = self._layout, self._layout.at[(*address, 0)]
        last = layout.sections[next(n for n, it in enumerate(layout.sections) if it is first) - 1]
        line = "\n" + first.lead.rpartition("\n")[2]
        for index, place in _aligned(old, new):
            if index is None:
                last.added.append(self._section((*address, 0), new[place or 0], line))
                continue
            sections = layout.under[(*address, index)]
            last = sections[-1]
            if place is None:
                head, *others = sections
                inside = comments("".join([head.body, *(it.lead + it.body for it in others)]))
                tail = inside.pop(0) if head.body.lstrip(" \t").startswith("#") else ""
                left = self._take(old[index], head.lead, inside, tail and f" {tail}")
                for section in sections:
                    section.lead = section.header = section.body = ""
                head.lead = _kept(left)
            elif old[index] is not new[place]:
                self._headed_table((*address, index), old[index], new[place])
            elif address == ("room",):
                self._untouched[place] = sections

    def _section(self, address: Address, table: Table, line: str = "\n") -> Section:
        name = ".".join(_key(step) for step in address if isinstance(step, str))
        remarks = self._put(table) or Remarks([], "")
        pairs = "".join(f"{line}{self._pair(*pair)}" for pair in table.items())
        header = f"[[{name}]]" if isinstance(address[-1], int) else f"[{name}]"
        return Section("\n" + remarks.lead(line), header, remarks.tail + pairs)

    # Keys and values.

    def _pairs(self, pairs: Entries, path: tuple[str, ...], old: Table, new: Table) -> None:
        """`path` leads to the table, if it is written with dotted keys."""

        def places(start: tuple[str, ...]) -> list[int]:
            return [n for n, entry in enumerate(pairs.listed) if entry.path[: len(start)] == start]

        for key, value in new.items():
            if key not in old:
                lists = (n for n, it in enumerate(pairs.listed) if n and it.path[0] in _LAST)
                place = len(pairs.listed)
                if path:
                    place = places(path)[-1] + 1
                elif key not in _LAST[2:] and not pairs.comma:
                    place = next(lists, place)
                name = ".".join(map(_key, (*path, key)))
                pairs.insert(place, f"{name} = ", self._spelt(value, key))
        for key, was in old.items():
            if is_same(was, value := new.get(key)):
                continue
            if not (own := places(inner := (*path, key))):
                raise _MisreadError
            first = pairs.listed[own[0]]
            if first.path != inner and isinstance(value, dict) and value:
                self._pairs(pairs, inner, was, value)
                continue
            if value is not None:
                if first.path != inner:
                    first.key, was = ".".join(map(_key, inner)) + " = ", None
                first.value = self._value(first.value, was, value, key)
                if not pairs.comma:
                    first.lead = self._with_strays(first.lead)
            for place in reversed(own[value is not None :]):
                entry = pairs.listed[place]
                left = self._value(entry.value, was, []) if isinstance(was, list) else entry.value
                self._strays += comments(f"{left}\n{entry.tail}")
                pairs.remove(place, entry.lead if pairs.comma else self._with_strays(entry.lead))

    def _with_strays(self, lead: str) -> str:
        strays, self._strays = self._strays, []
        head, _, indent = lead.rpartition("\n")
        return head + Remarks(strays, "").lead(f"\n{indent}") if strays else lead

    def _value(self, text: str, old: Any, new: Any, key: str = "") -> str:
        if is_same(old, new):
            return text
        if isinstance(old, dict) and isinstance(new, dict) and old:
            self._pairs(entries := Entries(text[1:-1]), (), old, new)
            return f"{{{entries}}}"
        if isinstance(old, list) and isinstance(new, list) and (old or "#" in text):
            self._array(entries := Entries(text[1:-1]), old, new)
            return f"[{entries}]"
        self._strays += comments(text)
        return self._spelt(new, key, '"""' if text.startswith('"""') else "'''")

    def _array(self, entries: Entries, old: list[Any], new: list[Any]) -> None:
        done, leads = 0, [entry.lead for entry in entries.listed]
        for index, place in _aligned(old, new):
            if index is None:
                value = new[place or 0]
                entries.insert(done, "", self._spelt(value), self._put(value))
            elif place is not None:
                entry = entries.listed[done]
                entry.value = self._value(entry.value, old[index], new[place])
            elif isinstance(old[index], dict):
                entry = entries.listed[done]
                tail = "".join(f" {each}" for each in comments(entry.tail))
                # What those before it have left behind is not its own.
                own = leads[index] if "\n" in leads[index] else ""
                left = self._take(old[index], own, comments(entry.value), tail)
                entries.remove(done, entry.lead.removesuffix(own) + left)
            else:
                entry = entries.listed[done]
                kept = _lines(comments(f"{entry.value}\n{entry.tail}"), entry.lead)
                entries.remove(done, entry.lead.rstrip() + kept if kept else entry.lead)
            done += place is not None

    def _take(self, table: Table, lead: str, inside: list[str], tail: str) -> str:
        """Note the comments of a table that leaves a list. Returns what stays of its lead."""
        apart, above = split_lead(lead)
        self.taken[lineage(table)] = Remarks(above + inside, tail)
        is_moving = lineage(table) in self.moving and above
        return apart + lead.rpartition("\n")[2] if is_moving else lead

    def _put(self, value: Any) -> Remarks | None:
        """The comments that come with a table from where it was."""
        self.put.add(lineage(value))
        return self.moving.get(lineage(value))

    def _pair(self, key: str, value: Any) -> str:
        return f"{_key(key)} = {self._spelt(value, key)}"

    def _spelt(self, value: Any, key: str = "", quotes: str = "'''") -> str:
        if isinstance(value, dict):
            pairs = ", ".join(self._pair(*pair) for pair in value.items())
            return f"{{ {pairs} }}" if pairs else "{}"
        if isinstance(value, list):
            remarks = [self._put(each) or Remarks([], "") for each in value]
            if not value or not (key in _ONE_A_LINE or any(remarks)):
                return f"[{', '.join(map(self._spelt, value))}]"
            line, rows = "\n    ", zip(remarks, map(self._spelt, value), strict=True)
            return "".join(["[", *(f"{it.lead(line)}{row},{it.tail}" for it, row in rows), "\n]"])
        if isinstance(value, str):
            is_plain = quotes not in value + quotes[0] and not _NOT_VERBATIM.search(value)
            if "\n" in value and is_plain and not (quotes == '"""' and "\\" in value):
                return f"{quotes}\n{value}{quotes}"
        return tomlkit.item(value).as_string()


def _key(name: str) -> str:
    """A legend's symbols are all quoted."""
    return name if re.fullmatch(r"[A-Za-z0-9_-]{2,}", name) else tomlkit.string(name).as_string()


def _lines(remarks: Iterable[str], lead: str = "\n") -> str:
    """Each on a line of its own, indented as what follows `lead` is."""
    indent = lead.rpartition("\n")[2]
    return "".join(f"\n{indent}{each}" for each in remarks)


def _kept(lead: str) -> str:
    return lead.rstrip() if "#" in lead else ""


def _are_tables(value: Any) -> TypeGuard[list[Table]]:
    return isinstance(value, list) and bool(value) and all(isinstance(it, dict) for it in value)


def _aligned(old: list[Any], new: list[Any]) -> Iterator[tuple[int | None, int | None]]:
    """Pairs of an old index and a new one. None stands for a value that is added, or removed."""
    keys = [[lineage(it) if isinstance(it, dict) else repr(it) for it in its] for its in (old, new)]
    has_tables = any(isinstance(each, dict) for each in (*old, *new))
    if keys[0] == keys[1] or (len(old) == len(new) and not has_tables):
        yield from enumerate(range(len(old)))
        return
    for verb, *ends in SequenceMatcher(None, keys[0], keys[1], autojunk=False).get_opcodes():
        before, after = range(*ends[:2]), range(*ends[2:])
        if verb == "equal" or not has_tables:
            yield from zip_longest(before, after)
        else:
            yield from ((index, None) for index in before)
            yield from ((None, place) for place in after)
