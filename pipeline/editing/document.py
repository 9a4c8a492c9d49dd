"""A map's text and data, and the history of their changes."""

import codecs
from collections import deque
from pathlib import Path
from typing import NamedTuple

from pipeline.editing.rewriting import rewrite
from pipeline.editing.tables import Table, is_same
from pipeline.files import MAX_TOML_BYTES, composed, parse_toml
from yellowman.errors import UserError

_MOST_REMEMBERED = 200_000_000
"""Characters. That is thousands of steps of any shipped map."""


class _State(NamedTuple):
    text: str
    data: Table
    action: str
    """What led to it."""


def parse_map(text: str, path: Path) -> Table:
    """As the games read it: an accent is one with its letter, however it was stored."""
    return parse_toml(composed(text), path, dict)


class Document:
    def __init__(self, text: str, path: Path) -> None:
        """`path` names the map in messages."""
        self._path = path
        self._done = deque([_State(text, parse_map(text, path), "")])
        self._undone: list[_State] = []

    @property
    def text(self) -> str:
        return self._done[-1].text

    @property
    def data(self) -> Table:
        return self._done[-1].data

    @property
    def undoable(self) -> str | None:
        return self._done[-1].action if len(self._done) > 1 else None

    @property
    def redoable(self) -> str | None:
        return self._undone[-1].action if self._undone else None

    def change(self, data: Table, action: str) -> None:
        if is_same(data, self.data):
            return
        text = rewrite(self.text, self.data, data)
        if len(text) > len(self.text) and _most_bytes(text) > MAX_TOML_BYTES:
            cause = f"That would take the map over {MAX_TOML_BYTES >> 20} MiB"
            raise UserError(f"{cause}, and it could not be opened again. Split it.")
        self._add(_State(text, data, action))

    def replace_text(self, text: str, action: str) -> None:
        if text != self.text:
            self._add(_State(text, parse_map(text, self._path), action))

    def undo(self) -> None:
        if self.undoable is not None:
            self._undone.append(self._done.pop())

    def redo(self) -> None:
        if self._undone:
            self._done.append(self._undone.pop())

    def _add(self, state: _State) -> None:
        self._done.append(state)
        self._undone.clear()
        while len(self._done) > max(2, _MOST_REMEMBERED // (len(state.text) + 1)):
            self._done.popleft()


def _most_bytes(text: str) -> int:
    """With a byte-order mark and CRLF."""
    return len(codecs.BOM_UTF8) + len(text.encode()) + text.count("\n")
