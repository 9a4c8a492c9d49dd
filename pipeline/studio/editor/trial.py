"""What the editor and its playtests say to each other. It is plain data, light to import."""

from typing import NamedTuple

from pipeline.levels.findings import Spot


class Compiled(NamedTuple):
    """The editor holds the last, so that an unchanged map is not compiled again."""

    fingerprint: str
    level: bytes
    """Pickled, since opening it would load the engine into the editor."""


class Order(NamedTuple):
    text: str
    known: Compiled | None
    is_for_bot: bool
    spot: Spot | None = None


class Trial(NamedTuple):
    """How the bot fared."""

    outcome: str
    """`won`, `lost` or `unfinished`."""
    seconds: float
    trail: tuple[Spot, ...]
    """From where it began to where it ended."""
