"""The parts that menus and HUDs are made of, so that all look alike."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from yellowman.view.canvas import (
    ASH,
    LOZENGE,
    NIGHT,
    Box,
    Canvas,
    Colour,
)

_SLATE = Colour(0.15, 0.14, 0.17)
_WHITE = Colour(1, 1, 1)


class Cap(NamedTuple):
    """The name of a key or a button, drawn as one."""

    label: str


Phrase = Sequence[str | Cap]


def rule(canvas: Canvas, x: float, y: float, width: float, opacity: float = 1) -> None:
    """A line that tapers away from a lozenge."""
    canvas.glow(Box.about(x, y, width, 4), canvas.theme.accent.faded(0.8 * opacity), 1.6)
    canvas.text(LOZENGE, x, y, 30, canvas.theme.accent.faded(opacity))


def panel(canvas: Canvas, box: Box) -> None:
    canvas.box(box, NIGHT.faded(0.9), 18)
    canvas.box(box, canvas.theme.trim, 18, 2)
    canvas.box(box.grown(-6), canvas.theme.trim.faded(0.45), 15, 1)
    for x in (box.left + 3, box.left + box.width - 3):
        for y in (box.top + 3, box.top + box.height - 3):
            canvas.text(LOZENGE, x, y, 26, canvas.theme.trim)


def emblem(
    canvas: Canvas, x: float, y: float, size: float, clock: float, opacity: float = 1
) -> None:
    """The theme's, in a flickering glow."""
    flicker = 0.5 + 0.08 * math.sin(11 * clock + x) + 0.06 * math.sin(17.3 * clock)
    canvas.glow(
        Box.about(x, y - size / 10, 1.9 * size, 2 * size),
        canvas.theme.glow.faded(flicker * opacity),
    )
    canvas.text(canvas.theme.emblem, x, y, size, canvas.theme.accent.faded(opacity), gilt=True)


def bar(canvas: Canvas, box: Box, share: float, colour: Colour, lost: float = 0) -> None:
    """A gauge. `lost` is a greater share, which it showed a moment ago."""
    cut = box.height / 2
    canvas.box(box.grown(3), NIGHT.faded(0.8), cut + 2)
    canvas.box(box.grown(3), canvas.theme.trim, cut + 2, 1)
    for part, tint in ((lost, canvas.theme.text), (share, colour)):
        canvas.box(box._replace(width=box.width * part), tint, cut)
    shine = Box(box.left, box.top, box.width * share, box.height * 0.6)
    canvas.glow(shine, _WHITE.faded(0.3), 1.5)


def cap(canvas: Canvas, label: str, box: Box, opacity: float = 1) -> None:
    canvas.box(box, _SLATE.faded(0.92 * opacity), 4)
    canvas.box(box, canvas.theme.trim.faded(opacity), 4, 1)
    x, y = box.left + box.width / 2, box.top + box.height / 2
    canvas.text(label, x, y, box.height * 0.7, canvas.theme.text.faded(opacity), room=box.width - 8)


def phrase(
    canvas: Canvas,
    parts: Phrase,
    x: float,
    y: float,
    size: float,
    colour: Colour,
    room: float = math.inf,
) -> None:
    """Words and keys in one centred line, on a patch of shade. It shrinks to fit `room`."""
    widths = [
        max(1.3, canvas.measure(part.label, 0.91) + 0.7)
        if isinstance(part, Cap)
        else canvas.measure(part, 1)
        for part in parts
    ]
    gap = 0.35
    ems = sum(widths) + gap * (len(parts) - 1)
    size = min(size, min(room, canvas.width - 40) / ems)
    shade = Box.about(x, y, 1.5 * ems * size + 120, 4 * size)
    canvas.glow(shade, NIGHT.faded(0.6 * colour.alpha), 1.6)
    x -= ems * size / 2
    for part, width in zip(parts, widths, strict=True):
        if isinstance(part, Cap):
            place = Box(x, y - 0.65 * size, width * size, 1.3 * size)
            cap(canvas, part.label, place, opacity=colour.alpha)
        else:
            canvas.text(part, x, y, size, colour, 0)
        x += (width + gap) * size


def heading(
    canvas: Canvas, title: str, line: str, y: float, size: float, opacity: float = 1
) -> None:
    """A gilt title in the middle, over a rule and a line of small text."""
    x, room = canvas.width / 2, canvas.width - 60
    canvas.text(title, x, y, size, canvas.theme.accent.faded(opacity), room=room, gilt=True)
    rule(canvas, x, y + 0.5 * size + 14, 560, opacity)
    canvas.text(line, x, y + 0.5 * size + 44, 23, canvas.theme.text.faded(opacity), room=room)


def loading_screen(canvas: Canvas, title: str, task: str, share: float) -> None:
    x, y = canvas.width / 2, canvas.height / 2
    canvas.vignette(NIGHT, 1)
    canvas.glow(Box.about(x, y - 60, 1000, 640), canvas.theme.glow.faded(0.1))
    emblem(canvas, x, y - 115, 96, 0)
    canvas.text(title, x, y, 84, canvas.theme.accent, gilt=True)
    bar(canvas, Box.about(x, y + 80, 340, 7), share, canvas.theme.accent)
    canvas.text(task, x, y + 116, 22, ASH)
