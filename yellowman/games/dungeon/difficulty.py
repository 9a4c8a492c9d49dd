"""What the three difficulties change. The puzzles are the same in all."""

from typing import NamedTuple

from yellowman.settings import Difficulty

SHOTS = 4
"""To a full charge."""
RANGE = 30.0


class Tuning(NamedTuple):
    chances: int
    vanish: float
    """Seconds for which a cube is away."""
    refill: float
    """Seconds in the open for each shot's worth of charge."""
    fade: float
    """Seconds for which his scent lasts."""
    chase: float
    """A guard's speed on his trail."""
    reform: float
    """Seconds before a guard that was caught in a cube is back at its post."""


TUNING: dict[Difficulty, Tuning] = {
    "easy": Tuning(6, vanish=6.5, refill=1.0, fade=7.0, chase=2.3, reform=40.0),
    "normal": Tuning(4, vanish=5.0, refill=1.25, fade=10.0, chase=3.0, reform=25.0),
    "hard": Tuning(3, vanish=4.0, refill=1.6, fade=15.0, chase=3.8, reform=15.0),
}
