"""A game's own options. Each is in its menu, on the command line and in setup.ini."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Value = int | str | Path | None
Values = Mapping[str, Value]
"""By the options' names."""


@dataclass(frozen=True)
class _Named:
    name: str
    """One word: that of its flag, and of the keyword by which the rules take it."""
    title: str
    hint: str


@dataclass(frozen=True)
class Count(_Named):
    default: int
    low: int
    high: int

    @property
    def limits(self) -> str:
        return f"a whole number from {self.low} to {self.high}"

    @property
    def values(self) -> Sequence[int]:
        return range(self.low, self.high + 1)

    def parse(self, text: str) -> int:
        """As for each kind, it raises ValueError with what a right value is."""
        if not re.fullmatch("[0-9]{1,9}", text) or int(text) not in self.values:
            raise ValueError(self.limits)
        return int(text)


@dataclass(frozen=True)
class Choice(_Named):
    default: str
    values: Sequence[str]

    @property
    def limits(self) -> str:
        return f"one of {', '.join(self.values)}"

    def parse(self, text: str) -> str:
        for value in self.values:
            if value.casefold() == text.casefold():
                return value
        raise ValueError(self.limits)


@dataclass(frozen=True)
class Picture(_Named):
    """A file that `yellowman.pictures` can read, or None for the game's own."""

    material: str
    """The one in the game's look that it is painted on."""
    default = None
    limits = "a picture's file, such as a PNG or a JPEG, or none"

    def parse(self, text: str) -> Path | None:
        if re.search(r"[\r\n\0]", text):
            raise ValueError(self.limits)
        if text.lower() in ("", "none"):
            return None
        return Path(os.path.expanduser(text)).absolute()  # noqa: PTH111 (A Path's may raise.)


Option = Count | Choice | Picture


def spelling(value: Value) -> str:
    """What `parse` reads back."""
    return "none" if value is None else str(value)
