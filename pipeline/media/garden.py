"""A garden in the sky on a summer's day: its paving, hedges and lawn, and the sky round it."""

from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.ndimage import map_coordinates

from pipeline.media.noise import clouds, mix, save_picture
from pipeline.media.sky import SIZE as SKY_SIZE
from pipeline.media.sky import directions, round_the_horizon
from pipeline.media.surfaces import PIXEL, SIZE, Maker, Surface, X, Y
from yellowman.algebra import ease
from yellowman.arrays import Floats
from yellowman.world.lighting import MOON
from yellowman.world.mesh import TEXTURE_METRES
from yellowman.world.plan import Material

_TILE = TEXTURE_METRES / 4
_LEAVES, _LEAF = 2600, 0.085
_MIST = (0.8, 0.91, 1.0)
"""As `mist` in maps/looks/fuse.toml."""


def _chequer(random: Generator) -> Surface:
    """Cream and biscuit tiles, with a terracotta lozenge where four meet."""
    column, row = (X // _TILE).astype(int), (Y // _TILE).astype(int)
    x, y = (_TILE / 2 - np.abs(axis % _TILE - _TILE / 2) for axis in (X, Y))
    colour = mix((0.8, 0.64, 0.38), (0.66, 0.4, 0.16), (column + row) % 2)
    colour *= random.uniform(0.94, 1.06, (5, 5, 1))[row, column]
    lozenge = (x + y - 0.11) / np.sqrt(2)
    colour = mix(colour, (0.5, 0.12, 0.05), lozenge < 0)
    face = ease(
        np.where(lozenge < 0, -lozenge, np.minimum(lozenge, np.minimum(x, y))), 0.002, 0.016
    )
    wear = clouds(random, SIZE, 12, 1.5)
    colour = mix((0.3, 0.21, 0.12), colour * (1 + 0.025 * wear[..., None]), face)
    return Surface(colour, 0.004 * face + 0.0002 * wear, 0.25 * face)


def _hedge(random: Generator) -> Surface:
    """Leaves on leaves, the outer ones lighter. They are grey, so that a tint gives the season."""
    light, height = np.full((SIZE, SIZE), 0.16), np.zeros((SIZE, SIZE))
    reach = np.arange(-round(_LEAF / PIXEL), round(_LEAF / PIXEL) + 1)
    y, x = np.meshgrid(reach * PIXEL / _LEAF, reach * PIXEL / _LEAF, indexing="ij")
    for depth in np.linspace(0, 1, _LEAVES):
        angle, (row, column) = random.uniform(0, np.pi), random.integers(SIZE, size=2)
        along, across = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
        inside = 1 - along**2 - np.abs(across) / 0.6
        patch = np.ix_((row + reach) % SIZE, (column + reach) % SIZE)
        shade = (0.22 + 0.5 * depth**2) * random.uniform(0.8, 1.2) * (1 + 0.14 * np.sign(across))
        light[patch] = np.where(inside > 0, shade, light[patch])
        height[patch] = np.where(inside > 0, 0.008 * depth + 0.008 * inside, height[patch])
    return Surface(np.dstack([light] * 3), height, 0.3 * light)


def _lawn(random: Generator) -> Surface:
    """Mown in stripes, with daisies."""
    blades = clouds(random, SIZE, 120, 1.5)
    colour = mix((0.08, 0.3, 0.02), (0.14, 0.42, 0.03), X < TEXTURE_METRES / 2)
    daisies = ease(clouds(random, SIZE, 45, 0), 2.8, 3.1)
    colour = mix(colour * (1 + 0.12 * blades[..., None]), (0.9, 0.9, 0.75), daisies)
    return Surface(colour, 0.001 * blades, 0 * blades)


MAKERS: dict[Material, Maker] = {
    Material.CHEQUER: _chequer,
    Material.HEDGE: _hedge,
    Material.LAWN: _lawn,
}


def write_sky(out: Path) -> None:
    """Laid out as the night's sky and its valley are. The sun stands where the moon would."""
    random, (x, y, z) = np.random.default_rng(3), directions(SKY_SIZE // 2)
    above = np.maximum(z, 0)
    sky = mix((0.13, 0.44, 0.95), (0.6, 0.84, 1.0), np.exp(-6 * above))
    from_sun = np.linalg.norm(np.dstack([x, y, z]) - MOON, axis=2)
    sky = mix(sky, (1, 0.98, 0.85), np.minimum(1, 1.6 * np.exp(-8 * from_sun)))
    depth, layer = 1 / (above + 0.35), clouds(random, 512, 7, 0.7)
    density = map_coordinates(layer, [y * depth * 70, x * depth * 70], order=1, mode="grid-wrap")
    cloud = mix((1, 1, 1), (0.85, 0.9, 0.99), ease(density, 1.1, 2.4))
    sky = mix(sky, cloud, ease(density, 0.8, 1.1) * ease(z, 0.06, 0.2))
    for base, swing in ((0.0, 0.04), (-0.05, 0.03), (-0.09, 0.02)):
        billows = np.abs(clouds(random, 1024, 9, 0.5)[0]) ** 0.7
        crest = base + swing * round_the_horizon(x, y, billows)
        bank = mix((1, 1, 1), _MIST, ease(crest - z, 0, 0.07))
        sky = mix(sky, bank, ease(z - crest, 0.003, -0.003))
    sky = mix(sky, _MIST, ease(z, -0.09, -0.13))
    save_picture(out, (np.dstack([layer, 0 * z]) for layer in (sky, _country(random, len(z)))))


def _country(random: Generator, size: int) -> Floats:
    """Meadows and lakes far below, through gaps in the cloud."""
    hills = clouds(random, size, 9, 0.8)
    land = mix((0.4, 0.72, 0.35), (0.72, 0.82, 0.4), ease(hills, 0.2, 0.4))
    land = mix(land, (0.25, 0.6, 0.92), ease(hills, -0.6, -0.7))
    return mix(land, (1, 1, 1), ease(clouds(random, size, 14, 0.9), 0.1, 0.9))
