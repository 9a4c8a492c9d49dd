"""What both kinds of plan do alike: panning, zooming, drags, and what is drawn over any map."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import ClassVar

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QPolygonF,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QHBoxLayout, QWidget

from pipeline.editing.catalogue import Entry
from pipeline.editing.tables import Table
from pipeline.levels.findings import Point, Problem, Spot
from pipeline.studio.editor import inks
from pipeline.studio.editor.desk import Desk, Tool
from pipeline.studio.editor.subjects import Subject, brush_subject, map_subject

SELECT = Tool(
    "Select",
    "V",
    "Click to select, and drag to move. Shift adds. The wheel zooms, and the right button pans.",
)
GRAB = 9.0
"""Pixels within which the pointer catches a corner, an edge or a mark."""
_DRAG, _LONGEST_STEP = 5, 4.0
_SCALES = 0.4, 400.0
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0)}
_ARROWS |= {Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


class Canvas(QWidget):
    """Points are in the level's metres, and `QPointF`s in pixels."""

    tools: ClassVar[tuple[Tool, ...]]
    pointed = Signal(str)
    """What is under the pointer."""
    watched = Signal(object, float)
    """A `Spot` and a radius for the 3D view to look at."""
    sliced = Signal(object)

    def __init__(self, desk: Desk) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.desk = desk
        self.bar = QWidget()
        """The controls that go over it."""
        self.controls = QHBoxLayout(self.bar)
        self.controls.setContentsMargins(6, 3, 6, 3)
        self.pointer: Point | None = None
        self.keys = Qt.KeyboardModifier.NoModifier
        self.pressed: Point | None = None
        """Where the left button went down, while it is held."""
        self.is_dragging = False
        self.centre, self.scale = (0.0, 0.0), 20.0
        """`scale` is in pixels a metre."""
        self._camera: tuple[float, float, float] | None = None
        self._panned_from: QPointF | None = None
        self._picture: QPixmap | None = None
        self._is_framed = False
        desk.changed.connect(self.follow_map)
        desk.learnt.connect(self.redraw)
        desk.chose.connect(self.follow_choice)

    # What each kind of plan supplies.

    def follow_map(self) -> None:
        raise NotImplementedError

    def extent(self, is_chosen: bool) -> list[Point]:
        """Points that span the selection, or the whole map."""
        raise NotImplementedError

    def draw_map(self, painter: QPainter) -> None:
        """It is kept until `redraw`."""
        raise NotImplementedError

    def draw_work(self, painter: QPainter) -> None:
        """The selection, and what the pointer is doing."""
        raise NotImplementedError

    def press(self, at: Point) -> None:
        raise NotImplementedError

    def drag(self, at: Point) -> None:
        raise NotImplementedError

    def release(self, at: Point) -> None:
        raise NotImplementedError

    def double_click(self, at: Point) -> None:
        self.press(at)

    def abandon(self) -> bool:
        """Drop what the pointer has begun. Returns whether it had begun anything."""
        raise NotImplementedError

    def describe(self, at: Point) -> str:
        raise NotImplementedError

    def spot(self, at: Point) -> Spot | None:
        """The floor under a point, if someone could stand there."""
        raise NotImplementedError

    def census(self) -> Counter[str]:
        """How many there are of each kind of thing."""
        raise NotImplementedError

    def loops(self) -> list[list[Spot]]:
        """The selection, for the 3D view."""
        raise NotImplementedError

    def chosen_subject(self) -> Subject:
        raise NotImplementedError

    def place_of(self, problem: Problem) -> Point | None:
        """None if it has none in sight."""
        raise NotImplementedError

    def go_to(self, problem: Problem) -> None:
        raise NotImplementedError

    def pick(self, x: float, y: float, z: float) -> None:
        """Select what was clicked in the 3D view."""
        raise NotImplementedError

    def delete(self) -> None:
        raise NotImplementedError

    def copy(self) -> str:
        """The selection, as text for the clipboard."""
        raise NotImplementedError

    def paste(self, text: str, at: Point) -> None:
        raise NotImplementedError

    def turn(self, way: int) -> None:
        """The selection, or what is about to be placed. 1 is to the left."""
        raise NotImplementedError

    def nudge(self, x: int, y: int) -> None:
        raise NotImplementedError

    def climb(self, by: int) -> None:
        """Go up or down a slice or a storey."""
        raise NotImplementedError

    # What they share.

    @property
    def brush(self) -> Table:
        tool = self.desk.tool
        return self.desk.brushes.get(tool, {}) if isinstance(tool, Entry) else {}

    @property
    def is_adding(self) -> bool:
        return bool(self.keys & Qt.KeyboardModifier.ShiftModifier)

    def subject(self) -> Subject:
        desk = self.desk
        if desk.chosen:
            return self.chosen_subject()
        if isinstance(desk.tool, Entry):
            return brush_subject(desk, desk.tool, self.centre)
        return map_subject(desk)

    def pixel(self, at: Sequence[float]) -> QPointF:
        x, y = (at[0] - self.centre[0]) * self.scale, (at[1] - self.centre[1]) * self.scale
        return QPointF(self.width() / 2 + x, self.height() / 2 - y)

    def point(self, pixel: QPointF) -> Point:
        x, y = pixel.x() - self.width() / 2, self.height() / 2 - pixel.y()
        return self.centre[0] + x / self.scale, self.centre[1] + y / self.scale

    def polygon(self, points: Iterable[Sequence[float]]) -> QPolygonF:
        return QPolygonF([self.pixel(at) for at in points])

    def sight(self) -> tuple[float, float, float, float]:
        """The west, south, east and north of what is shown."""
        return *self.point(QPointF(0, self.height())), *self.point(QPointF(self.width(), 0))

    def frame(self, is_chosen: bool = False) -> None:
        """Show the selection, or else all, with space round it to build in."""
        points = (is_chosen and self.extent(True)) or self.extent(False) or [(0.0, 0.0)]
        xs, ys = zip(*points, strict=True)
        wide, long = max(xs) - min(xs), max(ys) - min(ys)
        margin = 6 if self.desk.catalogue.is_grid else max(16, 0.05 * max(wide, long))
        self.centre = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
        self._zoom_to(min(self.width() / (wide + margin), self.height() / (long + margin)))

    def reveal(self, at: Point) -> None:
        self.centre = at
        self._zoom_to(max(self.scale, 12))

    def redraw(self) -> None:
        self._picture = None
        self.update()

    def follow_choice(self) -> None:
        is_selecting = self.desk.tool == SELECT
        self.setCursor(Qt.CursorShape.ArrowCursor if is_selecting else Qt.CursorShape.CrossCursor)
        self.pointed.emit(self.describe(self.pointer) if self.pointer else "")
        self.update()

    def show_camera(self, x: float, y: float, z: float, yaw: float) -> None:
        self._camera = x, y, yaw
        self.update()

    def let_go(self) -> None:
        """Drop a drag whose end a dialogue would swallow."""
        if self.pressed:
            self.pressed, self.is_dragging = None, False
            self.abandon()

    def escape(self) -> None:
        self.pressed, self.is_dragging = None, False
        if not self.abandon():
            self.desk.choose([]) if self.desk.tool == SELECT else self.desk.take(SELECT)
        self.redraw()

    def write(self, painter: QPainter, at: QPointF, text: str, colour: QColor = inks.WALL) -> None:
        """Centred, on a dark patch."""
        box = QRectF(painter.fontMetrics().boundingRect(text)).adjusted(-4, -1, 4, 1)
        box.moveCenter(at)
        painter.fillRect(box, inks.faded(inks.PAPER, 0.75))
        painter.setPen(colour)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def draw_trail(self, painter: QPainter, trail: Iterable[Spot]) -> None:
        """It breaks where the bot began again."""
        steps = (step for step in pairwise(trail) if math.dist(*step) < _LONGEST_STEP)
        painter.setPen(inks.pen(inks.GOOD.darker(120), 2))
        painter.drawLines([QLineF(*map(self.pixel, step)) for step in steps])

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture is None:
            self._picture = QPixmap(self.size() * self.devicePixelRatioF())
            self._picture.setDevicePixelRatio(self.devicePixelRatioF())
            self._picture.fill(inks.PAPER)
            with self._painter(self._picture) as painter:
                self.draw_map(painter)
                self._draw_problems(painter)
        with self._painter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            self._draw_camera(painter)
            self.draw_work(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw() if self._is_framed else self.frame()

    def wheelEvent(self, event: QWheelEvent) -> None:
        before, self._is_framed = self.point(event.position()), True
        self._zoom_to(self.scale * 1.2 ** (event.angleDelta().y() / 120))
        self._shift_view(before, self.point(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._track(event)
        self._is_framed = True
        if event.button() != Qt.MouseButton.LeftButton:
            self._panned_from = event.position()
        elif self.pointer:
            self.pressed, self.is_dragging = self.pointer, False
            is_second = event.type() == QEvent.Type.MouseButtonDblClick
            (self.double_click if is_second else self.press)(self.pointer)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._panned_from is not None:
            self._shift_view(self.point(self._panned_from), self.point(event.position()))
            self._panned_from = event.position()
        self._track(event)
        if self.pressed and self.pointer:
            self.is_dragging |= math.dist(self.pressed, self.pointer) * self.scale > _DRAG
            if self.is_dragging:
                self.drag(self.pointer)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            self._panned_from = None
        elif self.pressed:
            self.mouseMoveEvent(event)
            self.release(self.point(event.position()))
            self.pressed, self.is_dragging = None, False
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.pressed and (arrow := _ARROWS.get(Qt.Key(event.key()))):
            self.nudge(*arrow)
        else:
            super().keyPressEvent(event)

    def _track(self, event: QMouseEvent) -> None:
        self.pointer, self.keys = self.point(event.position()), event.modifiers()
        self.pointed.emit(self.describe(self.pointer))
        self.update()

    def _zoom_to(self, scale: float) -> None:
        self.scale = min(_SCALES[1], max(_SCALES[0], scale))
        self.redraw()

    def _shift_view(self, held: Point, now: Point) -> None:
        self.centre = self.centre[0] + held[0] - now[0], self.centre[1] + held[1] - now[1]
        self.redraw()

    def _painter(self, device: QPixmap | QWidget) -> QPainter:
        painter, font = QPainter(device), self.font()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        font.setPixelSize(11)
        painter.setFont(font)
        return painter

    def _draw_problems(self, painter: QPainter) -> None:
        for number, problem in enumerate(self.desk.findings.problems, 1):
            if not (at := self.place_of(problem)):
                continue
            colour, foot = inks.FATAL if problem.is_fatal else inks.DOUBT, self.pixel(at)
            painter.setPen(inks.pen(colour, 4 if len(problem.area) == 2 else 2))
            painter.setBrush(inks.faded(colour, 0.35))
            painter.drawPolygon(self.polygon(problem.area))
            painter.drawEllipse(foot, 13, 13)
            painter.setBrush(colour)
            head = QRectF(foot + QPointF(7, -23), foot + QPointF(23, -7))
            painter.drawEllipse(head)
            painter.setPen(inks.PAPER)
            painter.drawText(head, Qt.AlignmentFlag.AlignCenter, str(number))

    def _draw_camera(self, painter: QPainter) -> None:
        if self._camera:
            eye, yaw = self.pixel(self._camera), self._camera[2]
            ways = (QPointF(math.sin(yaw + side), math.cos(yaw + side)) for side in (-0.6, 0.6))
            painter.setPen(inks.pen(inks.faded(inks.WALL, 0.6)))
            painter.setBrush(inks.faded(inks.WALL, 0.15))
            painter.drawPolygon([eye, *(eye - way * 26 for way in ways)])
