"""The one build of the games' assets, for which the live view and the playtests both wait."""

from PySide6.QtCore import QObject, Signal

from pipeline.studio.editor.child import Child


class Assets(QObject):
    said = Signal(object)
    """Words on its progress. The last is empty, unless the build failed."""
    ended = Signal()
    """Even after a failure: the map being edited may be the shipped one that caused it."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.is_building = True
        self._builder = Child("pipeline.studio.editor.builder:build", parent=self)
        self._builder.heard.connect(self.said)
        self._builder.ended.connect(self._end)

    def close(self) -> None:
        self._builder.close()

    def _end(self) -> None:
        self.is_building = False
        self.ended.emit()
