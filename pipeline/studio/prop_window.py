"""A window in which a prop turns round until it is dragged."""

from collections.abc import Callable
from dataclasses import replace

from panda3d.core import GraphicsOutput

from pipeline.studio.stage import View
from pipeline.studio.window import StudioWindow

_HELP = "Drag: orbit    Wheel: zoom    Space: turn    R: reset    Esc: quit"
_RADIANS_A_SECOND = 0.6

Show = Callable[[View, float], None]


class PropWindow(StudioWindow):
    def __init__(self, prepare: Callable[[GraphicsOutput], Show], view: View, name: str) -> None:
        super().__init__(view, skeleton=False)
        self._show, self._name = prepare(self._base.win), name
        words = self._text(_HELP)
        words.set_pos(12, 0, -22)
        words.node().set_text_color(1, 1, 1, 1)

    def _grab(self, x: float, y: float) -> None:
        self._playing = False

    def _update(self, seconds: float) -> None:
        self._view = replace(self._view, heading=self._view.heading + _RADIANS_A_SECOND * seconds)
        self._show(self._view, min(seconds, 0.1))
        self._entitle(self._name if self._playing else f"{self._name}, paused")
