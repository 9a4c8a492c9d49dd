"""Draws the top page of the menus, and notes where the mouse can point."""

import math
from collections.abc import Mapping

from yellowman.bindings import DETAIL, LOOKING, SCHEMES, WALKING
from yellowman.view import ornaments
from yellowman.view.canvas import (
    ASH,
    LOZENGE,
    NIGHT,
    Box,
    Canvas,
)
from yellowman.view.input import Input
from yellowman.view.menu import COLUMNS, SHOWN_ROWS, Menus, Page, Row, Spot
from yellowman.view.options import SIDES
from yellowman.view.ornaments import Cap

_FADE_SECONDS = 0.18
_PANEL = (840, 578)
_ROW_HEIGHT, _NOTE_HEIGHT, _CELL_WIDTH = 32, 20, 156


def draw_menus(canvas: Canvas, menus: Menus) -> None:
    page = menus.pages[-1]
    menus.spots = []
    canvas.opacity = menus.pages[0].age / (menus.pages[0].deaf_for or _FADE_SECONDS)
    canvas.opacity = 1.0 if len(menus.pages) > 1 else canvas.opacity
    if page.style == "title":
        _title(canvas, menus, page)
    else:
        canvas.vignette(NIGHT.faded(0.8), 0.5)
        {"panel": _panel, "plain": _plain, "lesson": _lesson}[page.style](canvas, menus, page)
        _footer(canvas, menus, page)
    menus.spots.reverse()
    canvas.opacity = 1.0


def _title(canvas: Canvas, menus: Menus, page: Page) -> None:
    x, y = max(300.0, canvas.width * 0.27), canvas.height / 2
    canvas.vignette(NIGHT.faded(0.7))
    canvas.glow(Box.about(x - 40, y, 1050, 1500), NIGHT.faded(0.8), 1.5)
    # The heading gives way to a long list.
    heading, buttons = 254 if page.line else 214, _buttons_height(page)
    size = min(1.0, (canvas.height - buttons - 64) / heading)
    top = y - (buttons + heading * size) / 2 + 16
    ornaments.emblem(canvas, x, top + 14 * size, 76 * size, page.age)
    canvas.text(
        page.title, x, top + 108 * size, 98 * size, canvas.theme.accent, room=540, gilt=True
    )
    ornaments.rule(canvas, x, top + 172 * size, 540)
    canvas.text(page.line, x, top + 204 * size, 27, canvas.theme.text, room=520)
    _buttons(canvas, menus, page, x, top + (heading + 8) * size + 4)


def _plain(canvas: Canvas, menus: Menus, page: Page) -> None:
    top = (canvas.height - 46 * len(page.rows)) / 2 - 70
    canvas.glow(Box.about(canvas.width / 2, canvas.height / 2, 1000, 1000), NIGHT.faded(0.6), 1.5)
    ornaments.heading(canvas, page.title, page.line, top, 64)
    _buttons(canvas, menus, page, canvas.width / 2, top + (140 if page.line else 104))


def _buttons(canvas: Canvas, menus: Menus, page: Page, x: float, top: float) -> None:
    for index, row in enumerate(page.rows):
        _button(canvas, menus, page, index, Box.about(x, top, 420, 46), 33 if row.note else 31)
        if row.note:
            colour = canvas.theme.text if index == page.row else ASH
            canvas.text(row.note, x, top + 28, 19, colour, room=500)
            menus.spots.append(Spot(Box.about(x, top + 33, 420, _NOTE_HEIGHT), index))
        top += 46 + _NOTE_HEIGHT * bool(row.note)
    canvas.text(page.rows[page.row].advice, x, top + 12, 22, ASH, room=2 * x - 60)


def _buttons_height(page: Page) -> float:
    return sum(46 + _NOTE_HEIGHT * bool(row.note) for row in page.rows)


def _button(canvas: Canvas, menus: Menus, page: Page, index: int, box: Box, size: float) -> None:
    label, is_chosen = page.rows[index].label, index == page.row
    x, y = box.left + box.width / 2, box.top + box.height / 2
    if is_chosen:
        reach = canvas.measure(label, size) / 2 + 24 + 2 * math.sin(4 * page.age)
        canvas.glow(
            Box.about(x, y, box.width + 120, 1.5 * box.height), canvas.theme.glow.faded(0.3)
        )
        for side in (-1, 1):
            canvas.text(LOZENGE, x + side * reach, y, size, canvas.theme.accent)
    canvas.text(
        label, x, y, size, canvas.theme.accent if is_chosen else canvas.theme.text.faded(0.88)
    )
    menus.spots.append(Spot(box, index))


def _panel(canvas: Canvas, menus: Menus, page: Page) -> None:
    x = canvas.width / 2
    box = Box.about(x, canvas.height / 2 - 17, *_PANEL)
    ornaments.panel(canvas, box)
    last, top, foot = len(page.rows) - 1, box.top + 94, box.top + box.height
    lines = Box(box.left + 34, top, box.width - 78, SHOWN_ROWS * _ROW_HEIGHT)
    canvas.text(page.title, lines.left + 14, box.top + 48, 44, canvas.theme.accent, 0, gilt=True)
    for y in (top - 6, top + lines.height + 6):
        canvas.box(
            Box(lines.left, y, box.width - 68, 1.01 / canvas.scale), canvas.theme.trim.faded(0.6)
        )
    if page.rows[0].action:
        for column, name in enumerate(("Key", "Other key", "Gamepad")):
            cell = _cell(lines, column)
            canvas.text(name, cell.left + cell.width / 2, top - 26, 21, ASH)
    for index in range(page.first, min(page.first + SHOWN_ROWS, last)):
        line = lines._replace(top=top + (index - page.first) * _ROW_HEIGHT, height=_ROW_HEIGHT)
        _line(canvas, menus, page, index, line)
    if last > SHOWN_ROWS:
        track = Box(lines.left + lines.width + 6, top, 4, lines.height)
        each = track.height / last
        canvas.box(track, canvas.theme.trim.faded(0.25))
        canvas.box(
            track._replace(top=top + page.first * each, height=SHOWN_ROWS * each),
            canvas.theme.accent,
        )
        menus.spots.append(Spot(track.grown(9), 0, "scroll"))
    canvas.text(page.rows[page.row].advice, x, foot - 72, 21, ASH, room=box.width - 70)
    _button(canvas, menus, page, last, Box.about(x, foot - 35, 240, 38), 27)


def _lesson(canvas: Canvas, menus: Menus, page: Page) -> None:
    """The rules on the left, and the player's own keys on the right."""
    assert page.lesson
    x, theme = canvas.width / 2, canvas.theme
    box = Box.about(x, canvas.height / 2 - 17, *_PANEL)
    ornaments.panel(canvas, box)
    ornaments.heading(canvas, page.title, page.line, box.top + 50, 46)
    top, height = box.top + 156, 350
    canvas.box(Box(box.left + 522, top, 1.01 / canvas.scale, height), theme.trim.faded(0.6))
    for size in range(22, 11, -1):
        points = [canvas.wrap(point, size, 445) for point in page.lesson.points]
        spare = height - 1.15 * size * sum(map(len, points))
        if spare > 10 * len(points):
            break
    y = top + spare / len(points) / 2 + 0.5 * size
    for lines in points:
        canvas.text(LOZENGE, box.left + 42, y, 24, theme.accent)
        for line in lines:
            canvas.text(line, box.left + 60, y, size, theme.text, 0)
            y += 1.15 * size
        y += spare / len(points)

    keys = _keys(menus.input, page.lesson.actions)
    for index, (title, labels) in enumerate(keys):
        y, width = top + (index + 0.5) * height / len(keys), 132 / max(1, len(labels))
        colour = theme.text if labels else theme.accent
        canvas.text(title, box.left + 540, y, 22, colour, 0, room=130)
        for place, label in enumerate(labels):
            ornaments.cap(canvas, label, Box(box.left + 680 + place * width, y - 14, width - 3, 29))
    _button(canvas, menus, page, 0, Box.about(x, box.top + box.height - 37, 240, 38), 29)


def _keys(source: Input, actions: Mapping[str, str]) -> list[tuple[str, list[str]]]:
    """What each line is for, and its keys. One that has none is a heading."""
    keys, names = list[tuple[str, list[str]]](), SCHEMES[source.scheme]
    for seat in range(max(1, source.people)):
        if source.people > 1:
            keys.append((f"{SIDES[seat]} player", []))
        keys.append(("Swim" if "sink" in names else "Walk", source.labels(*WALKING, seat=seat)))
        if LOOKING[0] in names:
            keys.append(("Look", source.labels(*LOOKING) if source.device == "pad" else ["Mouse"]))
        keys += [(title, source.labels(*own.split(), seat=seat)) for own, title in actions.items()]
    if DETAIL[0] in names:
        keys.append(("Detail", source.labels(*DETAIL)))
    return [*keys, ("Pause", source.labels("pause"))]


def _line(canvas: Canvas, menus: Menus, page: Page, index: int, box: Box) -> None:
    row, is_chosen = page.rows[index], index == page.row
    if is_chosen:
        canvas.box(box, canvas.theme.glow.faded(0.17), 6)
    colour = canvas.theme.accent if is_chosen else canvas.theme.text
    room = box.width - 28 - len(COLUMNS) * (_CELL_WIDTH + 8) * bool(row.action)
    canvas.text(row.label, box.left + 14, box.top + box.height / 2, 23, colour, 0, room=room)
    menus.spots.append(Spot(box, index))
    if row.action:
        _bindings(canvas, menus, page, index, box)
    elif row.value:
        _value(canvas, menus, row, index, box, is_chosen)


def _value(canvas: Canvas, menus: Menus, row: Row, index: int, box: Box, is_chosen: bool) -> None:
    assert row.value
    x, y = box.left + box.width - 190, box.top + box.height / 2
    colour = canvas.theme.accent if is_chosen else canvas.theme.text
    for side, arrow in ((-1, "◀"), (1, "▶")) if row.turn else ():
        canvas.text(
            arrow, x + 162 * side, y, 24, canvas.theme.accent if is_chosen else canvas.theme.trim
        )
        place = Box.about(x + 162 * side, y, 44, box.height)
        menus.spots.append(Spot(place, index, "less" if side < 0 else "more"))
    if row.slider:
        track, share = Box(x - 132, y - 3, 196, 6), row.slider.share()
        ornaments.bar(canvas, track, share, canvas.theme.accent if is_chosen else canvas.theme.trim)
        canvas.text(LOZENGE, track.left + share * track.width, y, 52, colour)
        canvas.text(row.value(), x + 140, y, 23, colour, 1)
        menus.spots.append(Spot(track._replace(top=box.top, height=box.height), index, "slider"))
    else:
        canvas.text(row.value(), x, y, 23, colour, room=290)


def _cell(line: Box, column: int) -> Box:
    left = line.left + line.width - (len(COLUMNS) - column) * (_CELL_WIDTH + 8)
    return Box(left, line.top + 3, _CELL_WIDTH, line.height - 6)


def _bindings(canvas: Canvas, menus: Menus, page: Page, index: int, box: Box) -> None:
    action = page.rows[index].action
    assert action
    for column, (device, slot) in enumerate(COLUMNS):
        names, cell = menus.settings.bindings[device, action], _cell(box, column)
        label = menus.input.label(device, names[slot]) if slot < len(names) else ""
        if (index, column) == (page.row, page.column):
            if menus.listening:
                label = f"Press it ({math.ceil(menus.listening)})"
                canvas.glow(
                    cell.grown(26), canvas.theme.glow.faded(0.7 + 0.3 * math.sin(7 * page.age)), 2
                )
            ornaments.cap(canvas, label, cell)
            canvas.box(cell.grown(1), canvas.theme.accent, 5, 2.6)
        else:
            ornaments.cap(canvas, label, cell, 1 if label else 0.3)
        menus.spots.append(Spot(cell.grown(3), index, "cell", column))


def _footer(canvas: Canvas, menus: Menus, page: Page) -> None:
    has_pad, row = menus.input.device == "pad", page.rows[page.row]
    choose, back, clear = map(Cap, ("A", "B", "X") if has_pad else ("Enter", "Esc", "Delete"))
    parts: list[str | Cap] = [choose, "Choose  "]
    if menus.listening:
        is_key = COLUMNS[page.column][0] == "key"
        wanted = "a key or a mouse button" if is_key else "a button or push a stick"
        parts = [f"Press {wanted}, or wait to cancel."]
    elif row.action:
        parts = [choose, "Rebind  ", clear, "Clear  "]
    elif row.turn:
        parts = [Cap("◀"), Cap("▶"), "Change  "]
    if page.can_leave and not menus.listening:
        parts += [back, "Back"]
    ornaments.phrase(canvas, parts, canvas.width / 2, canvas.height - 24, 19, ASH)
