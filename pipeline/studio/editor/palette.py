"""The list of tools, and of all that a game's maps can hold."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from pipeline.editing.catalogue import Entry
from pipeline.studio.editor import inks
from pipeline.studio.editor.desk import Desk, Tool
from pipeline.studio.editor.widgets import tip


class Palette(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.search = QLineEdit(placeholderText="Find (/)", clearButtonEnabled=True)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._take_first)
        self.list = QListWidget()
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemPressed.connect(lambda item: self._take(self.list.row(item)))
        self._rows: list[Tool | Entry | None] = []
        """None is a heading."""
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 3, 0, 0)
        layout.addWidget(self.search)
        layout.addWidget(self.list)
        desk.chose.connect(self._follow)

    def fill(self, tools: Sequence[Tool]) -> None:
        self.list.clear()
        self._rows, group = [], ""
        offered: list[Tool | Entry] = [*tools, *self._desk.catalogue.entries]
        for each in offered:
            if isinstance(each, Tool):
                item = QListWidgetItem(f"{each.name} ({each.key})")
            else:
                if group != (group := each.group):
                    self._add(heading := QListWidgetItem(group.upper()), None)
                    heading.setFlags(Qt.ItemFlag.NoItemFlags)
                item = QListWidgetItem(inks.icon(each.name, group), "")
            item.setToolTip(tip(each.help))
            self._add(item, each)
        self._follow()

    def count(self, census: Mapping[str, int]) -> None:
        for number, row in enumerate(self._rows):
            if isinstance(row, Entry):
                many = f"  ×{census[row.name]}" if census.get(row.name) else ""
                self.list.item(number).setText(row.name.replace("_", " ") + many)

    def _add(self, item: QListWidgetItem, row: Tool | Entry | None) -> None:
        self.list.addItem(item)
        self._rows.append(row)

    def _follow(self) -> None:
        if self._desk.tool in self._rows:
            self.list.setCurrentRow(self._rows.index(self._desk.tool))

    def _matches(self) -> list[int]:
        """The closest first: by name, and then by what its help says."""
        words = self.search.text().strip().lower().replace(" ", "_")
        ranks = {
            number: (name != words, not name.startswith(words), words not in name)
            for number, row in enumerate(self._rows)
            if row and words in f"{(name := row.name.lower())} {row.help.lower()}"
        }
        return sorted(ranks, key=ranks.__getitem__)

    def _filter(self, text: str) -> None:
        shown = set(self._matches())
        for number in range(len(self._rows)):
            self.list.setRowHidden(number, bool(text.strip()) and number not in shown)

    def _take_first(self) -> None:
        for number in self._matches()[:1]:
            self._take(number)

    def _take(self, number: int) -> None:
        if row := self._rows[number]:
            self.search.clear()
            self._desk.take(row)
