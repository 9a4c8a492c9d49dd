"""Turns what the player does into the controls of a game."""

import math

from yellowman.settings import Settings
from yellowman.view.input import Input
from yellowman.world.controls import MAX_PITCH, Controls

_RADIANS_A_PIXEL = 0.0028
_RADIANS_A_SECOND = (3.0, 1.9)
"""Sideways and upwards, with a stick fully over."""
_BUTTONS = ("jump", "throw", "shoot")


class Player:
    def __init__(self, source: Input, settings: Settings, start: Controls) -> None:
        self._input, self._settings = source, settings
        self._yaw, self._pitch = start.yaw, start.pitch - (0.06 if source.scheme == "hero" else 0)
        self._tapped: set[str] = set()
        self._armed: set[str] = set()

    @property
    def look(self) -> Controls:
        """Where the player looks now, which may be ahead of the rules."""
        is_within = self._input.scheme == "eye" or self._settings.first_person
        return Controls(self._yaw, self._pitch, first_person=is_within)

    def face(self, look: Controls) -> None:
        self._yaw, self._pitch = look.yaw, look.pitch

    def update(self, mouse: tuple[float, float], seconds: float) -> None:
        """Call for each frame of play, with the pixels that the mouse moved right and down."""
        settings = self._settings
        right, up = self._axis("lookRight", "lookLeft"), self._axis("lookUp", "lookDown")
        # The square of the push, for fine aim near the middle.
        stick = min(1.0, math.hypot(right, up)) * seconds * settings.stick_sensitivity / 100
        pixel = _RADIANS_A_PIXEL * settings.mouse_sensitivity / 100
        self._yaw -= mouse[0] * pixel + right * stick * _RADIANS_A_SECOND[0]
        rise = up * stick * _RADIANS_A_SECOND[1] - mouse[1] * pixel
        self._pitch += -rise if settings.invert_look else rise
        self._pitch = min(MAX_PITCH, max(-MAX_PITCH, self._pitch))
        for press in self._input.presses:
            self._tapped.update(self._input.actions(press))
        self._armed |= self._tapped

    def rest(self) -> None:
        """Call while a menu shows. The button that closes it must not also jump or throw."""
        self._tapped.clear()
        self._armed.clear()

    def controls(self) -> Controls:
        """For one step. A tap counts even if it was over before the frame was."""
        jump, throw, shoot = (
            action in self._tapped or (action in self._armed and self._is_held(action))
            for action in _BUTTONS
        )
        self._tapped.clear()
        return self.look._replace(
            forward=self._axis("forward", "back"),
            right=self._axis("right", "left"),
            run=self._is_held("run"),
            jump=jump,
            throw=throw,
            shoot=shoot,
        )

    def _is_held(self, action: str) -> bool:
        return self._input.strength(action) > 0.35

    def _axis(self, more: str, less: str) -> float:
        return self._input.strength(more) - self._input.strength(less)
