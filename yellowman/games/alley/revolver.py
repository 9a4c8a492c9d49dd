"""The player's gun: six rounds, which he replaces one by one whenever he stops firing."""

from yellowman.world.controls import STEP

ROUNDS = 6
_BETWEEN_SHOTS, _A_ROUND, _LULL = 0.36, 0.26, 1.8
"""Seconds. After the lull he starts to reload, and a shot interrupts that unless it was empty."""


class Revolver:
    def __init__(self) -> None:
        self.rounds, self.is_loading = ROUNDS, False
        self._ran_dry, self._since = False, _BETWEEN_SHOTS

    @property
    def readiness(self) -> float:
        """It can fire at 1."""
        return self.rounds / ROUNDS if self._ran_dry else min(1.0, self._since / _BETWEEN_SHOTS)

    def step(self, trigger: bool) -> str | None:
        """Says "shot", or "load" as a round goes in."""
        self._since += STEP
        if trigger and self.readiness == 1:
            self.rounds, self.is_loading, self._since = self.rounds - 1, False, 0.0
            self._ran_dry = not self.rounds
            return "shot"
        wait = _BETWEEN_SHOTS if self.is_loading or self._ran_dry else _LULL
        if self.rounds == ROUNDS or self._since < wait + _A_ROUND * self.is_loading:
            return None
        was_loading, self._since = self.is_loading, _BETWEEN_SHOTS
        self.rounds += was_loading
        self.is_loading = self.rounds < ROUNDS
        self._ran_dry &= self.is_loading
        return "load" if was_loading else None
