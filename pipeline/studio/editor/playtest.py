"""Plays the unsaved map: in the game's own window, or by its bot with none."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from pipeline.levels.findings import Spot
from pipeline.studio.editor.assets import Assets
from pipeline.studio.editor.child import Child
from pipeline.studio.editor.trial import Compiled, Order, Trial

_SETTLING_MS = 3000
"""Until a spare process is started, so that it takes no time from the editor or from a game."""


class Playtest(QObject):
    """Each run has a process of its own, which has loaded the engine before it is needed."""

    said = Signal(str)
    """Progress, a refusal or the result, as plain text."""
    ended = Signal()
    """The game or the bot's run is over."""
    tried = Signal(object)
    """The bot's `Trial`."""

    def __init__(self, path: Path, assets: Assets, parent: QObject | None = None) -> None:
        """`path` finds the map's props. It is neither read nor written."""
        super().__init__(parent)
        self._path, self._assets = path, assets
        self._running: dict[bool, Child] = {}
        """By whether it is the bot's."""
        self._spare: Child | None = None
        self._known: Compiled | None = None
        self._waiting: dict[bool, Order] = {}
        """For the assets."""
        self._timer = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._timer.timeout.connect(self._get_ready)
        assets.said.connect(self._hear_assets)
        assets.ended.connect(self._end_waiting)

    def play(self, text: str, spot: Spot | None) -> None:
        """From the standing place nearest a floor point, or the start. It ends any earlier game."""
        self.said.emit("Starting the game…")
        self._run(Order(text, self._known, False, spot))

    def try_bot(self, text: str) -> None:
        """It cancels any earlier trial."""
        self.said.emit("The bot is playing…")
        self._run(Order(text, self._known, True))

    def close(self) -> None:
        self._timer.stop()
        for child in filter(None, [self._spare, *self._running.values()]):
            child.close()
        self._spare, self._running, self._waiting = None, {}, {}

    def _run(self, order: Order) -> None:
        if self._assets.is_building:
            self._waiting[order.is_for_bot] = order
            return
        if earlier := self._running.get(order.is_for_bot):
            earlier.close()
        child = self._running[order.is_for_bot] = self._spare or self._start_child()
        self._spare = None
        child.send((self._path, order))
        self._timer.start()

    def _get_ready(self) -> None:
        self._spare = self._spare or self._start_child()

    def _hear_assets(self, words: str) -> None:
        if self._waiting and words:
            self.said.emit(words)

    def _end_waiting(self) -> None:
        self._timer.start()
        while self._waiting:
            self._run(self._waiting.popitem()[1])

    def _start_child(self) -> Child:
        child = Child("pipeline.studio.editor.playing:serve", parent=self)
        child.heard.connect(self._hear)
        child.ended.connect(partial(self._bury, child))
        return child

    def _hear(self, message: str | Compiled | Trial) -> None:
        if isinstance(message, Compiled):
            self._known = message
        elif isinstance(message, Trial):
            self.tried.emit(message)
        else:
            self.said.emit(message)

    def _bury(self, child: Child, status: int) -> None:
        if child is self._spare:
            self._spare = None
            return
        is_bot = self._running.get(True) is child
        del self._running[is_bot]
        if status:
            who = "bot" if is_bot else "game"
            self.said.emit(f"The {who} stopped unexpectedly (status {status}). Your map is safe.")
        self.ended.emit()
