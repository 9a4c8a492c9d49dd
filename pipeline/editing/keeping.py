"""A map's file, and the copy of unsaved work that outlives a crash."""

import codecs
import hashlib
import os
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import filelock
import msgspec

from pipeline.files import MAX_TOML_BYTES, decode, read_bytes, write_bytes
from yellowman.errors import UserError
from yellowman.paths import config_folder

RECOVERY_VERSION = 1


class ChangedOnDiskError(UserError):
    """Something else has written the file since it was read."""


class Unsaved(msgspec.Struct, frozen=True):
    text: str
    path: str
    """For a person who looks through the folder."""
    based_on: str
    """The hash of the file as it then was."""
    version: int = RECOVERY_VERSION


class MapFile:
    """Only one at a time holds a path. The system frees it if the process dies."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".toml":
            raise UserError("is not the name of a map, which ends in .toml.", path)
        self.path = path
        name = _digest(os.fsencode(_identity(path)))[:16]
        self.recovery_path = config_folder() / "unsaved" / f"{name}.json"
        self._lock = filelock.FileLock(self.recovery_path.with_suffix(".lock"))
        try:
            self.recovery_path.parent.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(blocking=False)
        except filelock.Timeout:
            raise UserError("is open in another editor. Use that, or close it.", path) from None
        except (OSError, NotImplementedError):
            pass  # Its folder is full or read-only. `save` still sees what others have written.
        self.saved_text: str | None = None
        """With LF, if all its lines ended in CRLF. None if there is no file yet."""
        self.is_gone = False
        """Whether it has been deleted since."""
        self._digest, self._mark, self._newline = "", b"", "\n"

    def is_at(self, path: Path) -> bool:
        return _identity(path) == _identity(self.path)

    def holds(self, text: str) -> bool:
        return text == self.saved_text and not self.is_gone

    def read(self, accept: Callable[[str], None] = lambda text: None) -> str | None:
        """If `accept` refuses the text, the file still counts as changed on disk."""
        stored = self._stored()
        if stored is not None:
            text = decode(stored, self.path)
            newline = "\r\n" if text.count("\r\n") == text.count("\n") > 0 else "\n"
            accept(text := text.replace(newline, "\n"))
            self._mark = codecs.BOM_UTF8 * stored.startswith(codecs.BOM_UTF8)
            self.saved_text, self._digest, self._newline = text, _digest(stored), newline
        return self.saved_text

    def is_changed_on_disk(self) -> bool:
        """One that was deleted has nothing to lose."""
        stored = self._stored()
        return stored is not None and _digest(stored) != self._digest

    def save(self, text: str, overwrite: bool = False) -> None:
        encoded, stored = self._encoded(text), self._stored()
        if encoded != stored:
            if not overwrite and self.is_changed_on_disk():
                raise ChangedOnDiskError("was changed by another program.", self.path)
            _write(self.path, encoded)
        self.saved_text, self._digest, self.is_gone = text, _digest(encoded), False
        self.forget()

    def save_copy(self, text: str, path: Path) -> None:
        with closing(MapFile(path)):
            _write(path, self._encoded(text))

    def remember(self, text: str) -> None:
        """Call after each change."""
        if self.holds(text):
            return self.forget()
        unsaved = Unsaved(text, ascii(os.path.realpath(self.path)), self._digest)
        write_bytes(self.recovery_path, msgspec.json.encode(unsaved))

    def forget(self) -> None:
        with suppress(OSError):
            self.recovery_path.unlink()

    def unsaved(self) -> Unsaved | None:
        """What an editor that did not close was working on."""
        if not os.path.lexists(self.recovery_path):
            return None
        try:
            stored = msgspec.json.decode(read_bytes(self.recovery_path), type=dict)
            if (version := msgspec.convert(stored.get("version"), int)) > RECOVERY_VERSION:
                cause = f"is unsaved work of version {version}, from a newer Yellow Man."
                raise UserError(f"{cause} Upgrade, or delete it.", self.recovery_path)
            unsaved = msgspec.convert(stored, Unsaved)
        except (msgspec.MsgspecError, UnicodeDecodeError) as error:
            cause = "held unsaved work on this map, and is damaged. Move it away, or delete it."
            raise UserError(cause, self.recovery_path) from error
        return None if unsaved.text == self.saved_text else unsaved

    def resume(self, unsaved: Unsaved) -> None:
        """If the file has changed since that work began, saving will ask."""
        self._digest = unsaved.based_on

    def close(self) -> None:
        self._lock.release()

    def _encoded(self, text: str) -> bytes:
        """With the file's byte-order mark and line ends. An older text may have had others."""
        return self._mark + text.replace(self._newline, "\n").replace("\n", self._newline).encode()

    def _stored(self) -> bytes | None:
        try:
            return read_bytes(self.path, MAX_TOML_BYTES)
        except UserError as error:
            if isinstance(error.__cause__, FileNotFoundError):
                return None
            raise


def _identity(path: Path) -> str:
    return os.path.normcase(os.path.realpath(path))


def _write(path: Path, data: bytes) -> None:
    """Replacing a file needs no leave to write in it, so that is asked for."""
    if os.access(path, os.F_OK) and not os.access(path, os.W_OK):
        raise UserError("is read-only. Save under another name.", path)
    write_bytes(path, data)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
