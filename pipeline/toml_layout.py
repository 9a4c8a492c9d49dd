"""Cuts valid TOML into its sections and entries, which join again into the very same text.

tomlkit gives a comment to what is above it, and needs seconds for a large map. Only the cuts are
found here: what a key or a value means is left to tomllib.
"""

import re
import tomllib
from dataclasses import dataclass, field
from functools import lru_cache

from pipeline.addresses import Address
from pipeline.files import composed

_DEEPEST = 12
_SHORT = r"""(?:"(?:[^"\\]++|\\.)*+"|'[^']*+')"""
_STRING = r'(?:"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{3,5}' + rf"|'''[\s\S]*?'{{3,5}}|{_SHORT})"
_OPENED = rf"""[\[{{](?:[^\[\]{{}}"'#]++|{_STRING}|#.*+|"""
_NESTED = _OPENED * _DEEPEST + "(?!)" + r")*+[\]}]" * _DEEPEST
_VALUE = rf"(?>{_STRING}|{_NESTED}|[\w+.:-]++(?: \d[\w+.:-]++)?)"
_KEY = rf"(?:[\w. \t-]++|{_SHORT})++"
_GAP = r"(?:[\s,]++|#.*+)*+"
_BODY = rf"(?:{_GAP}{_KEY}=[ \t]*+{_VALUE})*+.*+(?:(?:\n[ \t]*#.*+)++(?=\n?\Z|\n[ \t\r]*\n))?"
_ROOT = re.compile(_BODY)
_SECTION = re.compile(rf"({_GAP})(\[\[?({_KEY})\]\]?)({_BODY})")
_ENTRY = re.compile(rf"({_GAP})({_KEY}=[ \t]*+)?({_VALUE})")
_COMMENT = re.compile(rf"{_STRING}|(#[^\r\n]*)")
_COMMA = re.compile(r"(#.*)|[ \t]*,")
_ABOVE = re.compile(r"(?:\n[ \t]*#.*)*\n[ \t]*\Z")


@dataclass
class Entry:
    """A key with its value, or one value of an array."""

    lead: str
    """The spaces and comments before it. They begin with a line end, if it begins a line."""
    key: str
    """With the equals sign."""
    value: str
    tail: str = ""
    """The rest of its line, without any comma."""

    @property
    def path(self) -> tuple[str, ...]:
        return _path(self.key.rstrip(" \t")[:-1])


@dataclass
class Section:
    lead: str
    header: str
    body: str
    """From the header's end to the end of the last line that is its own."""
    added: list["Section"] = field(default_factory=list)
    """New ones that follow it."""


class Entries:
    """What is between a pair of brackets, or under a header."""

    def __init__(self, text: str, comma: str = ",") -> None:
        self.comma, self.listed, end = comma, list[Entry](), 0
        while found := _ENTRY.match(text, end):
            self.listed.append(Entry(found[1], found[2] or "", found[3]))
            end = found.end()
        self._gaps = [*(entry.lead for entry in self.listed), text[end:]]
        self._typed = list(self.listed)
        gaps = [_COMMA.sub(r"\1", gap) for gap in self._gaps]
        self._ends_in_comma = gaps[-1] != self._gaps[-1]
        cuts = [gap.find("\n") for gap in gaps]
        cuts = [max(cut, 0) for cut in cuts]
        if not comma and (not self.listed or "\n" not in gaps[-1]):
            cuts[-1] = len(gaps[-1])
        self.opening, self.closing = gaps[0][: cuts[0]], gaps[-1][cuts[-1] :]
        for number, entry in enumerate(self.listed):
            entry.lead = gaps[number][cuts[number] :]
            entry.tail = gaps[number + 1][: cuts[number + 1]]
        self.is_tall = not comma or any("\n" in entry.lead for entry in self.listed)
        self._first_order = self._order()

    def insert(self, place: int, key: str, value: str, remarks: "Remarks | None" = None) -> None:
        """It is spaced as its neighbours are."""
        leads = [entry.lead for entry in (*self._typed[: place + 1], *self._typed[:1])]
        tall = [lead for lead in leads[-2::-1] if "\n" in lead]
        line = "\n" + (tall[0].rpartition("\n")[2] if tall else "    " * len(self.comma))
        entry = Entry(line if self.is_tall or remarks else " ", key, value)
        if remarks:
            entry.lead, entry.tail = remarks.lead(line), remarks.tail
        if not place and "\n" not in entry.lead:
            entry.lead = self._typed[0].lead if self._typed else ""
            for following in self.listed[:1]:
                following.lead = following.lead or " "
        self.listed.insert(place, entry)

    def remove(self, place: int, left: str) -> None:
        """`left` is what stays of its lead, with any comments that are to stay in its place."""
        gone = self.listed.pop(place)
        left = left.rstrip() if "#" in left or "\n" not in left else left.rpartition("\n")[0]
        if place == len(self.listed):
            self.closing = _followed(left, self.closing) if "#" in left else self.closing
        elif "\n" in (following := self.listed[place]).lead:
            is_spaced = following.lead.count("\n") > 1 and "#" not in left
            following.lead = left * (not is_spaced) + following.lead
        else:
            following.lead = left + "".join(gone.lead.rpartition("\n")[1:])

    def __str__(self) -> str:
        if self._order() == self._first_order:
            spelt = [*(entry.key + entry.value for entry in self.listed), ""]
            return "".join(gap + each for gap, each in zip(self._gaps, spelt, strict=True))
        parts, tail = [], self.opening
        for entry in self.listed:
            parts += [_followed(tail, entry.lead), entry.key, entry.value]
            has_comma = entry is not self.listed[-1] or self._ends_in_comma
            tail = self.comma * has_comma + entry.tail
        last = _followed(tail, self.closing) if self.comma else tail + self.closing
        return "".join([*parts, last])

    def _order(self) -> list[tuple[int, str]]:
        return [(id(entry), entry.lead) for entry in self.listed]


@dataclass
class Remarks:
    """The comments that belong to one table."""

    above: list[str]
    tail: str

    def __bool__(self) -> bool:
        return bool(self.above or self.tail)

    def lead(self, line: str) -> str:
        """`line` is a line end with an indent."""
        return line.join(["", *self.above, ""])


class Layout:
    def __init__(self, text: str) -> None:
        text = "\n" + text  # So that every line begins with a line end.
        root = _ROOT.match(text)
        self.sections = [Section("", "", root[0] if root else "")]
        self.at: dict[Address, Section] = {(): self.sections[0]}
        self.under: dict[Address, list[Section]] = {}
        """Each table's and each list's own section, if any, and those of all that is in it."""
        counts: dict[Address, int] = {}
        end = len(self.sections[0].body)
        while found := _SECTION.match(text, end):
            self.sections.append(section := Section(found[1], found[2], found[4]))
            address: Address = ()
            end, path = found.end(), _path(found[3])
            for depth, key in enumerate(path, 1):
                self.under.setdefault(address := (*address, key), []).append(section)
                if depth == len(path) and section.header.startswith("[["):
                    counts[address] = counts.get(address, -1) + 1
                if address in counts:
                    self.under.setdefault(address := (*address, counts[address]), []).append(
                        section
                    )
            self.at[address] = section
        self.ending = text[end:]

    def text(self, but: frozenset[int] = frozenset()) -> str:
        """`but` has the ids of sections to leave out."""
        sections = (each for it in self.sections for each in (it, *it.added) if id(each) not in but)
        text = "".join(f"{each.lead}{each.header}{each.body}" for each in sections) + self.ending
        return text.removeprefix("\r")[1:] + "\n" * text.endswith("\r")


def comments(text: str) -> list[str]:
    return list(filter(None, _COMMENT.findall(text)))


def split_lead(lead: str) -> tuple[str, list[str]]:
    """What stands apart, and the comments that are right above what follows."""
    found = _ABOVE.search(lead)
    if not found:
        return lead, []
    return lead[: found.start()] + "\n", comments(found[0])


def _followed(text: str, lead: str) -> str:
    """Nothing may follow a comment on its line."""
    is_ended = "#" in text or text.endswith("\r")
    return text + "\n" * (is_ended and not lead.startswith("\n")) + lead


@lru_cache(maxsize=1024)
def _path(key: str) -> tuple[str, ...]:
    path, table = [], tomllib.loads(f"{composed(key)} = 0")
    while table:
        ((name, table),) = table.items()
        path.append(name)
    return tuple(path)
