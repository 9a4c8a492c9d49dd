"""Reading users' files and writing ours, so that a failure is clear and loses nothing."""

import hashlib
import math
import os
import re
import stat
import tomllib
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from yellowman.errors import UserError
from yellowman.files import replacing

Schema = TypeVar("Schema")

TOML_VERSION = 1
MAX_FILE_BYTES = 1 << 30
MAX_STREAMED_BYTES = 4 << 30
BLOCK_BYTES = 1 << 22
MAX_LINE_BYTES = 4 << 20
MAX_TOML_BYTES = 4 << 20
MAX_TOML_DEPTH = 40
MAX_TOML_KEY_PARTS = 200_000

_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
# tomllib's time and memory grow with the square of a dotted key's length, and it spends half a
# kilobyte on each part.
_DEEP_KEY = re.compile(f"(?:{_KEY_PART}){{{MAX_TOML_DEPTH}}}")
_INNER_KEY_PART = re.compile(rf"{_KEY_PART}(?=\.)")
_TOO_DEEP = f"nests lists or tables over {MAX_TOML_DEPTH} deep. Close those that have ended."
_TOO_LONG = "has a whole number of over 18 digits. Make it smaller."


class Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The base of every TOML schema: a misspelt key is an error."""


def read_bytes(path: Path, most_bytes: int | None = None) -> bytes:
    with _reading(path, most_bytes or MAX_FILE_BYTES):
        return path.read_bytes()


def read_blocks(path: Path) -> Iterator[tuple[int, bytes]]:
    """A long text file as runs of whole lines that end in LF, each after its first line's number.

    All but the last hold `BLOCK_BYTES` or more.
    """
    line = 1
    # Latin-1 leaves every byte as it is, and text mode mends the line ends.
    with _reading(path, MAX_STREAMED_BYTES), path.open(encoding="latin-1") as file:
        counted = ""
        while block := file.read(BLOCK_BYTES):
            line += counted.count("\n")
            rest = file.readline(MAX_LINE_BYTES)
            if len(rest) == MAX_LINE_BYTES:
                cause = f"has a line of over {MAX_LINE_BYTES >> 20} MiB. Export it again."
                raise UserError(cause, path, line + block.count("\n"))
            counted = block + rest
            yield line, counted.encode("latin-1")


def read_digest(path: Path) -> bytes:
    with _reading(path, MAX_STREAMED_BYTES), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


@contextmanager
def _reading(path: Path, most_bytes: int) -> Iterator[None]:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # A pipe or a device may never end.
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
            raise UserError(f"cannot be read: it is {kind}. Name a file.", path)
        if status.st_size > most_bytes:
            limit = f"{most_bytes >> 30} GiB" if most_bytes >> 30 else f"{most_bytes >> 20} MiB"
            raise UserError(f"is over the limit of {limit} a file. Split it.", path)
        yield
    except OSError as error:
        raise UserError(f"cannot be read: {error.strerror}.", path) from error


def read_text(path: Path, most_bytes: int | None = None) -> str:
    return decode(read_bytes(path, most_bytes), path)


def decode(data: bytes, path: Path, first_line: int = 1) -> str:
    """UTF-8, with or without a byte-order mark. Line ends are left as they are."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + first_line
        raise UserError("is not UTF-8 text. Save it as UTF-8.", path, line) from error


def as_text(name: str) -> str:
    """A name taken from a file's own may hold bytes that are no characters. They become "?"."""
    return name.encode(errors="replace").decode()


def composed(text: str) -> str:
    """An accent may be stored within its letter or after it. Here it is always within."""
    return unicodedata.normalize("NFC", text)


def folded(name: str) -> str:
    """The same for all the names that Windows or macOS would take for one file's."""
    return composed(name).casefold()


def find_file(folder: Path, typed: str) -> Path:
    """A path from a user's file, with either slash and in any letter case. It may not exist."""
    if re.search(r"[\0-\x1f]", typed):
        cause = f"names the file {typed!r}: between double quotes, a backslash is not itself."
        raise UserError(f"{cause} Write the path with /.")
    whole = folder / typed.replace("\\", "/")
    if os.path.lexists(whole):
        return whole
    found = Path()
    for part in whole.parts:
        if not os.path.lexists(found / part):
            like = []
            with suppress(OSError):
                like = sorted(it.name for it in found.iterdir() if folded(it.name) == folded(part))
            if not like:
                return whole
            if len(like) > 1:
                raise UserError(f"{part!r} may be {like[0]!r} or {like[1]!r}. Rename one of them.")
            part = like[0]
        found /= part
    return found


def read_toml(path: Path, schema: type[Schema]) -> Schema:
    return parse_toml(read_toml_text(path), path, schema)


def read_toml_text(path: Path) -> str:
    return composed(read_text(path, MAX_TOML_BYTES))


def parse_toml(text: str, path: Path, schema: type[Schema]) -> Schema:
    """`path` only names the text in a refusal. As a plain `dict`, it may still hold NaN."""
    table = _parsed(text, path)
    if odd := _first_oddity(table, finite=schema is not dict):
        from pipeline.mistakes.values import Mistake

        raise mistake_at(str(Mistake(odd[1:], odd[0])), path, *odd[1:], text=text)
    version = table.get("version")
    if isinstance(version, int | float) and version > TOML_VERSION:
        cause = f"is of version {version}, and this release reads version {TOML_VERSION}."
        raise mistake_at(f"{cause} Upgrade Yellow Man.", path, "version", text=text)
    try:
        return msgspec.convert(table, schema)
    except msgspec.ValidationError as error:
        from pipeline.mistakes.values import mistakes

        first = next(mistakes(table, schema))
        raise mistake_at(str(first), path, *first.address, text=text) from error


def mistake_at(
    cause: str, path: Path | None, *address: str | int, text: str | None = None
) -> UserError:
    """A refusal at the line of a TOML file that some keys and indices lead to.

    Without its `text`, the file is read again.
    """
    from pipeline.mistakes.lines import line_of

    if path and text is None:
        with suppress(UserError):
            _parsed(stored := read_toml_text(path), path)
            text = stored
    return UserError(cause, path, line_of(text or "", address))


@contextmanager
def blaming_key(path: Path, *address: str | int, subject: str = "") -> Iterator[None]:
    """Place any refusal that names no file at a value in a TOML file."""
    try:
        yield
    except UserError as error:
        if error.path:
            raise
        raise mistake_at(f"{subject} {error.cause}".lstrip(), path, *address) from error


def _parsed(text: str, path: Path) -> dict[str, Any]:
    def refusal(cause: str, found: re.Match[str] | None) -> UserError:
        return UserError(cause, path, text.count("\n", 0, found.start()) + 1 if found else None)

    if deep := _DEEP_KEY.search(text):
        raise refusal(_TOO_DEEP, deep)
    if excess := next(islice(_INNER_KEY_PART.finditer(text), MAX_TOML_KEY_PARTS, None), None):
        cause = f"has over {MAX_TOML_KEY_PARTS:,} parts in its long dotted keys. Use [headers]."
        raise refusal(cause, excess)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        from pipeline.mistakes.syntax import syntax_error

        raise syntax_error(error, text, path) from error
    except RecursionError as error:
        raise refusal(_TOO_DEEP, re.search(r"(?:[\[{][^][{}]*+){10}", text)) from error
    except ValueError as error:  # From `int`.
        raise refusal(_TOO_LONG, re.search(r"\d[\d_]{99}", text)) from error


def _first_oddity(
    holder: dict[str, Any] | list[Any], finite: bool, depth: int = 0
) -> tuple[str, *tuple[str | int, ...]] | None:
    """What no source may hold anywhere: the cause, and then its address."""
    if depth > MAX_TOML_DEPTH:
        return (_TOO_DEEP,)
    for step, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        kind = type(value)
        if kind is int and value.bit_length() > 63:
            return _TOO_LONG, step
        if kind is float and finite and not math.isfinite(value):
            return f"is {value}, which is not an ordinary number. Give one.", step
        if kind in (dict, list) and (odd := _first_oddity(value, finite, depth + 1)):
            return odd[0], step, *odd[1:]
    return None


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)
