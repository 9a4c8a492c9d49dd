"""What BVH, ASF, AMC and TRI files share: how they are saved, their comments and their numbers."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

from pipeline.files import decode, read_blocks, read_bytes
from pipeline.formats.stand_ins import refuse_stand_in
from yellowman.errors import UserError

NUMBER = r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eEdD][-+]?+[0-9]++)?+"
"""Fortran writes D for E."""
LARGEST = 1e12

_END_MARKS = b"\0\x1a"  # C and DOS leave them after a line or a file.
_MARK_IN_WORD = re.compile(rb"[^\s\0\x1a][\0\x1a]++\S")
_SPACES = "\xa0\u2007\u2009\u202f\u3000"  # As pasted from a web page or a word processor.
_MINUS = re.compile("\u2212(?=[0-9.])")
# Microsoft's C prints NaN and infinity like 1.#QNAN, which must not pass for 1 and a comment.
_COMMENTS = {b"#": re.compile(rb"#(?!(?<=[0-9]\.#)[A-Za-z]).*"), b"/": re.compile(rb"//.*")}


def plain_blocks(path: Path) -> Iterator[tuple[int, bytes]]:
    """A long file in runs of whole lines, each after its first line's number: one run at least.

    They are UTF-8 with LF, ordinary spaces, and no byte-order mark, NUL or Ctrl-Z.
    """
    blocks = read_blocks(path)
    line, first = next(blocks, (1, b""))
    refuse_stand_in(first, path)
    yield line, _plain(first, path, line)
    for line, block in blocks:
        yield line, _plain(block, path, line)


def plain_text(path: Path, most_bytes: int) -> bytes:
    """A short file whole, in the form that `plain_blocks` gives."""
    data = read_bytes(path, most_bytes)
    refuse_stand_in(data, path)
    return _plain(data.replace(b"\r\n", b"\n").replace(b"\r", b"\n"), path, 1)


def _plain(data: bytes, path: Path, first_line: int) -> bytes:
    if not data.isascii():
        text = _MINUS.sub("-", decode(data, path, first_line))
        for space in _SPACES:
            text = text.replace(space, " ")
        data = text.encode()
    if any(mark in data for mark in _END_MARKS):
        if inside := _MARK_IN_WORD.search(data):
            cause = "holds a NUL or Ctrl-Z, so it is UTF-16, binary or damaged. Save it as UTF-8."
            raise UserError(cause, path, first_line + data.count(b"\n", 0, inside.start()))
        data = data.translate(bytes.maketrans(_END_MARKS, b"  "))
    return data


def without_comments(text: bytes) -> bytes:
    """They run from # or // to the end of the line, which stays."""
    for sign, comment in _COMMENTS.items():
        if sign in text:
            text = comment.sub(b"", text)
    return text


def to_number(word: str) -> float:
    """NaN if it is no number, or too large to be meant."""
    value = float(word.lower().replace("d", "e")) if re.fullmatch(NUMBER, word) else math.nan
    return value if abs(value) < LARGEST else math.nan


def comma_advice(written: str) -> str:
    """A sentence to add to a refusal of these numbers, if they seem to have a decimal comma."""
    is_decimal = re.search(r"(?<![\d.])\d++,\d", written)  # As 1.5,2.5 is not.
    return " Write a decimal point, not a comma." if is_decimal else ""
