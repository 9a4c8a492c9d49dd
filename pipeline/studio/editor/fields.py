"""A widget for each shape of value that the schema can ask for."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QLocale, QObject, Qt
from PySide6.QtGui import QColor, QValidator
from PySide6.QtWidgets import (
    QCheckBox,
    QColorDialog,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QSizePolicy,
    QWidget,
)

from pipeline.editing import forms
from pipeline.editing.tables import typed, with_value
from pipeline.files import as_text, composed
from pipeline.studio.editor import inks
from pipeline.studio.editor.widgets import button, label, line, tip

_Setter = Callable[[Any], None]
UNSET = "none"
_MOST_ROWS = 100
_State = QValidator.State


class Sources(NamedTuple):
    choices: Callable[[forms.Choice], list[Any]]
    starter: Callable[[forms.Shape], Any]
    reshape: Callable[[], None]
    """Call when a change needs other widgets."""


def field_widget(shape: forms.Shape, value: Any, change: _Setter, sources: Sources) -> QWidget:
    """`value` must be valid, or None where it may be unset."""
    match shape:
        case forms.Flag():
            return _check_box(bool(value), change)
        case forms.Number():
            return _NumberBox(shape, value, change)
        case forms.Words(is_colour=True):
            return _colour(value, change, sources)
        case forms.Words():
            return _words(shape, value, change)
        case forms.Choice():
            return _combo(sources.choices(shape), value, change)
        case forms.Row():
            return _row(shape, value, change, sources)
        case forms.Listed():
            return _list(shape, value, change, sources)
        case forms.Group():
            return _group(shape, value, change, sources)
    return _either(shape, value, change, sources)


class _Parts:
    """A value whose parts each have a widget, and change one after another."""

    def __init__(self, value: Any, change: _Setter) -> None:
        self.value, self._change = value, change

    def of(self, step: str | int) -> _Setter:
        return partial(self._set, step)

    def _set(self, step: str | int, part: Any) -> None:
        self.value = with_value(self.value, (step,), part)
        self._change(self.value)


class _NoWheel(QObject):
    """Scrolling past a field must not change it."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False


def _calm(widget: QWidget) -> None:
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    widget.installEventFilter(_NoWheel(widget))
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    widget.setMinimumWidth(48)


class _NumberBox(QDoubleSpinBox):
    def __init__(self, shape: forms.Number, value: float, change: _Setter) -> None:
        super().__init__(decimals=0 if shape.is_whole else 6)
        self.setKeyboardTracking(False)
        locale = QLocale.c()
        locale.setNumberOptions(QLocale.NumberOption.RejectGroupSeparator)
        self.setLocale(locale)
        self.setRange(shape.least, shape.most)
        span = shape.most - shape.least
        self.setSingleStep(1 if shape.is_whole else 0.1 if span < 5 else 15 if span == 720 else 0.5)
        self.setValue(value)
        self.setToolTip(f"From {shape.least:g} to {shape.most:g}")
        self.valueChanged.connect(lambda number: change(typed(number)))
        _calm(self)

    def textFromValue(self, value: float) -> str:
        return str(typed(value))

    def validate(self, text: str, place: int) -> tuple[QValidator.State, str, int]:
        """Qt would drop each key that it dislikes, and take 2,5 for 25 and 500 for 50."""
        text = text.replace(",", ".")
        state, *_ = super().validate(text, place)
        return state if state == _State.Acceptable else _State.Intermediate, text, place

    def fixup(self, text: str) -> str:
        """The nearest number that is allowed. What is no number changes nothing."""
        with suppress(ValueError):
            if not math.isnan(number := float(text)):
                return f"{min(self.maximum(), max(self.minimum(), number)):.{self.decimals()}f}"
        return text


def _check_box(is_checked: bool, change: _Setter) -> QCheckBox:
    box = QCheckBox()
    box.setChecked(is_checked)
    box.setFixedSize(box.sizeHint())
    box.setStyleSheet(f"QCheckBox::indicator:unchecked {{ border: 1px solid {inks.DIM.name()} }}")
    box.toggled.connect(change)
    return box


def _words(shape: forms.Words, value: str | None, change: _Setter) -> QLineEdit:
    edit = QLineEdit(value or "", placeholderText=UNSET)
    edit.setMaxLength(shape.longest or edit.maxLength())

    def finish() -> None:
        if edit.isModified():
            edit.setModified(False)
            change(composed(as_text(edit.text())).strip() or None)

    edit.editingFinished.connect(finish)
    return edit


def _colour(value: str | None, change: _Setter, sources: Sources) -> QWidget:
    def take(text: str | None) -> None:
        change(QColor(text).name() if text and QColor.isValidColorName(text) else text)
        sources.reshape()

    def ask() -> None:
        if (colour := QColorDialog.getColor(QColor(value or "#ffffff"), swatch.window())).isValid():
            take(colour.name())

    swatch = button("   ", ask)
    swatch.setStyleSheet(f"background: {QColor(value or inks.PAPER).name()}")
    return line(swatch, _words(forms.Words(), value, take))


def _combo(
    values: list[Any], value: Any, change: _Setter, names: list[str] | None = None
) -> QWidget:
    values = values if value in values else [*values, value]
    combo = QComboBox(maxVisibleItems=20)
    combo.addItems(names or [UNSET if each is None else str(each) for each in values])
    combo.setCurrentIndex(values.index(value))
    combo.activated.connect(lambda index: change(values[index]))
    _calm(combo)
    return combo


def _row(shape: forms.Row, value: list[Any], change: _Setter, sources: Sources) -> QWidget:
    part, widgets = _Parts(value, change), list[QWidget]()
    for index, each in enumerate(shape.parts):
        if shape.is_place and index < 3:
            widgets.append(label("xyz"[index], is_dim=True))
        widgets.append(field_widget(each, value[index], part.of(index), sources))
    return line(*widgets)


def _list(shape: forms.Listed, value: list[Any], change: _Setter, sources: Sources) -> QWidget:
    part = _Parts(value, change)

    def resize(index: int, entry: Any) -> None:
        part.of(index)(entry)
        sources.reshape()

    rows = []
    for index, each in enumerate(value[:_MOST_ROWS]):
        remove = button("−", partial(resize, index, None))
        remove.setEnabled(len(value) > shape.fewest)
        rows.append(line(field_widget(shape.each, each, part.of(index), sources), remove))
    add = button("+ Add", lambda: resize(len(value), sources.starter(shape.each)))
    add.setEnabled(shape.most is None or len(value) < shape.most)
    return line(*rows, add, is_upright=True)


def _group(shape: forms.Group, value: Any, change: _Setter, sources: Sources) -> QWidget:
    part, form = _Parts(value, change), QFormLayout(holder := QWidget())
    form.setContentsMargins(0, 0, 0, 0)
    form.setVerticalSpacing(3)
    for field in shape.fields:
        held, name = value.get(field.name, field.default), label(field.name)
        name.setToolTip(tip(field.help))
        form.addRow(name, field_widget(field.shape, held, part.of(field.name), sources))
    return holder


def _either(shape: forms.Either, value: Any, change: _Setter, sources: Sources) -> QWidget:
    first, *others = shape.options
    if not others and isinstance(first, forms.Choice):
        return _combo([None, *sources.choices(first)], value, change)
    if not others and isinstance(first, forms.Words):
        return field_widget(first, value, change, sources)
    held = next((each for each in shape.options if forms.fits(each, value)), None)

    def switch(option: forms.Shape | None) -> None:
        if option != held:
            change(None if option is None else sources.starter(option))
            sources.reshape()

    inner = [field_widget(held, value, change, sources)] if held else []
    if not others:
        return line(
            _check_box(bool(held), lambda is_set: switch(first if is_set else None)), *inner
        )
    usable = (it for it in shape.options if not isinstance(it, forms.Choice) or sources.choices(it))
    options = [*[None] * shape.may_be_unset, *usable]
    options += [held] * (held not in options)
    if len(options) == 1:
        return inner[0]
    combo = _combo(options, held, switch, list(map(_name, options)))
    return line(combo, *inner, is_upright=isinstance(held, forms.Group))


def _name(shape: forms.Shape | None) -> str:
    if isinstance(shape, forms.Group):
        return shape.name
    return {forms.Number: "number", forms.Choice: "named", type(None): UNSET}.get(
        type(shape), "other"
    )
