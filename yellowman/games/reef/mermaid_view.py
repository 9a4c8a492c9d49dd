"""The mermaid as she is drawn."""

import math

import numpy as np

from yellowman.animation.attitudes import attitude
from yellowman.arrays import Floats
from yellowman.games.reef.events import WOUNDS, Event
from yellowman.games.reef.rules import Reef
from yellowman.games.reef.things import SURFACE
from yellowman.view.adrift import Adrift
from yellowman.view.stage import Stage
from yellowman.view.throng import Style
from yellowman.world.queries import cast

_STYLE = Style(angry=(2.5, 0.1, 0.05), gloss=0.5, fill=0.42, rim=(0.12, 0.25, 0.28))
_GESTURES = {"cough": "cough"} | dict.fromkeys(WOUNDS, "hurt")
_GESTURES |= dict.fromkeys(("take", "pearl", "drop", "unlock", "crack", "eat", "zap"), "reach")
_IDLE_SPEED, _IDLE_AFTER = 0.5, 0.7
_UPRIGHT, _TAIL = {"swim": 0.0, "back": 0.5}, 1.7
"""How far she rears in each verb, and the water that she needs under her to do it."""
_BANK = 0.16
"""Radians that she leans into a turn of a radian a second."""
_UNDER_THE_AIM = 0.35
"""Upright, she is drawn lower by this, so that her head does not hide what she faces."""
_TREADING = SURFACE - 0.28
"""The height at which she is drawn treading the surface, with her head and shoulders out."""


class MermaidView(Adrift):
    def __init__(self, game: Reef, stage: Stage) -> None:
        super().__init__(stage, "mermaid", 1, _STYLE)
        self._game, self._idle = game, _IDLE_AFTER
        self._bank = self._sunk = 0.0
        self.animator.play("tread")

    def follow(self, events: list[Event]) -> None:
        for event in events:
            if event.kind in _GESTURES:
                self.animator.layer(_GESTURES[event.kind])
            if event.kind in WOUNDS:
                self.anger[:] = 1
            elif event.kind in ("pearl", "eat", "gulp"):
                self.flash[:] = 0.6

    def swim(self, position: Floats, axes: Floats, seconds: float) -> None:
        """As the rules have her."""
        her, easing = self._game.swimmer, 1 - math.exp(-5 * seconds)
        speed, turn = math.hypot(*her.velocity), float(her.spin[2])
        is_idle = abs(her.effort) < 0.1 and speed < _IDLE_SPEED
        self._idle = (self._idle + seconds) * is_idle
        verb = "tread" if self._idle >= _IDLE_AFTER else "back" if her.effort < -0.1 else "swim"
        if cast(self._game.level.rooms, her.room, her.position, -_TAIL * axes[2]).share[0] < 1:
            verb = "swim"
        if self._game.outcome == "lost":
            verb = "die"
        self.animator.set(speed=speed * (0.3 + 0.7 * abs(her.effort)), turn=math.degrees(turn))
        bank = -0.7 * math.tanh(_BANK * turn * speed / 1.5)
        self._bank += (bank - self._bank) * easing
        sunk = position[2] - _TREADING if her.is_surfaced else _UNDER_THE_AIM
        self._sunk += (sunk * (verb == "tread") - self._sunk) * easing
        leaning = attitude(0, 0, self._bank) @ axes
        self.act(verb, position - (0, 0, self._sunk), leaning, her.room, seconds)

    def act(self, verb: str, position: Floats, axes: Floats, room: int, seconds: float) -> None:
        self.animator.play(verb)
        self.animator.set(upright=_UPRIGHT.get(verb, 1.0))
        self.position[0], self.axes[0], self.room[0] = position, axes, room
        for fading in (self.anger, self.flash):
            fading *= math.exp(-4 * seconds)
        self._stage.set_hero(position, 0.0)
        self.draw(seconds, np.ones(1, bool))
