"""The panel's pictures, painted from distance fields. x runs right and y up, from -1 to 1."""

import math
from collections.abc import Callable

import numpy as np

from yellowman.arrays import Floats

_SIDE = 96
_PIXEL = 2 / _SIDE
_Y, _X = np.mgrid[1 : -1 : _SIDE * 1j, -1 : 1 : _SIDE * 1j]
_INK = (0.02, 0.07, 0.12)
_GOLD, _WOOD, _NACRE = (1.0, 0.78, 0.28), (0.56, 0.32, 0.16), (1.0, 0.96, 0.97)
Tint = tuple[float, float, float] | Floats


class _Sheet:
    def __init__(self) -> None:
        self.pixels: Floats = np.zeros((_SIDE, _SIDE, 4))

    def flat(self, field: Floats, tint: Tint, opacity: float | Floats = 1.0) -> None:
        """Cover where the field is negative."""
        cover = (np.clip(0.5 - field / _PIXEL, 0, 1) * opacity)[..., None]
        self.pixels *= 1 - cover
        self.pixels[..., :3] += cover * tint
        self.pixels[..., 3:] += cover

    def solid(self, field: Floats, tint: Tint, bevel: float = 0.12, gloss: float = 0.35) -> None:
        """Outlined, rounded at its edge, and lit from the upper left."""
        self.flat(field - 0.045, _INK, 0.85)
        height = bevel * np.sqrt(1 - np.clip(1 + field / bevel, 0, 1) ** 2)
        down, right = np.gradient(height, _PIXEL)
        light = (0.42 * right + 0.55 * down + 0.72) / np.sqrt(1 + right**2 + down**2)
        light = light.clip(0)[..., None]
        self.flat(field, ((0.5 + 0.62 * light) * tint + gloss * light**24).clip(0, 1))


def _disc(x: float, y: float, radius: float, tall: float = 1.0) -> Floats:
    return (np.hypot(_X - x, (_Y - y) / tall) - radius) * min(1.0, tall)


def _rod(x0: float, y0: float, x1: float, y1: float, radius: float) -> Floats:
    x, y, across, up = _X - x0, _Y - y0, x1 - x0, y1 - y0
    share = np.clip((x * across + y * up) / (across**2 + up**2), 0, 1)
    return np.hypot(x - share * across, y - share * up) - radius


def _slab(x: float, y: float, across: float, up: float, corner: float = 0.04) -> Floats:
    wide, high = abs(_X - x) - across + corner, abs(_Y - y) - up + corner
    return np.hypot(wide.clip(0), high.clip(0)) + np.maximum(wide, high).clip(None, 0) - corner


def _star(x: float, y: float, points: int, inner: float, outer: float) -> Floats:
    spike = abs((np.arctan2(_X - x, _Y - y) * points / math.tau) % 1 - 0.5) * 2
    return (np.hypot(_X - x, _Y - y) - inner - (outer - inner) * spike**2) * 0.6


def _joined(*fields: Floats) -> Floats:
    return np.minimum.reduce(fields)


def _pearl(sheet: _Sheet) -> None:
    sheen = (0.07 * np.sin(4 * (_X + _Y)[..., None] + (0.0, 2.1, 4.2))) + _NACRE
    sheet.solid(_disc(0, 0, 0.8), sheen, 0.8, 0.9)


def _valve(y: float, tall: float, radius: float) -> tuple[Floats, Floats]:
    """A scalloped fan from a hinge at height `y`, and the shade of its ribs."""
    up = (_Y - y) / tall
    ribs = abs(np.cos(4.5 * np.arctan2(_X, up + 0.12)))
    fan = np.hypot(_X, (up - 0.52) * 1.3) - radius - 0.08 * ribs * (up > 0.2)
    return fan * min(1.0, abs(tall) * 1.3), (0.76 + 0.24 * ribs**0.6)[..., None]


def _shell_open(sheet: _Sheet) -> None:
    for tall, outside, inside in (
        (0.92, (0.95, 0.6, 0.66), (1.0, 0.85, 0.86)),
        (-0.48, (0.86, 0.5, 0.6), (0.72, 0.42, 0.6)),
    ):
        fan, ribs = _valve(-0.27, tall, 0.82)
        sheet.solid(fan, ribs * outside)
        sheet.flat(fan + 0.1, (0.5 + ribs / 2) * inside * (0.75 + 0.4 * abs(_Y + 0.27))[..., None])


def _shell_shut(sheet: _Sheet) -> None:
    fan, ribs = _valve(-0.72, 0.92, 0.72)
    sheet.solid(_slab(0, -0.72, 0.3, 0.11), (0.24, 0.4, 0.5))
    sheet.solid(fan, ribs * (0.36, 0.56, 0.66), 0.3, 0.12)


def _key(sheet: _Sheet) -> None:
    bow = abs(_disc(-0.42, 0.42, 0.3)) - 0.115
    teeth = _rod(0.62, -0.62, 0.4, -0.82, 0.08), _rod(0.36, -0.36, 0.17, -0.55, 0.08)
    sheet.solid(_joined(bow, _rod(-0.2, 0.2, 0.7, -0.7, 0.095), *teeth), _GOLD, 0.1, 0.6)


def _chest(sheet: _Sheet) -> None:
    sheet.solid(_slab(0, 0.18, 0.82, 0.44, 0.34), _WOOD, 0.25)
    sheet.solid(_slab(0, -0.3, 0.82, 0.34), _WOOD)
    for x in (-0.5, 0.5):
        sheet.solid(_slab(x, -0.02, 0.09, 0.62), _GOLD, 0.06)
    sheet.solid(_slab(0, 0, 0.16, 0.2), _GOLD, 0.06)


def _rock(sheet: _Sheet) -> None:
    angles = (0.2, 1.1, 1.9, 2.8, 3.7, 4.7, 5.6)
    facets = [_X * math.cos(angle) * 0.85 + _Y * math.sin(angle) * 1.1 - 0.6 for angle in angles]
    grain = 1 + 0.06 * np.sin(19 * _X + 5 * np.sin(13 * _Y))[..., None]
    sheet.solid(np.maximum.reduce(facets), grain * (0.62, 0.6, 0.58), 0.32, 0.05)


def _urchin(sheet: _Sheet) -> None:
    sheet.solid(_star(0, 0, 17, 0.5, 0.92), (0.62, 0.3, 0.8), 0.06)
    sheet.solid(_star(0, 0, 11, 0.36, 0.56), (0.45, 0.18, 0.62), 0.3)


def _cracked(sheet: _Sheet) -> None:
    jag = _Y - 0.12 - 0.14 * abs(_X * 4 % 1 - 0.5) * 2
    sheet.solid(_disc(0, 0.16, 0.5, 0.8), (1.0, 0.62, 0.16), 0.3, 0.6)
    sheet.solid(np.maximum(_star(0, 0.05, 17, 0.56, 0.92), jag + 0.1), (0.56, 0.26, 0.74), 0.2)


def _wand(sheet: _Sheet) -> None:
    sheet.flat(-np.ones_like(_X), (0.5, 0.9, 1.0), 0.7 * (-_disc(0.34, 0.34, 0.64) * 2).clip(0, 1))
    sheet.solid(_rod(-0.74, -0.74, 0.2, 0.2, 0.08), _GOLD, 0.08)
    sheet.solid(_star(0.34, 0.34, 6, 0.2, 0.56), (0.72, 0.96, 1.0), 0.1, 0.7)


def _turtle(sheet: _Sheet) -> None:
    skin = (0.6, 0.82, 0.42)
    for side in (-1, 1):
        sheet.solid(_rod(0.3 * side, 0.3, 0.76 * side, 0.12, 0.13), skin)
        sheet.solid(_rod(0.25 * side, -0.45, 0.45 * side, -0.72, 0.1), skin)
    sheet.solid(_disc(0, 0.66, 0.2, 1.15), skin, 0.2)
    back = _disc(0, -0.08, 0.48, 1.25)
    sheet.solid(back, (0.3, 0.58, 0.3), 0.4)
    middle = _disc(0, -0.08, 0.22, 1.3)
    spokes = np.maximum(abs(np.sin(3 * np.arctan2(_X, _Y + 0.08))) / 9 - 0.018, -middle)
    sheet.flat(np.maximum(_joined(abs(middle) - 0.02, spokes), back), _INK, 0.45)


def _bubble(sheet: _Sheet) -> None:
    ball = _disc(0, 0, 0.8)
    sheet.flat(ball, (0.7, 0.95, 1.0), 0.25 + 0.75 * (1 + ball / 0.8).clip(0, 1) ** 5)
    sheet.flat(_disc(-0.3, 0.36, 0.18), (1.0, 1.0, 1.0))


def _arrow(sheet: _Sheet, tint: Tint = (1.0, 0.42, 0.36)) -> None:
    point = np.maximum(abs(_X) * 0.92 + _Y * 0.4 - 0.34, -_Y * 0.85 - abs(_X) * 0.5 - 0.2)
    sheet.solid(point, tint, 0.15)


PAINTERS: dict[str, Callable[[_Sheet], None]] = {
    "pearl": _pearl,
    "key": _key,
    "chest": _chest,
    "rock": _rock,
    "urchin": _urchin,
    "cracked urchin": _cracked,
    "wand": _wand,
    "turtle": _turtle,
    "bubble": _bubble,
    "arrow": _arrow,
    "pointer": lambda sheet: _arrow(sheet, _GOLD),
    "open shell": _shell_open,
    "shut shell": _shell_shut,
}


def paint(name: str) -> Floats:
    """Premultiplied RGBA."""
    PAINTERS[name](sheet := _Sheet())
    return sheet.pixels
