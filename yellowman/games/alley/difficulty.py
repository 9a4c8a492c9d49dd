"""What each difficulty changes."""

from typing import NamedTuple

from yellowman.settings import Difficulty


class Tuning(NamedTuple):
    wound: float
    """The share of the player's life that a bullet takes."""
    penalty: float
    """And that shooting an innocent does."""
    warning: float
    """Seconds from a gunman's raising his arm to his shot."""
    scatter: float
    """Scales how wide he shoots."""
    at_once: int
    """How many may aim at the same time."""
    toughness: float
    """The damage that kills him."""


TUNING: dict[Difficulty, Tuning] = {
    "easy": Tuning(wound=0.07, penalty=0.2, warning=1.4, scatter=1.3, at_once=1, toughness=0.6),
    "normal": Tuning(wound=0.1, penalty=0.25, warning=1.0, scatter=1, at_once=2, toughness=1),
    "hard": Tuning(wound=0.15, penalty=0.34, warning=0.75, scatter=0.8, at_once=3, toughness=1.2),
}
