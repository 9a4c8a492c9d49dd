"""The fields of what is selected, or of what is about to be placed."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFormLayout, QLabel, QScrollArea, QWidget

from pipeline.editing.forms import Field
from pipeline.editing.tables import with_value
from pipeline.studio.editor import inks
from pipeline.studio.editor.desk import Desk
from pipeline.studio.editor.fields import Sources, field_widget
from pipeline.studio.editor.subjects import Subject
from pipeline.studio.editor.widgets import button, label, line, tip

_LABELS = {"grid": "grid of copies", "step": "their step"}
_LAST = ("grid", "step", "outline")
"""These are seldom typed."""


class Inspector(QScrollArea):
    finished = Signal()
    """It has no more use for the keyboard."""

    def __init__(self, desk: Desk, subject: Callable[[], Subject]) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._desk, self._subject = desk, subject
        self._shown: Subject | None = None
        """With the values that the widgets hold."""
        self._made_for: Subject | None = None
        self._chosen: object = None
        self._data = desk.data
        """The map that the widgets are known to suit."""
        # Later, since a widget cannot be destroyed while it is signalling.
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._refresh)
        desk.chose.connect(self._timer.start)
        self._timer.start()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.finished.emit()

    def _refresh(self) -> None:
        """Widgets are kept while they are right, so that Tab goes on to the next."""
        is_same = (tuple(self._desk.chosen), self._desk.tool) == self._chosen
        if not (is_same and self._shown and _held(self._shown) == _held(self._subject())):
            if (typing := self.window().focusWidget()) and self.isAncestorOf(typing):
                self.finished.emit()  # So that it takes what was being typed.
            self._shown = self._made_for = self._subject()
            self._chosen = tuple(self._desk.chosen), self._desk.tool
            place = self.verticalScrollBar().value() * is_same
            if old := self.takeWidget():
                old.deleteLater()
            self.setWidget(self._page(self._made_for))
            self.verticalScrollBar().setValue(place)
        self._data = self._desk.data

    def _page(self, subject: Subject) -> QWidget:
        form = QFormLayout(page := QWidget())
        form.setVerticalSpacing(4)
        form.addRow(title := label(subject.title[:60]))
        title.setStyleSheet("font-weight: bold")
        if subject.help:
            form.addRow(_wrapped(label(subject.help, is_dim=True)))
        for key in sorted(subject.strays):
            form.addRow(label(key[:30]), self._fault(key, "There is no such key."))
        for field in sorted(subject.fields, key=lambda field: field.name in _LAST):
            if self._desk.catalogue.is_offered(field) or field.name in subject.values:
                name = label(_LABELS.get(field.name, field.name))
                widget = self._widget(subject, field)
                name.setToolTip(tip(field.help))
                widget.setToolTip(tip(field.help) or widget.toolTip())
                widget.setAccessibleName(field.name)
                form.addRow(name, widget)
        return page

    def _widget(self, subject: Subject, field: Field) -> QWidget:
        catalogue, data = self._desk.catalogue, self._desk.data
        sources = Sources(
            partial(catalogue.choices, data=data),
            partial(catalogue.starter, data=data, near=subject.near),
            self._reshape,
        )
        value = subject.values.get(field.name, field.default)
        if value is None and field.is_required:
            value = sources.starter(field.shape)
            if self._desk.chosen:
                return self._fault(field.name, "It is missing.", value)
        elif field.name in subject.values and (fault := field.fault(value)):
            remedy = sources.starter(field.shape) if field.is_required else None
            return self._fault(field.name, fault, remedy)
        return field_widget(field.shape, value, partial(self._change, subject, field.name), sources)

    def _fault(self, name: str, words: str, remedy: Any = None) -> QWidget:
        shown = _wrapped(label(words))
        shown.setStyleSheet(f"color: {inks.FATAL.name()}")

        def reset() -> None:
            self._subject().change(name, remedy)

        return line(shown, button("Reset", reset))

    def _change(self, subject: Subject, name: str, value: Any) -> None:
        """`subject` is what the widget was made for, even if a click has since chosen another."""
        if subject is not self._made_for or self._desk.data is not self._data:
            return  # What was being typed into has changed or gone, as by a load from the disk.
        if self._shown:
            self._shown = self._shown._replace(
                values=with_value(self._shown.values, (name,), value)
            )
        subject.change(name, value)
        self._data = self._desk.data
        self._timer.start()

    def _reshape(self) -> None:
        self._shown = None
        self._timer.start()


def _held(subject: Subject) -> object:
    values = [subject.values.get(field.name, field.default) for field in subject.fields]
    return subject.title, subject.fields, sorted(subject.strays), values


def _wrapped(words: QLabel) -> QLabel:
    words.setWordWrap(True)
    return words
