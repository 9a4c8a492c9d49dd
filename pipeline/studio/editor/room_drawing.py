"""Draws a map of rooms from above."""

import math
from collections.abc import Iterable

import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from pipeline.editing.catalogue import Entry
from pipeline.editing.floorplan import NEAR, Floorplan, Mark, Plot
from pipeline.editing.forms import places
from pipeline.editing.outlines import between, edges
from pipeline.editing.tables import as_number
from pipeline.levels.findings import Footprint, Point
from pipeline.studio.editor import inks
from pipeline.studio.editor.canvas import SELECT, Canvas
from pipeline.studio.editor.room_gestures import Grip

MOST_CHOSEN, _FEW = 500, 10
_MARKS_FROM, _NAMES_FROM = 7.0, 34.0
"""Pixels a metre. Further out, things are dots, and have no names."""
_MOST_MARKS, _MOST_DOTS = 1500, 5000


def draw_rooms(painter: QPainter, canvas: Canvas, plan: Floorplan, step: float) -> None:
    shown = plan.within(shapely.box(*canvas.sight()))
    plots = [plan.plots[index] for index in shown]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(plots) < _MOST_MARKS)
    lowest, highest = (end((plot.low for plot in plots), default=0) for end in (min, max))
    painter.setPen(inks.pen(inks.WALL, 2 if canvas.scale > 4 and len(plots) < _MOST_MARKS else 1))
    for plot in plots:
        share = (plot.low - lowest) / max(3, highest - lowest)
        hue = inks.hue_of(str(plot.table.get("ground", "sand")))
        painter.setBrush(QColor.fromHsvF(hue, 0.3, 0.3 + 0.2 * share))
        painter.drawPolygon(canvas.polygon(plot.corners))
    _draw_grid(painter, canvas, step or 1.0)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(plots) < _MOST_MARKS)
    if plan.data is canvas.desk.data:
        _draw_findings(painter, canvas, {plot.name for plot in plots})
    if len(plots) < _MOST_MARKS:
        for plot in plots:
            _draw_slope(painter, canvas, plot)
        _draw_names(painter, canvas, plots)
    canvas.draw_trail(painter, canvas.desk.trail)
    marks = list(plan.marks(shown))
    for mark in marks[:_MOST_DOTS]:
        entry = plan.entry_of(mark)
        if canvas.scale >= _MARKS_FROM and len(marks) < _MOST_MARKS:
            draw_thing(painter, canvas, mark, entry)
        else:
            inks.draw_dot(painter, canvas.pixel(mark.at), entry.name, entry.group)


def draw_thing(painter: QPainter, canvas: Canvas, mark: Mark, entry: Entry) -> None:
    at, fields = canvas.pixel(mark.at), {field.name: field for field in entry.fields}

    def number(name: str) -> float:
        return as_number(mark.table.get(name, fields[name].default))

    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(inks.pen(inks.faded(inks.WALL, 0.3), dashed=True))
    for name in fields.keys() & {"radius", "range"}:
        painter.drawEllipse(at, number(name) * canvas.scale, number(name) * canvas.scale)
    if len(route := [point for _, point in places(entry.fields, mark.table)]) > 1:
        painter.drawPolygon(canvas.polygon(route))
    facing = number("facing") if "facing" in fields and not entry.is_on_wall else None
    for copy in mark.copies[:_MOST_MARKS]:
        inks.draw_mark(painter, canvas.pixel(copy), entry.name, entry.group, facing)
    if canvas.scale >= _NAMES_FROM:
        canvas.write(painter, at + QPointF(0, 20), str(mark.table.get("name", entry.name))[:30])


def draw_chosen(painter: QPainter, canvas: Canvas, grip: Grip) -> None:
    for address in grip.chosen[:MOST_CHOSEN]:
        painter.setPen(inks.pen(inks.CHOSEN, 2))
        painter.setBrush(inks.faded(inks.CHOSEN, 0.07))
        if mark := grip.plan.mark(address):
            painter.drawEllipse(canvas.pixel(mark.at), 17, 17)
        elif address[0] == "room" and (plot := grip.plan.plots.get(int(address[1]))):
            painter.drawPolygon(canvas.polygon(plot.corners))
            if len(grip.chosen) == 1 and plot.corners:
                for number, corner in enumerate(plot.corners):
                    painter.setBrush(inks.CHOSEN if address[3:] == (number,) else inks.PAPER)
                    painter.drawRect(QRectF(-4, -4, 8, 8).translated(canvas.pixel(corner)))
                if grip.plan.data is not canvas.desk.data:
                    draw_lengths(painter, canvas, plot.corners)
    if 0 < len(grip.rooms) < _FEW and grip.plan.data is canvas.desk.data:
        # The outlines of the selection would hide its openings.
        names = {grip.plan.plots[index].name for index in grip.rooms}
        for index in grip.rooms:
            near = grip.plan.within(grip.plan.plots[index].polygon.envelope, NEAR)
            names |= {grip.plan.plots[each].name for each in near}
        portals = canvas.desk.findings.portals
        _draw_portals(painter, canvas, [each.outline for each in portals if each.room in names])
    for address, point in grip.handles() if canvas.desk.tool == SELECT else ():
        if address[-1] != "facing":
            name = [step for step in address if isinstance(step, str) and step != "at"][-1]
            canvas.write(painter, canvas.pixel(point) + QPointF(0, 14), name, inks.CHOSEN)
        painter.setPen(inks.pen(inks.CHOSEN))
        painter.setBrush(inks.CHOSEN if address[-1] == "facing" else inks.PAPER)
        painter.drawEllipse(canvas.pixel(point), 4, 4)


def draw_lengths(painter: QPainter, canvas: Canvas, outline: list[Point]) -> None:
    for wall in edges(outline):
        if (length := math.dist(*wall)) * canvas.scale > 50:
            canvas.write(painter, canvas.pixel(between(*wall, 0.5)), f"{round(length, 2):g} m")


def _draw_grid(painter: QPainter, canvas: Canvas, step: float) -> None:
    west, south, east, north = canvas.sight()
    while step * canvas.scale < 9:
        step *= 5 if step >= 1 else 2
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for every, alpha in ((step, 0.1), (5 * max(step, 1), 0.2)):
        xs = [every * n for n in range(math.ceil(west / every), math.ceil(east / every))]
        ys = [every * n for n in range(math.ceil(south / every), math.ceil(north / every))]
        lines = [((x, south), (x, north)) for x in xs] + [((west, y), (east, y)) for y in ys]
        painter.setPen(inks.pen(inks.faded(inks.DIM, alpha * 1.5)))
        painter.drawLines([QLineF(*map(canvas.pixel, line)) for line in lines])
    painter.setPen(inks.DIM)
    for x in xs:
        painter.drawText(canvas.pixel((x, south)) + QPointF(3, -4), f"{x:g}")
    for y in ys:
        painter.drawText(canvas.pixel((west, y)) + QPointF(3, -3), f"{y:g}")


def _draw_findings(painter: QPainter, canvas: Canvas, names: set[str]) -> None:
    findings = canvas.desk.findings

    def draw(footprints: Iterable[Footprint]) -> None:
        for each in footprints:
            if each.room in names:
                painter.drawPolygon(canvas.polygon(each.outline))

    painter.setPen(inks.pen(inks.DOOR))
    painter.setBrush(inks.faded(inks.DOOR, 0.55))
    draw(findings.passages)
    if len(names) < _MOST_MARKS:
        painter.setPen(inks.pen(inks.faded(inks.DIM, 0.6)))
        painter.setBrush(inks.faded(inks.PAPER, 0.45))
        draw(findings.solids)
        _draw_portals(painter, canvas, [it.outline for it in findings.portals if it.room in names])


def _draw_portals(painter: QPainter, canvas: Canvas, lines: list[tuple[Point, ...]]) -> None:
    for style in (inks.pen(QColor("#3b4048"), 3), inks.pen(inks.PORTAL, 1.5, dashed=True)):
        painter.setPen(style)
        painter.drawLines([QLineF(*map(canvas.pixel, line)) for line in lines])


def _draw_slope(painter: QPainter, canvas: Canvas, plot: Plot) -> None:
    """Chevrons point uphill."""
    if (ramp := plot.ramp) and ramp[1] != ramp[3] and canvas.scale >= _MARKS_FROM / 2:
        way = QLineF(canvas.pixel(ramp[0]), canvas.pixel(ramp[2])).unitVector()
        along = QPointF(way.dx(), way.dy()) * math.copysign(6, ramp[3] - ramp[1])
        painter.setPen(inks.pen(inks.faded(inks.WALL, 0.45), 1.5))
        for number in (-3, -2, 3, 4):
            inks.draw_chevron(painter, canvas.pixel(plot.centre) + along * number, along)


def _draw_names(painter: QPainter, canvas: Canvas, plots: list[Plot]) -> None:
    """Only where there is space. The highest room's comes first."""
    taken: list[QRectF] = []
    painter.setPen(inks.faded(inks.WALL, 0.7))
    for plot in reversed(plots):
        words = plot.name + (f"\n{round(plot.low, 2):+g} m" if plot.low and not plot.ramp else "")
        box = painter.boundingRect(QRectF(), Qt.AlignmentFlag.AlignCenter, words)
        box.adjust(-3, 0, 3, 0)
        box.moveCenter(canvas.pixel(plot.centre))
        west, south, east, north = (canvas.scale * each for each in plot.polygon.bounds)
        has_space = east - west > box.width() and north - south > 20
        if has_space and not any(map(box.intersects, taken)):
            taken.append(box)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, words)
