"""The plan of a map of rooms: its tools, and what the pointer and the keys do there."""

import math
from collections import Counter
from functools import partial

import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QComboBox

from pipeline.addresses import Address, value_at
from pipeline.editing import copying, placing, rooms
from pipeline.editing.catalogue import Entry
from pipeline.editing.floorplan import Floorplan, Mark
from pipeline.editing.outlines import between, edges, nearest_edge
from pipeline.editing.tables import is_corner
from pipeline.levels.findings import Point, Problem, Spot
from pipeline.studio.editor import inks
from pipeline.studio.editor.canvas import GRAB, SELECT, Canvas
from pipeline.studio.editor.desk import Desk, Tool
from pipeline.studio.editor.room_drawing import (
    MOST_CHOSEN,
    draw_chosen,
    draw_lengths,
    draw_rooms,
    draw_thing,
)
from pipeline.studio.editor.room_gestures import Drag, Grip
from pipeline.studio.editor.subjects import Subject, room_subject

ROOM = Tool(
    "Room",
    "R",
    "Drag out a rectangle, or click each corner and then the first again. "
    "Where it touches another room, the wall opens.",
)
SLOPE = Tool("Slope", "L", "Drag across a room, the way that its floor rises.")
_STEPS = (2.0, 1.0, 0.5, 0.25, 0.1, 0.0)


class RoomPlan(Canvas):
    tools = SELECT, ROOM, SLOPE

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.plan = self._shown = Floorplan(desk.data, desk.catalogue)
        self._drag: Drag | None = None
        self._corners: list[Point] = []
        """Of the room that is being drawn."""
        self._snap = QComboBox()
        self._snap.addItems([f"Snap to {step:g} m" if step else "No grid" for step in _STEPS])
        self._snap.setCurrentIndex(_STEPS.index(1.0))
        self._snap.activated.connect(self.redraw)
        self._storey = QComboBox()
        self._storey.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._storey.activated.connect(lambda: self.climb(0))
        for control in (self._snap, self._storey):
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.controls.addWidget(control)
        self.controls.addStretch()
        self.follow_map()

    @property
    def grip(self) -> Grip:
        step = _STEPS[self._snap.currentIndex()]
        return Grip(self._shown, self.desk.chosen, step, GRAB / self.scale)

    def follow_map(self) -> None:
        self.plan = self._shown = self._shown.of(self.desk.data)
        self._drag, self._cuts = None, self.plan.storeys()
        self.desk.chosen = [each for each in self.desk.chosen if value_at(self.plan.data, each)]
        self._storey.clear()
        self._storey.addItems(
            [f"Floors under {round(cut, 2) + 0.0:g} m" for cut in self._cuts[:-1]]
        )
        self._storey.addItem("All floors")
        self._storey.setVisible(len(self._cuts) > 1)
        self._cut_at(self.plan.cut)

    def follow_choice(self) -> None:
        self._corners *= self.desk.tool == ROOM
        super().follow_choice()

    def climb(self, by: int) -> None:
        self._cut_at(self._cuts[min(len(self._cuts) - 1, max(0, self._storey.currentIndex() + by))])

    def extent(self, is_chosen: bool) -> list[Point]:
        if is_chosen:
            return [(x, y) for loop in self.loops() for x, y, _ in loop]
        return [at for plot in self.plan.plots.values() for at in plot.corners]

    def press(self, at: Point) -> None:
        desk, grip = self.desk, self.grip
        self._drag = grip.drag_handle(at) if desk.tool == SELECT else None
        if desk.tool != SELECT or self._drag:
            return
        is_alone = bool(self.keys & Qt.KeyboardModifier.ControlModifier)
        room = self.plan.room_at(at)
        if mark := grip.mark(at):
            self._choose(mark.address, keep=mark.address in desk.chosen)
            self._drag = self.grip.drag_chosen(mark.at, at)
        elif corner := grip.corner(at):
            desk.choose([("room", corner[0], "outline", corner[1])])
            self._drag = grip.drag_corners(corner[0], [corner[1]], at, is_alone)
        elif wall := grip.wall(at):
            desk.choose([("room", wall[0])])
            ends = [wall[1], (wall[1] + 1) % len(self.plan.plots[wall[0]].corners)]
            self._drag = grip.drag_corners(wall[0], ends, at, is_alone)
        elif room is not None and room in grip.rooms:
            anchor = min(self.plan.plots[room].corners, key=partial(math.dist, at))
            self._drag = grip.drag_chosen(anchor, at)

    def double_click(self, at: Point) -> None:
        grip = self.grip
        if len(self._corners) >= 3 and grip.snapped(at) == self._corners[-1]:
            self.pressed = None
            return self._finish_room(self._corners)
        wall = self.desk.tool == SELECT and not (grip.mark(at) or grip.corner(at)) and grip.wall(at)
        if wall:
            index, edge = wall
            ends = edges(self.plan.plots[index].corners)[edge]
            *_, foot = nearest_edge(ends, grip.on_grid(at, 0.5))
            self.desk.act("Add a corner", lambda: rooms.add_corner(self.plan, index, edge, foot))
            at = foot
        self.press(at)

    def drag(self, at: Point) -> None:
        if self._drag:
            self._shown = self._shown.of(self._drag.shown(at))
            self.redraw()

    def release(self, at: Point) -> None:
        desk, tool, start, plan = self.desk, self.desk.tool, self.pressed or at, self.plan
        drag, after = self._drag, self._shown
        self._abandon_drag()
        grip = self.grip
        if isinstance(tool, Entry):
            where = grip.on_grid(at, 0.5), at
            desk.act(f"Place {tool.name}", lambda: placing.place(plan, tool, self.brush, *where))
        elif tool == ROOM and self.is_dragging and not self._corners and (box := self._box(at)):
            self._finish_room(box)
        elif tool == ROOM:
            corner = grip.snapped(at)
            if len(self._corners) >= 3 and corner == self._corners[0]:
                self._finish_room(self._corners)
            elif corner not in self._corners:
                self._corners.append(corner)
        elif tool == SLOPE:
            self._slope(start, at)
        elif self.is_dragging and drag:
            desk.act(drag.action, lambda: drag.settled(after))
        elif self.is_dragging:
            inside = grip.inside(shapely.box(*start, *at))
            desk.choose(list(dict.fromkeys(desk.chosen * self.is_adding + inside)))
        elif not (drag and drag.action != "Move") and not grip.mark(at):
            room = plan.room_at(at)
            self._choose(("room", room)) if room is not None else desk.choose([])

    def abandon(self) -> bool:
        had_begun, self._corners = bool(self._corners or self._drag), []
        self._abandon_drag()
        return had_begun

    def _abandon_drag(self) -> None:
        if self._shown is not self.plan:
            self.redraw()
        self._drag, self._shown = None, self.plan

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._corners and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._finish_room(self._corners)
        else:
            super().keyPressEvent(event)

    def delete(self) -> None:
        chosen, plan = self.desk.chosen, self.plan
        if self._corners:
            self._corners.pop()
            self.update()
        elif len(chosen) == 1 and is_corner(chosen[0]):
            self.desk.act("Remove a corner", lambda: rooms.remove_corner(plan, *chosen[0][1::2]))
        else:
            self.desk.act("Delete", lambda: (placing.delete(plan, self.grip.whole), []))

    def copy(self) -> str:
        return copying.copy(self.plan, self.grip.whole)

    def paste(self, text: str, at: Point) -> None:
        self.desk.act("Paste", lambda: copying.paste(self.plan, text, at, self.grip.on_grid))

    def duplicate(self) -> None:
        if self.grip.whole and (points := self.extent(True)):
            xs = [x for x, _ in points]
            by = (max(xs) - min(xs) if self.grip.rooms else 1.0), 0.0
            self.desk.act("Duplicate", lambda: copying.duplicate(self.plan, self.grip.whole, by))
            if not all(self.rect().contains(self.pixel(at).toPoint()) for at in self.extent(True)):
                self.frame(is_chosen=True)

    def split(self) -> None:
        readable = [index for index, plot in self.plan.plots.items() if plot.corners]
        self.desk.act("Split", lambda: rooms.split_rooms(self.plan, self.grip.rooms or readable))

    def turn(self, way: int) -> None:
        desk = self.desk
        if desk.chosen:
            desk.act("Turn", lambda: placing.turn(self.plan, self.grip.whole, 45 * way))
        if isinstance(desk.tool, Entry) and desk.tool.has_facing:
            facing = placing.turned(self.brush.get("facing"), 45 * way)
            desk.brushes[desk.tool] = self.brush | {"facing": facing}
            desk.chose.emit()

    def nudge(self, x: int, y: int) -> None:
        step, plan, chosen = self.grip.step or 0.1, self.plan, self.grip.whole
        by = (x * step, y * step) if self.grip.rooms else (x * step / 2, y * step / 2)
        self.desk.act(
            "Move", lambda: placing.rehome(plan.of(placing.shift(plan, chosen, by)), chosen)
        )

    def pick(self, x: float, y: float, z: float) -> None:
        near = self.plan.within(shapely.Point(x, y), 1.0)
        under = [index for index in near if self.plan.plots[index].floor_at((x, y)) <= z + 0.3]
        room = min(under[::-1], key=lambda i: not self.plan.plots[i].holds((x, y)), default=None)
        marks = () if room is None else self.plan.marks_of(room)
        gaps = {m.address: min(math.dist(copy, (x, y)) for copy in m.copies) for m in marks}
        closest = [address for address in sorted(gaps, key=gaps.__getitem__) if gaps[address] < 0.8]
        self.desk.choose(closest[:1] or ([] if room is None else [("room", room)]))

    def place_of(self, problem: Problem) -> Point | None:
        room = self.plan.by_name.get(problem.room)
        plot = None if room is None else self.plan.plots[room]
        if plot and plot.low > self.plan.cut:
            return None
        return problem.at or (plot.centre if plot and plot.corners else None)

    def go_to(self, problem: Problem) -> None:
        room = self.plan.by_name.get(problem.room)
        self.desk.take(SELECT)
        if room is not None:
            self._cut_at(self.plan.plots[room].low)
            marks = (mark for mark in self.plan.marks_of(room) if problem.at)
            there = [m.address for m in marks if problem.at in m.copies or problem.at == m.at]
            self.desk.choose(there[:1] or [("room", room)])
        if at := self.place_of(problem):
            self.reveal(at)
            self.watched.emit((*at, 0.0 if room is None else self.plan.plots[room].low), 6.0)

    def describe(self, at: Point) -> str:
        room, mark = self.plan.room_at(at), self.grip.mark(at)
        words = ["{:g}, {:g}".format(*(round(each, 2) + 0.0 for each in self.grip.snapped(at)))]
        if room is not None:
            plot = self.plan.plots[room]
            words.insert(0, f"{plot.name[:40]}, floor {round(plot.floor_at(at), 2) + 0.0:g} m")
        if mark:
            state = (f"{key} {it}" for key, it in mark.table.items() if key not in ("kind", "at"))
            words.insert(0, ", ".join([self.plan.entry_of(mark).name, *state])[:70])
        return "   ".join(words)

    def spot(self, at: Point) -> Spot | None:
        room = self.plan.room_at(at, self.grip.reach)
        return None if room is None else (*at, self.plan.plots[room].floor_at(at))

    def census(self) -> Counter[str]:
        counts = Counter[str]()
        for mark in self.plan.marks(list(self.plan.plots)):
            counts[str(mark.table.get("kind"))] += len(mark.copies)
        return counts

    def loops(self) -> list[list[Spot]]:
        found = []
        for address in self.desk.chosen[:MOST_CHOSEN]:
            plot = self._shown.plots.get(address[1]) if address[0] == "room" else None
            ring = plot.corners if plot else []
            if mark := self._shown.mark(address):
                turns = (math.tau * number / 12 for number in range(12))
                ring = [
                    (mark.at[0] + 0.6 * math.cos(a), mark.at[1] + 0.6 * math.sin(a)) for a in turns
                ]
            found.append([(x, y, plot.floor_at((x, y)) if plot else 0.0) for x, y in ring])
        return list(filter(None, found))

    def chosen_subject(self) -> Subject:
        chosen = [each[:2] if is_corner(each) else each for each in self.desk.chosen]
        return room_subject(self.desk, self.plan, chosen)

    def draw_map(self, painter: QPainter) -> None:
        draw_rooms(painter, self, self._shown, self.grip.step)

    def draw_work(self, painter: QPainter) -> None:
        grip, tool, at = self.grip, self.desk.tool, self.pointer
        draw_chosen(painter, self, grip)
        painter.setPen(inks.pen(inks.CHOSEN, 2))
        painter.setBrush(inks.faded(inks.CHOSEN, 0.12))
        if not at:
            painter.drawPolyline(self.polygon(self._corners))
        elif isinstance(tool, Entry):
            found = placing.landing(self.plan, tool, grip.on_grid(at, 0.5), at)
            painter.setOpacity(0.75 if found or tool.listed_under == "spires" else 0.25)
            draw_thing(painter, self, Mark((), self.brush, found[1] if found else at), tool)
        elif tool == ROOM:
            box = self.is_dragging and not self._corners and self._box(at)
            outline = box or [*self._corners, grip.snapped(at)]
            painter.drawPolygon(self.polygon(outline))
            for point in outline:
                painter.drawEllipse(self.pixel(point), 4, 4)
            draw_lengths(painter, self, outline)
        elif self.is_dragging and self.pressed and tool == SLOPE:
            painter.drawLine(self.pixel(self.pressed), self.pixel(at))
            self.write(painter, self.pixel(at) - QPointF(0, 14), "up", inks.CHOSEN)
        elif self.is_dragging and self.pressed and not self._drag:
            painter.setPen(inks.pen(inks.CHOSEN, dashed=True))
            painter.drawRect(QRectF(self.pixel(self.pressed), self.pixel(at)))
        elif tool == SELECT and not self.pressed and not grip.mark(at):
            painter.setPen(inks.pen(inks.faded(inks.CHOSEN, 0.7), 4))
            if corner := grip.corner(at):
                painter.drawEllipse(self.pixel(self.plan.plots[corner[0]].corners[corner[1]]), 5, 5)
            elif wall := grip.wall(at):
                painter.drawPolyline(self.polygon(edges(self.plan.plots[wall[0]].corners)[wall[1]]))

    def _box(self, at: Point) -> list[Point] | None:
        (ax, ay), (bx, by) = self.grip.snapped(self.pressed or at), self.grip.snapped(at)
        (west, east), (south, north) = sorted((ax, bx)), sorted((ay, by))
        box = [(west, south), (east, south), (east, north), (west, north)]
        return box if west < east and south < north else None

    def _finish_room(self, corners: list[Point]) -> None:
        if self.desk.act("Draw a room", lambda: rooms.add_room(self.plan, corners)):
            self._corners = []
            if (pieces := len(self.desk.chosen)) > 1:
                self.desk.said.emit(f"The outline had dents, so it is {pieces} rooms that join.")

    def _slope(self, start: Point, end: Point) -> None:
        index = self.plan.room_at(between(start, end, 0.5))
        if index is None or not self.is_dragging:
            return self.desk.said.emit(SLOPE.help)
        line = self.grip.square_line(index, start, end)
        self.desk.act("Slope", lambda: (rooms.slope(self.plan, index, *line), [("room", index)]))

    def _choose(self, address: Address, keep: bool = False) -> None:
        chosen = self.grip.whole
        if self.is_adding:
            self.desk.choose(
                [e for e in chosen if e != address] + [address] * (address not in chosen)
            )
        elif not keep:
            self.desk.choose([address])

    def _cut_at(self, height: float) -> None:
        """At the first storey that is no lower."""
        cut = next(each for each in self._cuts if each >= height)
        self._storey.setCurrentIndex(self._cuts.index(cut))
        if cut != self.plan.cut:
            self.plan = self._shown = Floorplan(self.desk.data, self.desk.catalogue, cut, self.plan)
        self.redraw()
