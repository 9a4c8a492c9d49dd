"""Draws one cube of a slice, and what stands in it."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter

from pipeline.editing.slices import Slices, quarter_turns
from pipeline.editing.tables import Table, as_number
from pipeline.levels.findings import Cell
from pipeline.studio.editor import inks


def draw_cube(painter: QPainter, slices: Slices, cell: Cell, box: QRectF) -> None:
    """Air shows what is under it: a drop is dark, and a soft floor is tinged."""
    meaning = slices.meaning(cell)
    cube, (level, row, column) = str(meaning.get("cube", "air")), cell
    colour = inks.CUBES.get(cube, inks.FATAL) if meaning else inks.FATAL
    under = slices.meaning((level - 1, row, column))
    floor = str(under.get("cube", "air")) if cube == "air" else "hard"
    painter.fillRect(box, QColor("#79839a") if floor in ("air", "stairs") else colour)
    if floor in ("soft", "bars"):
        painter.fillRect(box, inks.faded(inks.CUBES[floor], 0.3))
    if cube == "bars":
        painter.fillRect(box, QBrush(inks.PAPER, Qt.BrushStyle.VerPattern))
    if box.width() < 8:
        return
    painter.setPen(inks.pen(inks.faded(inks.PAPER, 0.3)))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box)
    if texture := str(meaning.get("texture", "")):
        inset = box.width() * 0.18
        patch = box.adjusted(inset, inset, -inset, -inset)
        painter.fillRect(patch, QColor.fromHsvF(inks.hue_of(texture), 0.6, 0.8, 0.45))
        painter.setPen(inks.WALL)
        letters = int(patch.width() // 7) if patch.width() > 18 else 0
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, texture[:letters])
    elif floor == "stairs":
        painter.setOpacity(0.35)
        draw_content(painter, slices, under, box)
        painter.setOpacity(1)


def draw_content(painter: QPainter, slices: Slices, meaning: Table, box: QRectF) -> None:
    entry, at = slices.catalogue.entry_of(meaning), box.center()
    if entry.name == "stairs":
        turn = quarter_turns(meaning) * math.pi / 2
        along = QPointF(-math.sin(turn), -math.cos(turn)) * box.width() / 5
        painter.setPen(inks.pen(inks.PAPER, 2))
        for point in (at - along * 0.5, at + along * 0.5, at + along * 1.5):
            inks.draw_chevron(painter, point, along, 1.3)
    elif box.width() < 14:
        inks.draw_dot(painter, at, entry.name, "Things")
    else:
        facing = as_number(meaning.get("facing")) if entry.has_facing else None
        inks.draw_mark(painter, at, entry.name, "Things", facing)
