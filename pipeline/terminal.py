"""Printing lines that hold users' text."""

import re
import sys

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def plain(text: str) -> str:
    """With what would steer a terminal, or is no character at all, written as an escape."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def say(text: str, *, error: bool = False) -> None:
    print(plain(text), file=sys.stderr if error else sys.stdout, flush=True)
