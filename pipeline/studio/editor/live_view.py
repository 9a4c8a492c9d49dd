"""The map as its game draws it, beside the plan."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from pipeline.levels.findings import Spot
from pipeline.studio.editor.assets import Assets
from pipeline.studio.editor.backstage import Backstage
from pipeline.studio.editor.child import Child
from pipeline.studio.editor.messages import Built, Click, Frame, Hit, Notice, Wish
from pipeline.studio.editor.viewpoint import EYE_HEIGHT, Viewpoint, along
from pipeline.studio.editor.viewport import Viewport
from pipeline.studio.editor.widgets import button, label
from yellowman.world.cladding import CUBE

_LARGE, _ROUND_THE_START = 45.0, 22.0
"""The radius of a map that is too large to show whole at first, and how much of it is shown."""
_HELP = (
    "Drag: orbit · Right-drag: pan · Wheel: zoom",
    "Drag: look · W A S D: fly · Q E: down, up · Shift: fast",
)
_STARTING = "Starting the view…"
_NO_ROOM = "There is no room to draw yet."
_OLD = "No room can be built now. This is the last picture that could be drawn."
_STOPPED = "The view stopped, perhaps for lack of memory. It starts again at the next edit."


class LiveView(QWidget):
    moved = Signal(float, float, float, float)
    """The camera's x, y, z and yaw, in radians anticlockwise from +Y."""
    picked = Signal(float, float, float)
    """A click, as the point that it hit."""
    drawn = Signal(object)
    """Each `Frame`, as it is shown."""

    def __init__(self, backstage: Backstage, assets: Assets) -> None:
        super().__init__()
        self._backstage, self._assets, self.viewport = backstage, assets, Viewport()
        self._slice: int | None = None
        self._above, self._is_aimed, self._has_retried = Viewpoint(), False, False
        self._wish: Wish | None = None
        self._notices = {"assets": "", "level": "", "painter": _STARTING}
        self._lay_out()
        self.viewport.steered.connect(self._steer)
        self.viewport.reshaped.connect(self._ask)
        self.viewport.clicked.connect(self._click)
        backstage.built.connect(self._take)
        backstage.submitted.connect(self._write_help)
        backstage.closed.connect(self._close)
        assets.said.connect(self._hear_assets)
        assets.ended.connect(self._begin)
        self.painter: Child | None = None
        self._start_painter()
        self._say("painter", _STARTING)

    def watch(self, spot: Spot, radius: float) -> None:
        """Look at a floor point and what is within `radius` of it, from above and aside."""
        aspect = self.viewport.width() / self.viewport.height()
        self._steer(self.viewport.viewpoint.framing(spot, radius, aspect))

    def stand(self, spot: Spot, yaw: float | None = None) -> None:
        """The player's view from a floor point."""
        self._steer(self.viewport.viewpoint.standing(spot, yaw))

    def set_slice(self, index: int | None) -> None:
        """From above, cut away the cubes that are over this slice, counted from 0."""
        self._slice, view = index, self.viewport.viewpoint
        if self._is_aimed and view.distance:
            self._steer(view._replace(target=self._on_the_slice(view.target)))
        self._ask()

    def highlight(self, outlines: Sequence[Sequence[Spot]]) -> None:
        """Closed loops that mark the selection. They show through walls."""
        self.viewport.outlines = outlines
        self.viewport.update()

    def follow(self, spots: Sequence[Spot]) -> None:
        """From above, bring some points into the picture, unless their middle is in it."""
        view, aspect = self.viewport.viewpoint, self.viewport.width() / self.viewport.height()
        if spots and view.distance and self._is_aimed and not self.viewport.underMouse():
            x, y, z = ((min(each) + max(each)) / 2 for each in zip(*spots, strict=True))
            if not view.shows(middle := (x, y, z), aspect):
                framed = view.framing(middle, max(math.dist(middle, it) for it in spots), aspect)
                self._steer(framed._replace(distance=max(view.distance, framed.distance)))

    def _on_the_slice(self, spot: Spot) -> Spot:
        return spot if self._slice is None else (spot[0], spot[1], (self._slice + 1) * CUBE)

    def _lay_out(self) -> None:
        self.inside = _toggle("Inside", "See the map as the player does, or from above.")
        self.game_light = _toggle("Game's light", "The game's own light and fog, or a work light.")
        self.inside.clicked.connect(self._change_camera)
        self.game_light.toggled.connect(self._ask)
        self._help = label(_HELP[0])
        self._help.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        bar, column = QHBoxLayout(), QVBoxLayout(self)
        bar.setContentsMargins(4, 2, 4, 2)
        bar.setSpacing(6)
        bar.addWidget(self.inside)
        bar.addWidget(self.game_light)
        bar.addWidget(self._help, 1)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(bar)
        column.addWidget(self.viewport, 1)

    def _change_camera(self) -> None:
        view, built = self.viewport.viewpoint, self._backstage.latest
        if not view.distance:
            feet = along(view.target, (0, 0, -1), EYE_HEIGHT)
            self._steer(self._above._replace(target=feet, yaw=view.yaw))
        elif (frame := self.viewport.frame) and frame.footing:
            self.stand(frame.footing)
        else:
            self.stand(*((built.start, built.facing) if built else (view.target, None)))
        self.viewport.setFocus()

    def _steer(self, view: Viewpoint) -> None:
        self.viewport.viewpoint, self._is_aimed = view, True
        self._above = view if view.distance else self._above
        self.inside.setChecked(not view.distance)
        self._write_help()
        self._ask()
        self.moved.emit(*view.eye, view.yaw)

    def _ask(self) -> None:
        port, ratio = self.viewport, self.devicePixelRatioF()
        size = round(port.width() * ratio), round(port.height() * ratio)
        wish = Wish(port.viewpoint, size, not self.game_light.isChecked(), self._slice)
        if self.painter and wish != self._wish:
            self._wish = wish
            self.painter.send(wish)

    def _click(self, x: float, y: float) -> None:
        if self.painter:
            self.painter.send(Click(x, y))

    def _take(self, built: Built) -> None:
        self._say("level", "" if built.level else _NO_ROOM if not self.viewport.frame else _OLD)
        if not built.level:
            return
        if not self._is_aimed:
            middle, radius = _first_sight(built)
            self.watch(self._on_the_slice(middle), radius)
        if not self.painter and self._notices["painter"] == _STOPPED:
            self._start_painter()
        if self.painter and not self._assets.is_building:
            self.painter.send(built)

    def _start_painter(self) -> None:
        self.painter, self._wish = Child("pipeline.studio.editor.painter:paint", parent=self), None
        self.painter.heard.connect(self._hear)
        self.painter.ended.connect(self._recover)
        self._ask()

    def _begin(self) -> None:
        if self._backstage.latest:
            self._take(self._backstage.latest)

    def _hear_assets(self, words: str) -> None:
        self._say("assets", words)

    def _hear(self, message: Frame | Hit | Notice) -> None:
        if isinstance(message, Frame):
            self.viewport.frame = message
            self._has_retried &= not message.is_lit
            self._say("assets", "")
            self.drawn.emit(message)
        elif isinstance(message, Hit):
            self.picked.emit(*message.spot)
        else:
            self._say("painter", message.text)

    def _recover(self, status: int) -> None:
        self.painter = None
        if not status:  # It has said why.
            return
        self._say("painter", _STOPPED)
        if not self._has_retried and self._backstage.latest:
            self._has_retried = True
            self._take(self._backstage.latest)

    def _say(self, source: str, text: str) -> None:
        self._notices[source] = text
        texts = [each for each in self._notices.values() if each]
        self.viewport.notice = "\n".join([each for each in texts if each != _STARTING] or texts)
        self.viewport.update()
        self._write_help()

    def _write_help(self) -> None:
        frame, draft = self.viewport.frame, self._backstage.draft
        is_behind = frame and draft and frame.number < draft.number and not self._notices["level"]
        usual = _HELP[not self.viewport.viewpoint.distance]
        self._help.setText("Updating…" if is_behind and self.painter else usual)

    def _close(self) -> None:
        if self.painter:
            self.painter.close()
        self.painter = None


def _first_sight(built: Built) -> tuple[Spot, float]:
    """The whole map, or as much of a large one as can be seen with its start."""
    radius = math.dist(built.low[:2], built.high[:2]) / 2
    x, y, _ = along(built.low, along(built.high, built.low, -1), 0.5)
    middle = x, y, built.start[2]
    if radius <= _LARGE:
        return middle, 0.9 * radius + 1.5
    share = min(1.0, 0.6 * _ROUND_THE_START / (math.dist(middle, built.start) + 1e-6))
    return along(built.start, along(middle, built.start, -1), share), _ROUND_THE_START


def _toggle(text: str, help: str) -> QToolButton:
    made = button(text, help=help)
    made.setCheckable(True)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return made
