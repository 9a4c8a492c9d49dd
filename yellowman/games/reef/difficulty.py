"""What each difficulty changes."""

from typing import NamedTuple

from yellowman.settings import Difficulty


class Tuning(NamedTuple):
    breath: float
    """Seconds that full lungs last."""
    harm: float
    """Scales every wound."""
    pace: float
    """Scales how fast hunters chase."""
    freeze: float
    """Seconds for which the wand holds them."""
    patience: float
    """Seconds of getting nowhere before the way is shown."""


TUNING: dict[Difficulty, Tuning] = {
    "easy": Tuning(breath=70, harm=0.55, pace=0.8, freeze=16, patience=0),
    "normal": Tuning(breath=45, harm=1, pace=1, freeze=11, patience=25),
    "hard": Tuning(breath=32, harm=1.5, pace=1.15, freeze=7, patience=60),
}
