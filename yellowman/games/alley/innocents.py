"""An innocent: strolls in his or her own mood, runs from gunfire, or puts both hands up."""

import math

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import direction, yaw_of
from yellowman.games.alley.cast import MODEL_HEIGHT
from yellowman.games.alley.events import CRIES, LADIES_CRIES
from yellowman.games.alley.person import ALL_ROUND, Person
from yellowman.games.alley.street import Street
from yellowman.games.alley.things import Innocent
from yellowman.world.things import Placed

_EARSHOT, _TOO_CLOSE_TO_RUN = 24.0, 6.0
_COVERED_WITHIN, _COVERED_BY = 11.0, 0.8
"""Hands go up for a gun that is this near, and points within so many metres of the chest."""
_FRIGHT_SECONDS, _HANDS_UP_SECONDS = 5.0, 2.0
_RUN, _DASH = 3.3, 2.5
_TIMID = 0.3
"""The share of them who freeze at gunfire, at any distance."""
_WAYS_OUT = direction(ALL_ROUND)


class InnocentMind(Person):
    def __init__(self, street: Street, who: int, placed: Placed[Innocent]) -> None:
        super().__init__(street, who, placed)
        self._thing, self._is_timid = placed.thing, street.random.random() < _TIMID
        street.cast.set(who, mood=placed.thing.mood)

    def hear(self, distance: float) -> None:
        if self.is_dead or distance > _EARSHOT:
            return
        if self.state == "fleeing":
            self.timer = _FRIGHT_SECONDS
        elif self._is_timid or distance < _TOO_CLOSE_TO_RUN or self.state == "surrendering":
            self.enter("surrendering", "surrender", _FRIGHT_SECONDS)
        else:
            self.enter("fleeing", "flee", _FRIGHT_SECONDS)

    def struck(self, joint: str, way: Floats) -> None:
        self.tell("wrong", self.head)
        self._die(way, LADIES_CRIES if self._thing.figure == "lady" else CRIES)

    def _decide(self) -> None:
        way = self.street.eye - self.head
        if self.state != "fleeing" and self._is_covered(-way):
            self.enter("surrendering", "surrender", max(self.timer, _HANDS_UP_SECONDS))
        if self.state == "calm":
            self._stroll((1.15 + 0.25 * self._thing.mood) * self.height / MODEL_HEIGHT)
        elif self.timer <= 0:
            self.enter("calm", "idle", 0.5)
        elif self.state == "surrendering":
            self.look = yaw_of(way)
        else:
            self._flee(-way / (math.hypot(way[0], way[1]) + 1e-9))

    def _is_covered(self, way: Floats) -> bool:
        ahead = float(way @ self.street.gaze)
        is_aimed_at = 0 < ahead < _COVERED_WITHIN and way @ way - ahead**2 < _COVERED_BY**2
        return bool(is_aimed_at) and self.street.is_in_sight(self.head)

    def _flee(self, away: Floats) -> None:
        """By the clear way that best leads from the player, without doubling back."""
        merit = _WAYS_OUT @ (away + 0.8 * direction(self.look))
        is_clear = self.street.is_walkable(self.who, _DASH * _WAYS_OUT) & (_WAYS_OUT @ away > -0.3)
        if is_clear.any():
            self._go(_WAYS_OUT[np.where(is_clear, merit, -np.inf).argmax()], _RUN, "flee")
        else:
            self.enter("surrendering", "surrender", self.timer)
