"""Reading users' files and writing ours, so that a failure is clear and loses nothing."""

import tomllib
from pathlib import Path
from typing import TypeVar

import msgspec

from yellowman.errors import UserError
from yellowman.files import replacing

Schema = TypeVar("Schema")

TOML_VERSION = 1
MAX_FILE_BYTES = 1 << 30


class Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The base of every TOML schema: a misspelt key is an error."""


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UserError("is over the limit of 1 GiB a file. Split it.", path)
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"cannot be read: {error.strerror}.", path) from error


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def decode(data: bytes, path: Path) -> str:
    """UTF-8, with or without a byte-order mark. Line ends are left as they are."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError("is not UTF-8 text. Save it as UTF-8.", path, line) from error


def as_text(name: str) -> str:
    """A name taken from a file's own may hold bytes that are no characters. They become "?"."""
    return name.encode(errors="replace").decode()


def read_toml(path: Path, schema: type[Schema]) -> Schema:
    try:
        table = tomllib.loads(read_text(path))
        version = table.get("version")
        if isinstance(version, int) and version > TOML_VERSION:
            cause = f"is of version {version}, and this release reads version {TOML_VERSION}."
            raise UserError(f"{cause} Upgrade Yellow Man.", path)
        return msgspec.convert(table, schema)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, RecursionError) as error:
        raise UserError(str(error), path) from error


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)
