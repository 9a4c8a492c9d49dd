"""What the three difficulties change."""

from typing import NamedTuple

from yellowman.settings import Difficulty


class Tuning(NamedTuple):
    blow: float
    """The share of his health that a sentinel's blow takes."""
    wind_up: float
    """Seconds of warning before it lands."""
    toughness: float
    """The damage that fells a sentinel."""
    runners: float
    """The share of sentinels that run, and do not walk, when they are near him."""
    run_speed: float
    healing: float
    """Health a second, once he has been left alone for a while."""


TUNING: dict[Difficulty, Tuning] = {
    "easy": Tuning(0.07, 0.8, toughness=0.9, runners=0.3, run_speed=3.1, healing=0.08),
    "normal": Tuning(0.12, 0.6, toughness=1.3, runners=0.6, run_speed=3.7, healing=0.04),
    "hard": Tuning(0.2, 0.45, toughness=1.8, runners=0.8, run_speed=4.1, healing=0.02),
}
