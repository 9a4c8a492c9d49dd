"""The materials of a city at night, and its sky."""

from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter

from pipeline.media.noise import clouds, mix, save_picture
from pipeline.media.sky import directions
from pipeline.media.surfaces import SIZE, Maker, Surface, X, Y, courses, stone
from yellowman.algebra import ease
from yellowman.arrays import Floats
from yellowman.world.plan import Material

_SKY_SIZE = 1024
_MIST = (0.045, 0.052, 0.07)
"""As `mist` in maps/looks/alley.toml."""


def _grey(shade: Floats, colour: tuple[float, ...] = (1, 1, 1)) -> Floats:
    return shade[..., None] * np.array(colour, np.float32)


def _streaks(random: Generator) -> Floats:
    """Where rain has run down a wall."""
    runs = gaussian_filter(clouds(random, SIZE, 16, 1.5), (40, 0), mode="wrap")
    return runs / runs.std()


def _asphalt(random: Generator) -> Surface:
    grit, wear = clouds(random, SIZE, 130, 1.8), clouds(random, SIZE, 5, 1.3)
    cracks = ease(np.abs(clouds(random, SIZE, 2.5, 1.0)), 0.04, 0) * ease(wear, 0, 0.6)
    wet = ease(wear, 0.2, -0.9)
    shade = (1 + 0.2 * grit * (1 - 0.6 * wet)) * (1 - 0.3 * wet) * (1 - 0.7 * cracks)
    height = 0.0008 * grit * (1 - 0.85 * wet) - 0.004 * cracks
    return Surface(_grey(shade, (0.105, 0.108, 0.118)), height, 0.55 + 0.45 * wet)


def _red_brick(random: Generator) -> Surface:
    joints = courses(random, 30, 11, 0.04)
    joints = joints._replace(margin=joints.margin + 0.005)
    wall = stone(random, joints, (0.33, 0.22, 0.18), 0.012, 0.35)
    return wall._replace(colour=wall.colour * _grey(1 + 0.16 * _streaks(random)))


def _paint(random: Generator) -> Surface:
    wear = clouds(random, SIZE, 7, 1.4)
    shade = 0.7 + 0.04 * wear + 0.045 * _streaks(random)
    return Surface(_grey(shade), 0.0003 * wear, 0.9 + 0.05 * wear)


def _shutter(random: Generator) -> Surface:
    """Level slats of painted steel."""
    slat, rust = np.abs(np.sin(Y * np.pi * 8)), ease(_streaks(random), 0.6, 2)
    colour = mix((0.45, 0.46, 0.47), (0.22, 0.12, 0.07), rust) * _grey(0.4 + 0.6 * slat**0.5)
    return Surface(colour, 0.014 * slat, 0.7 - 0.6 * rust)


def _newsprint(random: Generator) -> Surface:
    words = (np.sin(Y * np.pi * 56) > 0) & (clouds(random, SIZE, 70) > -0.6) & (X % 0.2 > 0.02)
    pictures = clouds(random, SIZE, 14, 0.3) > 0.9
    creases = np.abs(clouds(random, SIZE, 12))
    shade = (0.72 - 0.4 * words) * (1 - 0.6 * pictures)
    return Surface(_grey(shade, (1, 0.96, 0.86)), 0.004 * creases, 0 * creases)


def _pane(random: Generator) -> Surface:
    """A room's light through a slatted blind."""
    slats = 0.6 + 0.4 * ease(np.sin(Y * np.pi * 20), -0.7, 0.1)
    room = 0.3 + 0.65 * ease(clouds(random, SIZE, 2.5, 0.2), -2, 1.8)
    return Surface(_grey(slats * room * 0.5), 0 * room, 0 * room)


def _neon(_: Generator) -> Surface:
    return Surface(_grey(np.ones_like(X)), 0 * X, 0 * X)


def _air(random: Generator) -> Surface:
    """No colour, but three kinds of noise: drifting fog, puddles and ripples."""
    noises = clouds(random, SIZE, 4), clouds(random, SIZE, 4, 1.1), clouds(random, SIZE, 90, 1.2)
    return Surface(np.square((0.5 + np.dstack(noises) * (0.2, 0.2, 0.27)).clip(0, 1)), 0 * X, 0 * X)


MAKERS: dict[Material, Maker] = {
    Material.ASPHALT: _asphalt,
    Material.PAVING: lambda r: stone(r, courses(r, 4, 4, 0.02), (0.22, 0.22, 0.225), 0.008, 1.3),
    Material.REDBRICK: _red_brick,
    Material.PAINT: _paint,
    Material.SHUTTER: _shutter,
    Material.POSTER: _newsprint,
    Material.PANE: _pane,
    Material.NEON: _neon,
    Material.BEAM: _air,
}


def write_sky(out: Path) -> None:
    """Low cloud that the city lights, far towers, and black water. As sky.py lays them out."""
    random = np.random.default_rng(9)
    x, y, z = directions(_SKY_SIZE)
    cloud = ease(clouds(random, _SKY_SIZE, 7, 1.0), -1.8, 2.2)
    sky = mix((0.035, 0.042, 0.062), (0.115, 0.125, 0.16), cloud * (1.05 - 0.7 * z))
    around = np.arctan2(y, x) / (2 * np.pi) % 1
    for count, tallest, colour in (
        (70, 0.3, (0.05, 0.056, 0.076)),
        (110, 0.16, (0.02, 0.023, 0.033)),
    ):
        tower, across = np.divmod(around * count, 1)
        top = (tallest * (0.15 + 0.85 * random.random(count + 1) ** 2))[tower.astype(int)]
        built = z < top * (1 - 0.15 * (np.abs(across - 0.5) > 0.3))
        sky = mix(sky, colour, built.astype(np.float32))
        windows = built & (z > 0.01) & (random.random(z.shape) < 0.022)
        sky = mix(sky, (0.5, 0.4, 0.24), windows * random.random(z.shape))
    sky = mix(sky, _MIST, ease(z, 0.03, -0.03))
    waves = gaussian_filter(clouds(random, _SKY_SIZE, 200, 1.5), (2, 0), mode="wrap")
    water = mix((0.015, 0.02, 0.03), (0.07, 0.085, 0.11), ease(waves, -0.5, 1.5))
    dither = random.uniform(-0.5, 0.5, (_SKY_SIZE, _SKY_SIZE, 1)) / 255
    save_picture(out, (np.dstack([layer + dither, 0 * z]) for layer in (sky, water)))
