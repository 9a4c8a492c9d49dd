"""The plan of a map of cubes, a slice at a time."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby, product
from typing import get_args

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMenu, QToolButton

from pipeline.editing import copying
from pipeline.editing.catalogue import Entry
from pipeline.editing.outlines import between
from pipeline.editing.slices import AIR, Side, Slices, turned_meaning
from pipeline.editing.tables import Table
from pipeline.levels.findings import Cell, Point, Problem, Spot
from pipeline.studio.editor import inks
from pipeline.studio.editor.canvas import SELECT, Canvas
from pipeline.studio.editor.desk import Desk
from pipeline.studio.editor.grid_drawing import draw_content, draw_cube
from pipeline.studio.editor.subjects import Subject, cube_subject
from pipeline.studio.editor.widgets import button, label
from yellowman.errors import UserError
from yellowman.world.cladding import CUBE

_MOST_LOOPS = 200


class GridPlan(Canvas):
    tools = (SELECT,)

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.slices = self._shown = Slices(desk.data, desk.catalogue)
        self.level = next((level for level, _, _ in self.slices.holding("start")), 0)
        self._stroke: dict[Cell, None] = {}
        self._last: Point = (0.0, 0.0)
        self._is_moving = False
        self._title = label()
        self.controls.addWidget(button("▼", lambda: self.climb(-1), "The slice below (Page Down)"))
        self.controls.addWidget(button("▲", lambda: self.climb(1), "The slice above (Page Up)"))
        self.controls.addWidget(self._title)
        self.controls.addStretch()
        self._menu("Slices", "Add or remove a slice", self._slice_actions())
        self._menu("Size", "Add or remove rows and columns", self._size_actions())
        self.follow_map()

    def follow_map(self) -> None:
        self.slices = self._shown = Slices(self.desk.data, self.desk.catalogue)
        self.desk.chosen = [cell for cell in self.desk.chosen if cell in self.slices]
        self._show_slice(self.level)

    def climb(self, by: int) -> None:
        if self.level + by == len(self.slices.symbols):
            self.desk.said.emit("This is the top slice. The Slices button adds another.")
        self._show_slice(self.level + by)
        self.desk.choose([])

    def extent(self, is_chosen: bool) -> list[Point]:
        corners = [(0, 0, 0), (0, self.slices.rows - 1, self.slices.columns - 1)]
        return [
            self.slices.floor_of(cell)[:2] for cell in (self.desk.chosen if is_chosen else corners)
        ]

    def press(self, at: Point) -> None:
        cell, self._last, self._stroke = self._cell(at), at, {}
        if isinstance(self.desk.tool, Entry):
            return self.drag(at)
        stands = "cube" not in self.slices.meaning(cell)
        self._is_moving = not self.is_adding and (stands or cell in self.desk.chosen)
        if self._is_moving and cell not in self.desk.chosen:
            self.desk.choose([cell])

    def drag(self, at: Point) -> None:
        tool = self.desk.tool
        if isinstance(tool, Entry):
            if self.is_adding:
                self._stroke = dict.fromkeys(self._box(at))
            elif tool.group != "Cubes":
                self._stroke = {self._cell(at): None}
            else:  # A quick stroke leaves no holes.
                steps = 1 + int(4 * math.dist(self._last, at) / CUBE)
                points = (between(self._last, at, step / steps) for step in range(steps + 1))
                self._stroke |= dict.fromkeys(map(self._cell, points))
            self._try(partial(self.slices.paint, self._stroke, tool, self.brush))
        elif self._is_moving:
            self._try(partial(self.slices.move, self.desk.chosen, *self._shift(at)))
        self._last = at

    def release(self, at: Point) -> None:
        desk, tool, painted = self.desk, self.desk.tool, self._shown.data
        self._preview(self.slices.data)
        if isinstance(tool, Entry):
            placed = [
                cell for cell in self._stroke if cell in self.slices and tool.group != "Cubes"
            ]
            desk.act(f"Place {tool.name}", lambda: (painted, placed))
        elif self._is_moving and self.is_dragging:
            self._move(*self._shift(at))
        else:
            desk.choose(list(dict.fromkeys(desk.chosen * self.is_adding + self._box(at))))
        self._stroke, self._is_moving = {}, False

    def abandon(self) -> bool:
        had_begun, self._stroke, self._is_moving = self._shown is not self.slices, {}, False
        self._preview(self.slices.data)
        return had_begun

    def delete(self) -> None:
        self.desk.act(
            "Delete", lambda: (self.slices.changed(dict.fromkeys(self.desk.chosen, AIR)), [])
        )

    def copy(self) -> str:
        return copying.copy_cubes(self.slices, self.desk.chosen)

    def paste(self, text: str, at: Point) -> None:
        self.desk.act("Paste", lambda: copying.paste_cubes(self.slices, text, self._cell(at)))

    def turn(self, way: int) -> None:
        desk = self.desk
        if isinstance(desk.tool, Entry):
            meaning = turned_meaning(desk.catalogue, desk.tool.fixed | self.brush, 90 * way)
            desk.brushes[desk.tool] = {k: v for k, v in meaning.items() if k not in desk.tool.fixed}
        desk.act("Turn", lambda: self.slices.turn(desk.chosen, 90 * way))

    def nudge(self, x: int, y: int) -> None:
        self._move(-y, x)

    def pick(self, x: float, y: float, z: float) -> None:
        cell = self.slices.cell_at(x, y, int((z + 0.05) // CUBE) - 1)
        if cell in self.slices:
            self._show_slice(cell[0])
            self.desk.choose([cell])

    def place_of(self, problem: Problem) -> Point | None:
        is_here = problem.cell and problem.cell[0] == self.level
        return self.slices.floor_of(problem.cell)[:2] if problem.cell and is_here else None

    def go_to(self, problem: Problem) -> None:
        if problem.cell and problem.cell in self.slices:
            self._show_slice(problem.cell[0])
            self.desk.take(SELECT)
            self.desk.choose([problem.cell])
            self.reveal(self.slices.floor_of(problem.cell)[:2])
            self.watched.emit(self.slices.floor_of(problem.cell), 6.0)

    def describe(self, at: Point) -> str:
        if (cell := self._cell(at)) not in self.slices:
            return ""
        meaning = self.slices.meaning(cell)
        what = f"{meaning.get('texture', '')} {self.desk.catalogue.entry_of(meaning).name}"
        return f"{what.strip()[:40]}   row {cell[1] + 1}, column {cell[2] + 1}"

    def spot(self, at: Point) -> Spot | None:
        level, row, column = self._cell(at)
        if self.slices.meaning((level, row, column)).get("cube") in ("hard", "soft", "bars"):
            return None
        while self.slices.meaning((level - 1, row, column)).get("cube", "air") == "air":
            level -= 1
        return self.slices.floor_of((level, row, column))

    def census(self) -> Counter[str]:
        counts = Counter[str]()
        for symbol, many in Counter("".join(map("".join, self.slices.symbols))).items():
            counts[str(self.slices.legend.get(symbol, {}).get("kind"))] += many
        return counts

    def loops(self) -> list[list[Spot]]:
        corners = [
            (side[0] * CUBE / 2, side[1] * CUBE / 2)
            for side in ((1, 1), (-1, 1), (-1, -1), (1, -1))
        ]
        floors = map(self.slices.floor_of, self.desk.chosen[:_MOST_LOOPS])
        return [[(x + dx, y + dy, z) for dx, dy in corners] for x, y, z in floors]

    def chosen_subject(self) -> Subject:
        return cube_subject(self.desk, self.slices)

    def draw_map(self, painter: QPainter) -> None:
        slices, things = self._shown, []
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for cell in self._in_sight():
            meaning, box = slices.meaning(cell), self._square(cell)
            draw_cube(painter, slices, cell, box)
            if "cube" not in meaning or meaning["cube"] == "stairs":
                things.append((meaning, box))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        on_level = [round(z / CUBE - 1.4) == self.level for *_, z in self.desk.trail]
        for is_here, run in groupby(zip(on_level, self.desk.trail, strict=True), lambda it: it[0]):
            if is_here:
                self.draw_trail(painter, (spot for _, spot in run))
        for meaning, box in things:
            draw_content(painter, slices, meaning, box)

    def draw_work(self, painter: QPainter) -> None:
        tool, at = self.desk.tool, self.pointer
        rows, columns = self._shift(at) if at and self._shown is not self.slices else (0, 0)
        painter.setPen(inks.pen(inks.CHOSEN, 2 if len(self.desk.chosen) < _MOST_LOOPS else 1))
        painter.setBrush(inks.faded(inks.CHOSEN, 0.18))
        chosen = [(k, r + rows, c + columns) for k, r, c in self.desk.chosen if k == self.level]
        if at and self.is_dragging and tool == SELECT and not self._is_moving:
            chosen = self._box(at)
        painter.drawRects(
            list(map(self._square, chosen if tool == SELECT or not self.pressed else ()))
        )
        if at and (cell := self._cell(at)) in self.slices and not self.pressed:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self._square(cell))
            if isinstance(tool, Entry) and (tool.group != "Cubes" or tool.name == "stairs"):
                painter.setOpacity(0.7)
                meaning = (tool.fixed or {"lamp": ""}) | self.brush
                draw_content(painter, self.slices, meaning, self._square(cell))

    def _in_sight(self) -> list[Cell]:
        west, south, east, north = self.sight()
        return self._between(self._cell((west, north)), self._cell((east, south)))

    def _between(self, first: Cell, second: Cell) -> list[Cell]:
        sizes = self.slices.rows, self.slices.columns
        spans = (
            range(max(0, min(a, b)), min(size, max(a, b) + 1))
            for a, b, size in zip(first[1:], second[1:], sizes, strict=True)
        )
        return [(self.level, row, column) for row, column in product(*spans)]

    def _box(self, at: Point) -> list[Cell]:
        return self._between(self._cell(self.pressed or at), self._cell(at))

    def _cell(self, at: Point) -> Cell:
        return self.slices.cell_at(*at, self.level)

    def _square(self, cell: Cell) -> QRectF:
        half = QPointF(1, 1) * (CUBE * self.scale / 2)
        middle = self.pixel(self.slices.floor_of(cell))
        return QRectF(middle - half, middle + half)

    def _shift(self, at: Point) -> tuple[int, int]:
        (_, row, column), (_, to_row, to_column) = self._cell(self.pressed or at), self._cell(at)
        return to_row - row, to_column - column

    def _move(self, rows: int, columns: int) -> None:
        chosen = self.desk.chosen
        moved = [(level, row + rows, column + columns) for level, row, column in chosen]
        if all(cell in self.slices for cell in moved):
            self.desk.act("Move", lambda: (self.slices.move(chosen, rows, columns), moved))

    def _try(self, operation: Callable[[], Table]) -> None:
        try:
            self._preview(operation())
        except UserError as error:
            self.desk.said.emit(error.cause)

    def _preview(self, data: Table) -> None:
        if data != self._shown.data:
            self.redraw()
        self._shown = self.slices if data is self.slices.data else Slices(data, self.desk.catalogue)

    def _show_slice(self, level: int) -> None:
        top = len(self.slices.symbols) - 1
        self.level = min(top, max(0, level))
        self._title.setText(f"Slice {self.level + 1} of {top + 1}")
        self.sliced.emit(self.level)
        self.redraw()

    def _slice_actions(self) -> Iterator[tuple[str, Callable[[], object]]]:
        def add(above: bool) -> None:
            level = self.level + above
            if self.desk.act("Add a slice", lambda: (self.slices.with_slice(level), [])):
                self._show_slice(level)

        def remove() -> None:
            self.desk.act("Remove a slice", lambda: (self.slices.without_slice(self.level), []))

        yield "Add one &above", partial(add, True)
        yield "Add one &below", partial(add, False)
        yield "&Remove this one", remove

    def _size_actions(self) -> Iterator[tuple[str, Callable[[], object]]]:
        def resize(side: Side, by: int) -> None:
            self.desk.act("Resize", lambda: (self.slices.resized(side, by), []))
            self.frame()

        for (words, by), side in product(
            (("Add 4", 4), ("Add 1", 1), ("Remove 1", -1)), get_args(Side)
        ):
            yield f"{words} on the {side}", partial(resize, side, by)

    def _menu(
        self, text: str, help: str, actions: Iterator[tuple[str, Callable[[], object]]]
    ) -> None:
        self.controls.addWidget(opener := button(f"{text} ", help=help))
        opener.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        opener.setMenu(menu := QMenu(opener))
        for words, act in actions:
            menu.addAction(words, act)
