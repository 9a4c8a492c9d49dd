"""The window loses no work, changes no value unasked, and shows a user's text as text."""

import html
from contextlib import ExitStack

import pytest

from pipeline.studio.editor import NEEDS

pytest.importorskip("PySide6.QtWidgets", reason=f"Qt cannot load. {NEEDS}", exc_type=ImportError)

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDoubleSpinBox, QLabel, QMenu, QWidget

from benchmarks.lone_editor import lone_window
from pipeline.studio.editor import filing
from tests.editing import MAPS

KEEP = (MAPS / "templates/keep.toml").read_text()
LEFT, CTRL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def edit(tmp_path):
    def opened(text, name="map.toml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return stack.enter_context(lone_window(tmp_path / name))

    with ExitStack() as stack:
        yield opened


def choose(window, *chosen):
    window.desk.choose(list(chosen))
    QApplication.processEvents()


def drag(plan, start):
    QTest.mousePress(plan, LEFT, pos=(pixel := plan.pixel(start).toPoint()))
    QTest.mouseMove(plan, pixel := pixel + QPoint(round(3 * plan.scale), 0))
    return pixel


@pytest.mark.parametrize(
    ("keys", "height"),
    [("5,5", 5.5), ("500", 100), ("0", 0.05), ("1e1", 10), ("\b", 4.5), ("6 or 7", 4.5)],
)
def test_a_number_is_the_nearest_to_what_was_typed_or_else_stays(edit, keys, height):
    choose(window := edit(KEEP), ("room", 0))
    boxes = window.inspector.findChildren(QDoubleSpinBox)
    box = next(each for each in boxes if each.accessibleName() == "height")
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, keys)
    window.plan.setFocus()
    assert window.desk.data["room"][0]["height"] == box.value() == height


def test_a_file_that_goes_is_unsaved_work_until_it_is_back(edit):
    window = edit(KEEP)
    desk, file, look = window.desk, window.desk.file, window.filing.look_at_disk
    look()
    for text in (KEEP, KEEP + "# theirs\n"):
        file.path.unlink()
        look()
        assert desk.is_unsaved and file.recovery_path.exists()
        file.path.write_text(text)
        look()
        assert desk.document.text == text
        assert not desk.is_unsaved and not file.recovery_path.exists()


def test_what_is_being_typed_goes_to_its_own_room_and_never_over_a_load(edit):
    def type_into_the_first_box(keys):
        (box := window.inspector.widget().findChild(QDoubleSpinBox)).setFocus()
        box.selectAll()
        QTest.keyClicks(box, keys)

    choose(window := edit(KEEP), ("room", 0))
    type_into_the_first_box("2")
    choose(window, ("room", 1))
    assert [room["height"] for room in window.desk.data["room"]] == [2, 4]
    window.desk.undo()
    choose(window)
    type_into_the_first_box("0.5")
    window.desk.file.path.write_text(theirs := KEEP + "[look]\nfog = [0, 0, 1]\n")
    window.filing.look_at_disk()
    QApplication.processEvents()
    assert window.desk.document.text == theirs


def test_saving_works_in_the_middle_of_a_drag_which_it_drops(edit):
    choose(window := edit(KEEP), ("room", 1))
    window.plan.delete()
    wanted, pixel = window.desk.document.text, drag(window.plan, (1, 9))
    QTest.keyClick(window.plan, Qt.Key.Key_S, CTRL)
    QTest.mouseRelease(window.plan, LEFT, pos=pixel)
    assert window.desk.file.path.read_text() == window.desk.document.text == wanted


def test_a_drag_that_is_refused_says_why_and_ends(edit):
    window, said = edit('game = "dungeon"\nslices = ["?..."]'), []
    window.desk.said.connect(said.append)
    plan = window.plan
    QTest.mouseRelease(plan, LEFT, pos=drag(plan, plan.slices.floor_of((0, 0, 0))))
    assert "legend has no '?'" in said[-1] and not plan.pressed


def test_a_map_that_cannot_be_opened_says_so_in_the_window(edit, monkeypatch, tmp_path):
    window, asked = edit(KEEP), []
    (tmp_path / "broken.toml").write_text("[[room")
    monkeypatch.setattr(filing, "ask", lambda _, words, answers: asked.append(words))
    for name, cause in (("map.toml", "open in another editor"), ("broken.toml", "line 1")):
        monkeypatch.setattr(window.filing, "_choose", lambda *_, name=name: tmp_path / name)
        window.filing.open_another()
        assert cause in asked.pop()


def test_a_copy_replaces_a_file_only_when_told_to(edit, monkeypatch, tmp_path):
    window, answers = edit(KEEP), ["Replace it", "Cancel"]
    (other := tmp_path / "other.toml").write_text("# theirs")
    monkeypatch.setattr(filing, "ask", lambda *_: answers.pop())
    monkeypatch.setattr(window.filing, "_choose", lambda *_: other)
    assert (window.filing.save_copy(), other.read_text()) == (False, "# theirs")
    assert (window.filing.save_copy(), other.read_text()) == (True, KEEP)


def test_rooms_are_cut_from_one_window_and_pasted_into_another(edit):
    choose(window := edit(KEEP), ("room", 1))
    QTest.keyClick(window.plan, Qt.Key.Key_X, CTRL)
    other = edit('game = "keep"', "other.toml")
    QTest.keyClick(other.plan, Qt.Key.Key_V, CTRL)
    names = [[room["name"] for room in each.desk.data["room"]] for each in (window, other)]
    assert names == [["yard"], ["chapel"]]


def test_a_users_text_is_never_markup(edit):
    odd = "<b>R&D"
    text = KEEP.replace('"yard"', f'"{odd}\\n"\n"{odd}" = 1').replace('"barrel"', f'"{odd}"')
    window = edit(text.replace('"cobble"', f'["{odd}"]'), "[*] &amp.toml")
    window.desk.said.emit(odd)
    seen = 0
    for chosen in (("room", 0), ("room", 0, "things", 5)):
        QTest.mouseMove(window.plan, window.plan.pixel((5, 5)).toPoint())
        choose(window, chosen)
        for widget in window.findChildren(QWidget):
            assert odd not in widget.toolTip()
            seen += html.escape(odd) in widget.toolTip()
            if isinstance(widget, QLabel) and "<b>" in widget.text():
                assert widget.textFormat() == Qt.TextFormat.PlainText and "\n" not in widget.text()
                seen += 1
    assert seen >= 7
    choose(window, ("room", 0))
    window.plan.subject().change(odd, None)
    words = [action.text() for menu in window.findChildren(QMenu) for action in menu.actions()]
    assert "&Undo Set <b>R&&D" in words
    assert window.windowHandle().title() == "* [*] &amp.toml - Yellow Man editor"
