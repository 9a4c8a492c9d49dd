"""The editor's real window, off the screen and with no processes behind it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from pipeline.studio.editor import opening, window


def _nothing(*_: object) -> None:
    pass


class _Idle(QObject):
    """In place of the build, the checks and the playtests."""

    found, said, tried, ended = Signal(object), Signal(str), Signal(object), Signal()
    submit = play = try_bot = close = _nothing

    def __init__(self, *_: object) -> None:
        super().__init__()


class _BlankView(QWidget):
    moved, picked = Signal(float, float, float, float), Signal(float, float, float)
    watch = stand = set_slice = highlight = follow = _nothing

    def __init__(self, *_: object) -> None:
        super().__init__()


@contextmanager
def lone_window(path: Path) -> Iterator[window.Window]:
    """Its unsaved work is kept beside the map, and dropped at the end."""
    settings = {"QT_QPA_PLATFORM": "offscreen", "YELLOWMAN_CONFIG": str(path.parent)}
    stand_ins = patch.multiple(
        window, Assets=_Idle, Backstage=_Idle, Playtest=_Idle, LiveView=_BlankView
    )
    with patch.dict(os.environ, settings), stand_ins:
        opened = opening.open_window(path)
        assert opened
        opened.resize(1680, 1000)
        opened.activateWindow()
        QApplication.processEvents()
        try:
            yield opened
        finally:
            opened.desk.file.forget()
            opened.desk.file.close()
            opened.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
