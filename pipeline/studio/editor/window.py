"""The editor's window: where its parts go, its menus and its keys."""

import math
from collections.abc import Callable
from functools import partial
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QCloseEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QMainWindow,
    QMenu,
    QSizePolicy,
    QSplitter,
    QWidget,
)

from pipeline.editing.catalogue import Entry
from pipeline.levels.findings import Spot
from pipeline.studio.editor.assets import Assets
from pipeline.studio.editor.backstage import Backstage
from pipeline.studio.editor.canvas import SELECT, Canvas
from pipeline.studio.editor.desk import Desk
from pipeline.studio.editor.filing import Filing
from pipeline.studio.editor.grid_plan import GridPlan
from pipeline.studio.editor.inspector import Inspector
from pipeline.studio.editor.live_view import LiveView
from pipeline.studio.editor.palette import Palette
from pipeline.studio.editor.playtest import Playtest
from pipeline.studio.editor.problems import Problems
from pipeline.studio.editor.room_plan import RoomPlan
from pipeline.studio.editor.trial import Trial
from pipeline.studio.editor.widgets import label, line, menu_text, one_line, tip, window_title

_Keys = QKeySequence.StandardKey
_TITLE_BAR = 40


class Window(QMainWindow):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.filing = desk, Filing(desk, self)
        self._assets, self.backstage = Assets(self), Backstage(desk.file.path, self)
        self.playtest = Playtest(desk.file.path, self._assets, self)
        self.view = LiveView(self.backstage, self._assets)
        self.tools, self.problems = Palette(desk), Problems(desk)
        self.inspector = Inspector(desk, lambda: self.plan.subject())
        self._hint, self._pointed, self._news = label(), label(is_dim=True), label()
        self._sheet = line(self._hint, is_upright=True)
        middle = _split(Qt.Orientation.Vertical, (self._sheet, 560), (self.problems, 90))
        right = _split(Qt.Orientation.Vertical, (self.view, 330), (self.inspector, 320))
        whole = _split(Qt.Orientation.Horizontal, (self.tools, 150), (middle, 660), (right, 470))
        whole.setStretchFactor(0, 0)
        self.setCentralWidget(whole)
        for words in (self._hint, self._news):
            words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._hint.setContentsMargins(6, 0, 6, 0)
        self._hint.setWordWrap(True)
        self._hint.setFixedHeight(2 * self._hint.fontMetrics().height() + 2)
        self.statusBar().addWidget(self._news, 1)
        self.statusBar().addPermanentWidget(self._pointed)
        self._tool, self._loops = desk.tool, list[list[Spot]]()
        self._fit_to_map()

        self.inspector.finished.connect(lambda: self.plan.setFocus())
        self.backstage.found.connect(desk.learn)
        self.playtest.said.connect(self._say)
        self.playtest.tried.connect(self._show_trial)
        self.playtest.ended.connect(self._come_back)
        self.filing.disk_changed.connect(self._follow_file)
        desk.said.connect(self._say)
        desk.replaced.connect(self._fit_to_map)
        desk.changed.connect(self._follow_map)
        desk.chose.connect(self._follow_choice)
        self._follow_map()
        self._follow_choice()
        space = self.screen().availableGeometry().size()
        self.resize(min(space.width(), 1680), min(space.height() - _TITLE_BAR, 1000))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.plan.let_go()
        self._finish_typing()
        if not self.filing.may_close():
            event.ignore()

    def end_children(self) -> None:
        """Before it is freed, since their threads send it signals."""
        self.playtest.close()
        self.backstage.close()
        self._assets.close()

    def _fit_to_map(self) -> None:
        self.desk.tool = SELECT
        self.plan: Canvas = (GridPlan if self.desk.catalogue.is_grid else RoomPlan)(self.desk)
        self.plan.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        for old in self._sheet.findChildren(Canvas):
            self.desk.disconnect(old)
            old.bar.deleteLater()
            old.deleteLater()
        layout = cast(QBoxLayout, self._sheet.layout())
        layout.insertWidget(0, self.plan)
        layout.insertWidget(0, self.plan.bar)
        self.plan.pointed.connect(self._show_pointed)
        self.plan.watched.connect(self.view.watch)
        self.plan.sliced.connect(self.view.set_slice)
        self.view.set_slice(self.plan.level if isinstance(self.plan, GridPlan) else None)
        self.view.moved.connect(self.plan.show_camera)
        self.view.picked.connect(self.plan.pick)
        self.problems.clicked_on.connect(self.plan.go_to)
        self.tools.fill(self.plan.tools)
        self._fill_menus()
        self.plan.setFocus()

    def _fill_menus(self) -> None:
        desk, plan, bar, add = self.desk, self.plan, self.menuBar(), self._add
        for menu in bar.findChildren(QMenu):
            menu.clear()
        bar.clear()
        menu = bar.addMenu("&File")
        always = partial(add, menu, ends_drag=True)
        always("&New or open…", self.filing.open_another, _Keys.Open, _Keys.New)
        always("&Save", self.filing.save, _Keys.Save)
        always("Save a &copy…", self.filing.save_copy, "Ctrl+Shift+S")
        always("&Quit", self.close, "Ctrl+Q", "Ctrl+W")
        menu = bar.addMenu("&Edit")
        self._undo = add(menu, "&Undo", desk.undo, "Ctrl+Z")
        self._redo = add(menu, "&Redo", desk.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        menu.addSeparator()
        add(menu, "Cu&t", partial(self._copy, then_delete=True), _Keys.Cut)
        add(menu, "&Copy", self._copy, _Keys.Copy)
        add(menu, "P&aste at the pointer", self._paste, _Keys.Paste)
        add(menu, "&Delete", plan.delete, "Del", "Backspace")
        add(menu, "Turn &left", partial(plan.turn, 1), "T")
        add(menu, "Turn ri&ght", partial(plan.turn, -1), "Shift+T")
        if isinstance(plan, RoomPlan):
            add(menu, "Du&plicate", plan.duplicate, "Ctrl+D")
            add(menu, "&Split rooms that are not convex", plan.split)
        menu = bar.addMenu("&Tools")
        for tool in plan.tools:
            add(menu, tool.name, partial(desk.take, tool), tool.key)
        add(menu, "&Find in the palette", self.tools.search.setFocus, "/", "Ctrl+F")
        escape = menu.addAction("&Put down", QKeySequence("Esc"))
        escape.triggered.connect(self._escape)
        menu = bar.addMenu("&View")
        add(menu, "&Frame the selection", partial(self._frame, True), "F")
        add(menu, "Frame the &whole map", partial(self._frame, False), "Home")
        add(menu, "&Stand at the pointer, in 3D", self._stand, "G")
        add(menu, "The floor &above", partial(plan.climb, 1), "PgUp")
        add(menu, "The floor &below", partial(plan.climb, -1), "PgDown")
        menu = bar.addMenu("&Play")
        here = add(menu, "&Play from the pointer", partial(self._play, True), "F5")
        start = add(menu, "Play from the &start", partial(self._play, False), "Shift+F5")
        for action in (here, start):
            action.setAutoRepeat(False)
        add(menu, "Let the &bot try", lambda: self.playtest.try_bot(desk.document.text), "F6")

    def _add(
        self,
        menu: QMenu,
        words: str,
        act: Callable[[], object],
        *keys: str | _Keys,
        ends_drag: bool = False,
    ) -> QAction:
        """During a drag it does nothing, unless it `ends_drag`."""

        def run() -> None:
            if ends_drag:
                self.plan.let_go()
            if not self.plan.pressed:
                self._finish_typing()
                act()

        action = menu.addAction(words)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(run)
        return action

    def _finish_typing(self) -> None:
        """A field takes its value when it loses the focus."""
        if (typing := QApplication.focusWidget()) and self.inspector.isAncestorOf(typing):
            self.plan.setFocus()

    def _escape(self) -> None:
        self.tools.search.clear()
        self.plan.escape() if self.plan.hasFocus() else self.plan.setFocus()

    def _copy(self, then_delete: bool = False) -> None:
        if not (text := self.plan.copy()):
            return self._say("Select something to copy.")
        QApplication.clipboard().setText(text)
        if then_delete:
            self.plan.delete()
        self._say("Point at its new place, in this map or another, and paste.")

    def _paste(self) -> None:
        self.desk.take(SELECT)
        self.plan.paste(QApplication.clipboard().text(), self.plan.pointer or self.plan.centre)

    def _follow_map(self) -> None:
        self._say("")
        self.tools.count(self.plan.census())
        self.backstage.submit(self.desk.document.text)
        self._follow_file()

    def _follow_file(self) -> None:
        document, name = self.desk.document, self.desk.file.path.name
        self.setWindowTitle(
            window_title(f"{'* ' * self.desk.is_unsaved}{name} - Yellow Man editor")
        )
        self._undo.setText(f"&Undo {menu_text(document.undoable or '')}".strip())
        self._redo.setText(f"&Redo {menu_text(document.redoable or '')}".strip())

    def _follow_choice(self) -> None:
        tool = self.desk.tool
        self._hint.setText(self._placing_help(tool) if isinstance(tool, Entry) else tool.help)
        self.view.highlight(loops := self.plan.loops())
        if loops != self._loops:
            self._loops = loops
            self.view.follow([spot for loop in loops for spot in loop])
        if tool is not self._tool or self.tools.search.hasFocus():
            self._tool = tool
            self.plan.setFocus()

    def _placing_help(self, entry: Entry) -> str:
        if entry.group == "Cubes":
            return f"Click or drag to paint {entry.name}. Shift fills a box. Esc puts it down."
        where = "by a wall" if entry.is_on_wall else "on the plan"
        turning = " T turns it." * entry.has_facing
        return f"Click {where} to place: {entry.name}.{turning} Esc puts it down."

    def _say(self, words: str) -> None:
        self._news.setText(one_line(words))
        self._news.setToolTip(tip(words))

    def _show_pointed(self, words: str) -> None:
        self._pointed.setText(one_line(words))

    def _frame(self, is_chosen: bool) -> None:
        self.plan.frame(is_chosen)
        loops = self.plan.loops() * is_chosen
        height = min((z for loop in loops for *_, z in loop), default=None)
        if height is None:
            height = (self.plan.spot(self.plan.centre) or (0, 0, 0.0))[2]
        points = (loops and self.plan.extent(True)) or self.plan.extent(False)
        radius = max((math.dist(at, self.plan.centre) for at in points), default=0.0)
        self.view.watch((*self.plan.centre, height), max(4.0, radius))

    def _under_pointer(self) -> Spot | None:
        return self.plan.spot(self.plan.pointer) if self.plan.pointer else None

    def _stand(self) -> None:
        if spot := self._under_pointer():
            return self.view.stand(spot)
        self._say("Point at a floor on the plan, and press G.")

    def _play(self, from_pointer: bool) -> None:
        spot = self._under_pointer() if from_pointer else None
        self.playtest.play(self.desk.document.text, spot)
        if from_pointer and not spot:
            self._say("The pointer is over no floor, so you play from the start.")

    def _show_trial(self, trial: Trial) -> None:
        self.desk.trail = trial.trail
        self.desk.learnt.emit()

    def _come_back(self) -> None:
        self.raise_()
        self.activateWindow()


def _split(way: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    splitter = QSplitter(way, childrenCollapsible=False)
    for number, (widget, size) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(number, size // 10)
    splitter.setSizes([size for _, size in parts])
    return splitter
