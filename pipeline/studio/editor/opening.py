"""Starts the editor: on a map, on a template, or on the work that a crash interrupted."""

import gc
import os
import signal
import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QCommandLinkButton, QDialog, QVBoxLayout

from pipeline.editing.keeping import MapFile
from pipeline.files import read_text
from pipeline.studio.editor import NEEDS, inks
from pipeline.studio.editor.canvas import SELECT
from pipeline.studio.editor.desk import Desk
from pipeline.studio.editor.widgets import CANCEL, Role, ask, label, window_title
from pipeline.studio.editor.window import Window
from yellowman.errors import UserError
from yellowman.games.game import NAMES, find_game
from yellowman.paths import SOURCES

TEMPLATES = SOURCES / "maps" / "templates"
_COLLECTING_MS, _GARBAGE = 5000, 50_000


def edit(path: Path, game: str | None) -> None:
    if window := open_window(path, game):
        # Qt's loop would swallow Ctrl+C, which is looked for only when Python next runs.
        signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window.close))
        # The threads that listen to child processes must never be the ones to free a widget.
        gc.disable()
        collector = QTimer(window, interval=_COLLECTING_MS)
        collector.timeout.connect(lambda: gc.get_count()[0] > _GARBAGE and gc.collect())
        collector.start()
        try:
            QApplication.exec()
        finally:
            window.end_children()
            gc.enable()


def open_window(path: Path, game: str | None = None) -> Window | None:
    """None if the user backs out."""
    file = MapFile(path)
    text, unsaved = file.read(), file.unsaved()
    desk = None if text is None else Desk(file, text, SELECT)
    if desk and game not in (None, desk.catalogue.game):
        raise UserError(f"is a map of the game {desk.catalogue.game}. Leave out --game.", path)
    start_qt()
    if unsaved:
        answers = {"&Restore": Role.AcceptRole, "&Discard": Role.DestructiveRole}
        question = f"The editor was stopped with unsaved work on {path.name}. Restore it?"
        answer = ask(None, question, answers | CANCEL)
        if answer == "Cancel":
            return None
        if answer == "Restore":
            desk = desk or Desk(file, unsaved.text, SELECT)
            file.resume(unsaved)
            desk.load(unsaved.text, "Restore unsaved work")
        else:
            file.forget()
    if not desk:
        if not (game := game or _choose_game(path)):
            return None
        desk = Desk(file, read_text(TEMPLATES / f"{game}.toml"), SELECT)
    window = Window(desk)
    window.show()
    return window


def _choose_game(path: Path) -> str | None:
    layout = QVBoxLayout(dialogue := QDialog())
    dialogue.setWindowTitle(window_title(f"New map: {path.name}"))
    layout.addWidget(label("Which game is it for?"))
    for number, name in enumerate(NAMES, 1):
        layout.addWidget(button := QCommandLinkButton(name, find_game(name).goal))
        button.setIcon(QIcon())
        button.clicked.connect(partial(dialogue.done, number))
    dialogue.setMinimumWidth(480)
    return (None, *NAMES)[dialogue.exec()]


def start_qt() -> None:
    if not QApplication.instance():
        qInstallMessageHandler(_explain_no_display)
        inks.dress(QApplication(["yellowman"]))
        qInstallMessageHandler(None)


def _explain_no_display(kind: QtMsgType, _: QMessageLogContext, words: str) -> None:
    """Qt aborts once this returns, with a page of advice about plugins."""
    if kind == QtMsgType.QtFatalMsg:
        print(f"error: The editor cannot open a window. {NEEDS}", file=sys.stderr, flush=True)
        os._exit(1)
