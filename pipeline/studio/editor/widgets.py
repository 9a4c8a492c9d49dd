"""Small widgets, and the ways to show a user's text in one. Qt would read markup in it."""

import html
import re
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QLabel, QMessageBox, QToolButton, QWidget

Role = QMessageBox.ButtonRole
CANCEL = {"Cancel": Role.RejectRole}


def label(text: str = "", is_dim: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText)
    made.setEnabled(not is_dim)
    return made


def tip(text: str) -> str:
    """A tooltip has no plain format."""
    return f"<p>{html.escape(text)}</p>" if text else ""


def one_line(text: str) -> str:
    return re.sub(r"\s", " ", text)


def menu_text(text: str) -> str:
    """An ampersand would underline a letter, and a tab begin the shortcut."""
    return one_line(text).replace("&", "&&")


def window_title(text: str) -> str:
    """Qt would take [*] for the place of its own mark."""
    return one_line(text).replace("[*]", "[*][*]")


def ask(parent: QWidget | None, question: str, answers: dict[str, Role]) -> str:
    """Esc gives the last answer, and Enter the first that destroys nothing."""
    box = QMessageBox(parent, text=question, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle("Yellow Man")
    buttons = [box.addButton(words, role) for words, role in answers.items()]
    box.setDefaultButton(next(it for it in buttons if box.buttonRole(it) != Role.DestructiveRole))
    box.setEscapeButton(buttons[-1])
    box.exec()
    box.deleteLater()
    return (box.clickedButton() or buttons[-1]).text().replace("&", "")


def line(*widgets: QWidget, is_upright: bool = False) -> QWidget:
    way = QBoxLayout.Direction.TopToBottom if is_upright else QBoxLayout.Direction.LeftToRight
    layout = QBoxLayout(way, holder := QWidget())
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(3)
    for widget in widgets:
        layout.addWidget(widget)
    return holder


def button(text: str, act: Callable[[], object] | None = None, help: str = "") -> QToolButton:
    made = QToolButton()
    made.setText(text)
    made.setToolTip(help)
    if act:
        made.clicked.connect(lambda: act())
    return made
