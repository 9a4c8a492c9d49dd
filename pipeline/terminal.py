"""Printing lines that hold users' text."""

import re
import sys

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    """With the characters that would steer a terminal written out."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def say(text: str, *, error: bool = False) -> None:
    print(plain(text), file=sys.stderr if error else sys.stdout)
