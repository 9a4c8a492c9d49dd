"""Works the real window at random: `python -m tests.pipeline.studio.editor.monkey FIRST END STEPS`.

Each seed chooses a map, perhaps spoils it, and prints what went wrong, if anything did.
"""

import random
import sys
import tempfile
import tomllib
import traceback
from pathlib import Path

from PySide6 import QtWidgets
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest

from benchmarks.lone_editor import lone_window
from pipeline.editing.tables import is_same
from pipeline.studio.editor.opening import start_qt
from tests.editing import MAPS, SHIPPED, spoilt
from yellowman.errors import UserError

App, Key, Held, Button = QtWidgets.QApplication, Qt.Key, Qt.KeyboardModifier, Qt.MouseButton
TEMPLATES = sorted((MAPS / "templates").glob("*.toml"))
NAMES = "V V R R L T G F Home Delete Escape Return PageUp PageDown Left Right Up Down F5 F6"
KEYS = [
    *((getattr(Key, f"Key_{name}"), Held.NoModifier) for name in NAMES.split()),
    *((getattr(Key, f"Key_{name}"), Held.ControlModifier) for name in "ZZYDDSCCXVV"),
]
WORDS = ["0", "-3", "2,5", "1e9", "7", "", "yard", "<b>", '"#', "#ff0000"]
CONTROLS = QtWidgets.QAbstractButton, QtWidgets.QComboBox, QtWidgets.QLineEdit


class Monkey:
    def __init__(self, window, dice):
        self.window, self.dice, self.desk = window, dice, window.desk

    def step(self):
        acts = [self.click, self.drag, self.key, self.field, self.take, self.menu]
        self.dice.choices(acts, [5, 5, 5, 4, 2, 1])[0]()
        App.processEvents()
        App.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def somewhere(self):
        """Mostly on something."""
        plan, dice = self.window.plan, self.dice
        points = plan.extent(dice.random() < 0.3)
        if floorplan := getattr(plan, "plan", None):
            points += [mark.at for mark in floorplan.marks(list(floorplan.plots))]
        if not points:
            return QPoint(dice.randrange(plan.width()), dice.randrange(plan.height()))
        one, other = (plan.pixel(dice.choice(points)) for _ in range(2))
        x, y = (dice.choice([0, 0, 0.5, dice.random()]),) * 2
        if not floorplan:
            x, y = dice.random(), dice.random()
        x, y = one.x() + (other.x() - one.x()) * x, one.y() + (other.y() - one.y()) * y
        return QPoint(int(min(max(x, 1), plan.width())), int(min(max(y, 1), plan.height())))

    def held(self):
        return self.dice.choice([Held.NoModifier] * 5 + [Held.ShiftModifier, Held.ControlModifier])

    def click(self):
        at = self.somewhere()
        QTest.mouseClick(self.window.plan, Button.LeftButton, self.held(), at)
        if self.dice.random() < 0.2:
            QTest.mouseDClick(self.window.plan, Button.LeftButton, Held.NoModifier, at)
            QTest.mouseRelease(self.window.plan, Button.LeftButton, Held.NoModifier, at)

    def drag(self):
        button = self.dice.choice([Button.LeftButton] * 9 + [Button.RightButton])
        QTest.mousePress(self.window.plan, button, held := self.held(), self.somewhere())
        QTest.mouseMove(self.window.plan, self.somewhere())
        App.processEvents()
        if self.dice.random() < 0.15:
            self.key()
        QTest.mouseRelease(self.window.plan, button, held, self.somewhere())

    def key(self):
        self.window.plan.setFocus()
        QTest.keyClick(self.window.plan, *self.dice.choice(KEYS))

    def take(self):
        rows = self.window.tools.list
        row = self.dice.randrange(min(rows.count(), self.dice.choice([1, 1, 10, 99])))
        rows.scrollToItem(item := rows.item(row))
        QTest.mouseClick(rows.viewport(), Button.LeftButton, pos=rows.visualItemRect(item).center())

    def menu(self):
        menus = self.window.findChildren(QtWidgets.QMenu)
        actions = [each for menu in menus for each in menu.actions()]
        self.dice.choice([it for it in actions if not {"Q", "…"} & set(it.text())]).trigger()

    def field(self):
        widgets = self.window.inspector.widget().findChildren(QtWidgets.QWidget)
        if not (controls := [each for each in widgets if isinstance(each, CONTROLS)]):
            return
        (control := self.dice.choice(controls)).setFocus()
        if isinstance(control, QtWidgets.QLineEdit):
            control.selectAll()
            QTest.keyClicks(control, self.dice.choice(WORDS))
            if self.dice.random() < 0.7:
                QTest.keyClick(control, Key.Key_Return)
        elif isinstance(control, QtWidgets.QComboBox):
            QTest.keyClick(control, self.dice.choice([Key.Key_Up, Key.Key_Down, Key.Key_End]))
        else:
            QTest.keyClick(control, Key.Key_Space)


def session(seed, steps, path):
    dice = random.Random(seed)
    text = dice.choice(dice.choice([TEMPLATES] * 4 + [SHIPPED])).read_text(encoding="utf-8")
    path.write_text(text := spoilt(text, dice) if seed % 2 else text, encoding="utf-8")
    with lone_window(path) as window:
        document, monkey, seen, said = window.desk.document, Monkey(window, dice), text, []
        window.desk.said.connect(said.append)
        for _ in range(steps):
            monkey.step()
            if seen != (seen := document.text):
                assert is_same(tomllib.loads(seen), document.data)
        assert not [each for each in said if "cannot be written" in each]
        edits = 0
        while document.undoable is not None:
            window.desk.undo()
            edits += 1
        App.processEvents()
        assert document.text == text
        return edits


def main(first, end, steps):
    faults, edits = {}, 0

    def note(kind, error, trace):
        place = str(traceback.extract_tb(trace)[-1:])
        lines = traceback.format_exception(kind, error, trace, limit=-4)
        faults.setdefault(place, f"Seed {seed}:\n{''.join(lines[1:])}")

    sys.excepthook = note
    start_qt()
    dismiss = QTimer(interval=50)
    dismiss.timeout.connect(lambda: App.activeModalWidget() and App.activeModalWidget().reject())
    dismiss.start()
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(first, end):
            try:
                edits += session(seed, steps, Path(folder) / f"{seed}.toml")
            except UserError:
                pass  # The map was refused, in words.
            except Exception:
                note(*sys.exc_info())
    print(*faults.values(), f"{edits} edits", sep="\n")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
