"""What an output folder already holds, so that an interrupted run can go on."""

import hashlib
from contextlib import suppress
from pathlib import Path

import msgspec

from pipeline.files import read_bytes, write_bytes
from yellowman.errors import UserError

_NAME = ".retargeted.jsonl"


class _Entry(msgspec.Struct, frozen=True):
    name: str
    cause: str
    """A hash of the take, the target, the options and our code."""
    outputs: dict[str, str]
    """Each file's hash, by its path in the folder."""


class Ledger:
    """A line is appended for each take. One that is torn, or from another release, costs a redo."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._entries = folder, {}
        for line in read_bytes(folder / _NAME).splitlines() if (folder / _NAME).exists() else []:
            with suppress(msgspec.MsgspecError, ValueError):
                entry = msgspec.json.decode(line, type=_Entry)
                self._entries[entry.name] = entry

    def outputs(self) -> set[Path]:
        return {
            (self._folder / name).resolve() for e in self._entries.values() for name in e.outputs
        }

    def is_current(self, name: str, cause: str) -> bool:
        entry = self._entries.get(name)
        return (
            entry is not None
            and entry.cause == cause
            and all(
                (self._folder / file).is_file() and _hash(read_bytes(self._folder / file)) == digest
                for file, digest in entry.outputs.items()
            )
        )

    def write(self, name: str, cause: str, files: dict[str, bytes]) -> None:
        """The entry goes first, so that no output of ours is ever mistaken for a take."""
        entry = _Entry(name, cause, {file: _hash(data) for file, data in files.items()})
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with (self._folder / _NAME).open("ab") as ledger:
                ledger.write(b"\n" + msgspec.json.encode(entry))
        except OSError as error:
            raise UserError(f"cannot be written to: {error.strerror}.", self._folder) from error
        for file, data in files.items():
            write_bytes(self._folder / file, data)


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
