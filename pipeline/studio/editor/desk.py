"""What all the editor's widgets share: the map, what is selected, and the tool in hand."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from pipeline.editing.catalogue import Catalogue, Entry, check_map
from pipeline.editing.document import Document
from pipeline.editing.forms import with_field
from pipeline.editing.keeping import MapFile
from pipeline.editing.tables import Table
from pipeline.levels.findings import Findings, Spot
from yellowman.errors import UserError


class Tool(NamedTuple):
    name: str
    key: str
    help: str


class Desk(QObject):
    changed = Signal()
    replaced = Signal()
    """It is now a map of another game or kind."""
    chose = Signal()
    """The selection or the tool is another."""
    learnt = Signal()
    """There are new findings, or a new trail."""
    said = Signal(str)

    def __init__(self, file: MapFile, text: str, tool: Tool) -> None:
        super().__init__()
        self.file, self.document = file, Document(text, file.path)
        self.catalogue = Catalogue(self.data, file.path)
        self.chosen: list[Any] = []
        """Addresses in a map of rooms, and cells in a grid."""
        self.tool: Tool | Entry = tool
        self.brushes: dict[Entry, Table] = {}
        """The fields that each entry of the palette is placed with."""
        self.findings = Findings()
        self.trail: tuple[Spot, ...] = ()

    @property
    def data(self) -> Table:
        return self.document.data

    @property
    def is_unsaved(self) -> bool:
        return not self.file.holds(self.document.text)

    def act(self, action: str, operation: Callable[[], Table | tuple[Table, list[Any]]]) -> bool:
        """One step to undo. An operation gives the new data, and perhaps what to select."""
        before = self.document.text
        try:
            result = operation()
            data, chosen = result if isinstance(result, tuple) else (result, self.chosen)
            self.document.change(data, action)
        except UserError as error:
            self.said.emit(error.cause)
            self.chose.emit()
            return False
        self.chosen = chosen
        self._follow(before)
        return True

    def load(self, text: str, action: str) -> None:
        check_map(text, self.file.path)
        before, self.chosen = self.document.text, []
        self.document.replace_text(text, action)
        self._follow(before)

    def undo(self) -> None:
        self._travel("Undid", self.document.undoable, self.document.undo)

    def redo(self) -> None:
        self._travel("Redid", self.document.redoable, self.document.redo)

    def choose(self, chosen: list[Any]) -> None:
        self.chosen = chosen
        self.chose.emit()

    def take(self, tool: Tool | Entry) -> None:
        self.tool = tool
        self.choose([] if isinstance(tool, Entry) else self.chosen)

    def set_brush(self, entry: Entry, name: str, value: Any) -> None:
        try:
            self.brushes[entry] = with_field(self.brushes.get(entry, {}), entry.fields, name, value)
        except UserError as error:
            self.said.emit(error.cause)

    def learn(self, findings: Findings) -> None:
        """The last solids and passages stand in until the checks get as far as those."""
        if not findings.is_complete:
            findings = findings._replace(
                solids=findings.solids or self.findings.solids,
                passages=findings.passages or self.findings.passages,
            )
        self.findings = findings
        self.learnt.emit()

    def remember(self) -> None:
        """Keep any unsaved work where it outlives a crash."""
        try:
            self.file.remember(self.document.text)
        except UserError as error:
            self.said.emit(f"Save often: unsaved work would not outlive a crash, since {error}")

    def _travel(self, verb: str, action: str | None, step: Callable[[], None]) -> None:
        if action is not None:
            before = self.document.text
            step()
            self._follow(before)
            self.said.emit(f"{verb}: {action}.")

    def _follow(self, before: str) -> None:
        if self.document.text != before:
            self.trail, self.findings = (), self.findings._replace(is_complete=False)
            if not self.catalogue.suits(self.data):
                self.catalogue, self.chosen = Catalogue(self.data, self.file.path), []
                self.replaced.emit()
            self.changed.emit()
        self.chose.emit()
        self.remember()
