"""The sheet of billboards: fire, smoke, lights, a bubble and a heart. Colour is times alpha."""

from pathlib import Path

import numpy as np
from scipy.ndimage import map_coordinates

from pipeline.media.noise import clouds, save_picture
from yellowman.algebra import ease
from yellowman.arrays import Floats
from yellowman.world.particles import FLAME_FRAMES, SHEET_COLUMNS, SMOKE_FRAMES

SIZE = 192
_Y, _X = (np.mgrid[:SIZE, :SIZE] + 0.5) / SIZE * 2 - 1
_REACH = np.hypot(_X, _Y)
_HEAT = np.array(
    [
        (0, 0, 0),
        (0.55, 0.07, 0.01),
        (0.95, 0.3, 0.03),
        (1, 0.58, 0.1),
        (1, 0.82, 0.35),
        (1, 0.96, 0.75),
    ]
)


def write_sprites(out: Path) -> None:
    random = np.random.default_rng(1)
    eddies = [clouds(random, 256, cycles, 0.6) for cycles in (3, 5)]
    frames = [_flame(eddies, frame / len(FLAME_FRAMES)) for frame in FLAME_FRAMES]
    frames += [_smoke(clouds(random, SIZE, 3, 1.0)) for _ in SMOKE_FRAMES]
    glow = (1 - ease(_REACH, 0, 1)) / (1 + 9 * _REACH**2)
    shapes = glow, ease(_REACH, 1, 0.25), _bubble(), _star(glow), _ring(0.85, 0.1), _heart()
    frames += [np.dstack([shape] * 4) for shape in shapes]
    rows = np.reshape(frames, (-1, SHEET_COLUMNS, SIZE, SIZE, 4))
    save_picture(out, [np.vstack([np.hstack(row) for row in rows])])


def _flame(eddies: list[Floats], phase: float) -> Floats:
    """Tongues that rise by one tile of noise in all, so the last frame leads to the first."""
    up = (_Y + 1) / 2
    rising = [(up**0.7 * 0.62 - phase) * 256, _X * 105]
    sway, tongues = (map_coordinates(e, rising, order=3, mode="grid-wrap") for e in eddies)
    x = _X + 0.15 * sway * up**0.8
    width = 0.66 * np.sqrt(np.clip(up * 7, 0, 1)) * (1 - 0.66 * up) + 1e-3
    heat = 1.12 - (x / width) ** 2 * 0.75 - 1.05 * up + tongues * (0.07 + 0.2 * up)
    heat *= ease(up, 0, 0.14) * ease(up, 1, 0.8) * ease(np.abs(_X), 1, 0.8)
    channels = [np.interp(heat, np.linspace(0, 1, len(_HEAT)), column) for column in _HEAT.T]
    return np.dstack([*channels, ease(heat, 0.03, 0.45)])


def _ring(radius: float, width: float) -> Floats:
    return ease(np.abs(_REACH - radius), width, 0)


def _bubble() -> Floats:
    film = (0.07 + 0.8 * _REACH**7) * ease(_REACH, 0.97, 0.92)
    glint = ease(np.hypot(_X + 0.35, _Y - 0.45), 0.22, 0.08)
    return film + glint + 0.4 * _ring(0.72, 0.09) * ease(_X - _Y, 0.5, 0.95)


def _star(glow: Floats) -> Floats:
    rays = ease(np.sqrt(np.abs(_X)) + np.sqrt(np.abs(_Y)), 1, 0.55)
    return np.maximum(rays, 0.5 * glow)


def _heart() -> Floats:
    lobes = np.hypot(_X, 1.2 * _Y + 0.35 - 0.7 * np.sqrt(np.abs(_X)))
    return ease(lobes, 0.85, 0.78)


def _smoke(noise: Floats) -> Floats:
    cover = ease(1 - _REACH + 0.17 * noise, 0, 1.1) * ease(_REACH, 1, 0.7)
    return np.dstack([cover * np.clip(0.8 + 0.12 * noise, 0, 1)] * 3 + [cover])
