"""Turns what the player does into the controls of a game."""

import math
from typing import Any

from yellowman.bindings import SLOTS
from yellowman.settings import Settings
from yellowman.view.input import Input
from yellowman.world.controls import MAX_PITCH, Controls

_RADIANS_A_PIXEL = 0.0028
_RADIANS_A_SECOND = (3.0, 1.9)
"""Sideways and upwards, with a stick fully over."""
_BUTTONS = ("jump", "throw", "shoot", "take", "use", "drop")
_AXES = {
    "forward": ("forward", "back"),
    "right": ("right", "left"),
    "roll": ("rollRight", "rollLeft"),
    "rise": ("rise", "sink"),
}


class Player:
    def __init__(self, source: Input, settings: Settings, start: Controls, seat: int = 0) -> None:
        self._input, self._settings, self._seat = source, settings, seat
        self._yaw, self._pitch = start.yaw, start.pitch - (0.06 if source.scheme == "hero" else 0)
        self._armed: set[str] = set()
        self._held: dict[str, float] = {}
        self._forget()

    @property
    def look(self) -> Controls:
        """Where the player looks now, which may be ahead of the rules."""
        is_within = self._input.scheme == "eye" or self._settings.first_person
        return Controls(self._yaw, self._pitch, first_person=is_within)

    @property
    def is_pointing(self) -> bool:
        """The mouse is then free to click on the HUD, and neither steers nor acts."""
        return self._is_held("point")

    def face(self, look: Controls) -> None:
        self._yaw, self._pitch = look.yaw, look.pitch

    def choose(self, slot: int) -> None:
        self._slot = slot

    def update(self, mouse: tuple[float, float], seconds: float) -> None:
        """Call for each frame of play, with the pixels that the mouse moved right and down."""
        self._held = self._input.held(self._seat)
        self._steer(mouse, seconds)
        for press in self._input.presses:
            actions = self._input.actions(press, self._seat)
            if self.is_pointing and press.name == "mouse-left":
                self._armed.difference_update(actions)
                continue
            self._tapped.update(actions)
            self._armed.update(actions)
            self._cycle += ("next" in actions) - ("previous" in actions)
            self._slot = next((SLOTS.index(each) for each in actions if each in SLOTS), self._slot)

    def rest(self) -> None:
        """Call while a menu shows. The button that closes it must not also jump or throw."""
        self._forget()
        self._armed.clear()
        self._held.clear()

    def controls(self) -> Controls:
        """For one step. A tap counts even if it was over before the frame was."""
        fields: dict[str, Any] = {name: self._axis(*pair) for name, pair in _AXES.items()}
        for action in _BUTTONS:
            is_kept_down = action in self._armed and self._is_held(action)
            fields[action] = action in self._tapped or is_kept_down
        fields.update(turn=self._turn, tilt=self._tilt, slot=self._slot, cycle=self._cycle)
        self._forget()
        return self.look._replace(run=self._is_held("run"), **fields)

    def _forget(self) -> None:
        """What the next step alone is to be told."""
        self._tapped: set[str] = set()
        self._turn, self._tilt, self._slot, self._cycle = 0.0, 0.0, -1, 0

    def _steer(self, mouse: tuple[float, float], seconds: float) -> None:
        settings = self._settings
        right, up = self._axis("lookRight", "lookLeft"), self._axis("lookUp", "lookDown")
        # The square of the push, for fine aim near the middle.
        stick = min(1.0, math.hypot(right, up)) * seconds * settings.stick_sensitivity / 100
        pixel = _RADIANS_A_PIXEL * settings.mouse_sensitivity / 100
        turn = -(mouse[0] * pixel + right * stick * _RADIANS_A_SECOND[0])
        tilt = up * stick * _RADIANS_A_SECOND[1] - mouse[1] * pixel
        tilt = -tilt if settings.invert_look else tilt
        self._turn, self._tilt = self._turn + turn, self._tilt + tilt
        self._yaw += turn
        self._pitch = min(MAX_PITCH, max(-MAX_PITCH, self._pitch + tilt))

    def _is_held(self, action: str) -> bool:
        return self._held.get(action, 0.0) > 0.35

    def _axis(self, more: str, less: str) -> float:
        return self._held.get(more, 0.0) - self._held.get(less, 0.0)
