"""The editor's colours, and the marks that stand for things on the plan and in the palette."""

import math
import zlib
from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPen, QPixmap, QPolygonF
from PySide6.QtWidgets import QApplication

PAPER, WALL, DIM = QColor("#14161b"), QColor("#dfe3ec"), QColor("#8b93a3")
CHOSEN, PORTAL, DOOR = QColor("#ffd23c"), QColor("#58c4f0"), QColor("#d9a05b")
FATAL, DOUBT, GOOD = QColor("#ff5560"), QColor("#ffa23c"), QColor("#5ad87a")
CUBES = {
    "air": QColor("#c9cfdb"),
    "soft": QColor("#d69a45"),
    "hard": QColor("#3a3f4c"),
    "bars": QColor("#6f9cc8"),
    "stairs": QColor("#86c488"),
}
MARK_RADIUS = 10.0


def dress(application: QApplication) -> None:
    """Dark, so that the eye need not adapt between the plan and a game's night."""
    application.setStyle("Fusion")
    palette, role = QPalette(QColor("#343944"), QColor("#262a32")), QPalette.ColorRole
    colours = {role.Base: "#1b1e24", role.Highlight: "#3d6eb4", role.PlaceholderText: DIM}
    colours |= {role.Text: WALL, role.WindowText: WALL, role.ButtonText: WALL}
    for each, colour in colours.items():
        palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, DIM)
    application.setPalette(palette)
    application.setStyleSheet(f"QToolButton:checked {{ background: {colours[role.Highlight]} }}")


def pen(colour: QColor, width: float = 1.0, dashed: bool = False) -> QPen:
    """Its width is in pixels at any zoom."""
    made = QPen(colour, width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
    made.setCosmetic(True)
    made.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return made


def faded(colour: QColor, alpha: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * alpha))


def hue_of(name: str) -> float:
    """From 0 to 1, and the same in every run."""
    return zlib.crc32(name.encode(errors="replace")) % 360 / 360


def draw_mark(
    painter: QPainter, at: QPointF, name: str, group: str, facing: float | None = None
) -> None:
    """`at` is in pixels, and `facing` in degrees left of north."""
    is_prop = group == "Props"
    colour, radius = _colour(name, group), MARK_RADIUS * (0.55 if is_prop else 1)
    if facing is not None:
        turns = (math.radians(facing + side) for side in (0, 42, -42))
        reaches = zip(turns, (radius + 6, radius, radius), strict=True)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawPolygon([at - QPointF(math.sin(a), math.cos(a)) * far for a, far in reaches])
    stamp = _stamp(name, group, painter.device().devicePixelRatioF())
    painter.drawPixmap(at - QPointF(1, 1) * (MARK_RADIUS + 1), stamp)


def draw_chevron(painter: QPainter, tip: QPointF, along: QPointF, spread: float = 1.0) -> None:
    across = QPointF(-along.y(), along.x()) * spread
    painter.drawPolyline([tip - along + across, tip, tip - along - across])


def draw_dot(painter: QPainter, at: QPointF, name: str, group: str) -> None:
    painter.fillRect(QRectF(at.x() - 2, at.y() - 2, 4, 4), _colour(name, group))


def icon(name: str, group: str) -> QIcon:
    return QIcon(_stamp(name, group, 2.0))


@cache
def _colour(name: str, group: str) -> QColor:
    if group == "Things":
        hue = (0.45 + 0.75 * hue_of(name)) % 1  # Green is the start's.
        return GOOD if name == "start" else QColor.fromHsvF(hue, 0.5, 0.98)
    return {"Building": DOOR, "Cubes": CUBES.get(name, FATAL)}.get(group, DIM.lighter(120))


@cache
def _stamp(name: str, group: str, density: float) -> QPixmap:
    size = 2 * MARK_RADIUS + 2
    stamp = QPixmap(round(size * density), round(size * density))
    stamp.setDevicePixelRatio(density)
    stamp.fill(Qt.GlobalColor.transparent)
    box = QRectF(1, 1, size - 2, size - 2)
    with QPainter(stamp) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(DIM if group == "Cubes" else PAPER))
        painter.setBrush(_colour(name, group))
        if group == "Props":
            ways = ((5.5, 0), (0, 5.5), (-5.5, 0), (0, -5.5))
            painter.drawPolygon(QPolygonF([box.center() + QPointF(*way) for way in ways]))
            return stamp
        corner = MARK_RADIUS if group == "Things" else 3
        painter.drawRoundedRect(box, corner, corner)
        font = QFont(painter.font())
        font.setPixelSize(8)
        font.setBold(True)
        painter.setFont(font)
        letters = "" if group == "Cubes" else name[:3].capitalize()
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, letters)
    return stamp
