"""The colour and relief of stone, wood and the other materials of a castle."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree

from pipeline.media.noise import clouds, mix, staggered
from yellowman.algebra import ease
from yellowman.arrays import Floats, Ints
from yellowman.world.mesh import TEXTURE_METRES
from yellowman.world.plan import Material

SIZE = 640
PIXEL = TEXTURE_METRES / SIZE
Y, X = (np.mgrid[:SIZE, :SIZE].astype(np.float32) + 0.5) * PIXEL


class Surface(NamedTuple):
    colour: Floats
    """(SIZE, SIZE, 3): the share of light that it reflects."""
    height: Floats
    """In metres."""
    gloss: Floats


class Joints(NamedTuple):
    stone: Ints
    """Which stone each pixel is in."""
    margin: Floats
    """How far it is from that stone's edge."""


Maker = Callable[[Generator], Surface]


def _warped(random: Generator, amount: float) -> tuple[Floats, Floats]:
    x, y = ((axis + amount * clouds(random, SIZE, 7)) % TEXTURE_METRES for axis in (X, Y))
    return x, y


def courses(random: Generator, rows: int, columns: int, unevenness: float) -> Joints:
    """Stones laid in rows, each row with its joints between those of the last."""

    def split(along: Floats, count: int) -> Joints:
        cuts = np.r_[0, np.cumsum(1 + random.uniform(-unevenness, unevenness, count))]
        cuts *= TEXTURE_METRES / cuts[-1]
        index = np.searchsorted(cuts, along).clip(1, count)
        return Joints(index - 1, np.minimum(along - cuts[index - 1], cuts[index] - along))

    x, y = _warped(random, 0.005)
    row, margin = split(y, rows)
    stone = row * columns
    for course in range(rows):
        here = row == course
        shift = (course / 2 + random.uniform(-0.15, 0.15)) * TEXTURE_METRES / columns
        column, beside = split((x[here] + shift) % TEXTURE_METRES, columns)
        stone[here] += column
        margin[here] = _rounded_minimum(margin[here], beside)
    return Joints(stone, margin)


def _cobbles(random: Generator, across: int, up: int) -> Joints:
    seeds = staggered(across, up) + random.uniform(-0.3, 0.3, (across * up, 2))
    # Found on a square grid and then stretched, so that a wall's stones lie flat.
    stretch = np.array([across / up, 1])
    box = TEXTURE_METRES * stretch
    tree = KDTree(seeds / (across, up) % 1 * box, boxsize=box)
    distances, stones = tree.query(np.dstack(_warped(random, 0.006)) * stretch, k=3)
    margins = (distances[..., 1:] - distances[..., :1]) / 2
    return Joints(stones[..., 0], _rounded_minimum(margins[..., 0], margins[..., 1]))


def _rounded_minimum(first: Floats, second: Floats, radius: float = 0.012) -> Floats:
    return -radius * np.logaddexp(-first / radius, -second / radius)


def stone(
    random: Generator, joints: Joints, colour: tuple[float, ...], bevel: float, gloss: float
) -> Surface:
    def each_stone() -> Floats:
        return random.normal(size=joints.stone.max() + 1).clip(-2, 2)[joints.stone]

    # Each stone is cut from another part of the rock, so no vein runs across a joint.
    shift = random.integers(SIZE, size=(2, joints.stone.max() + 1))[:, joints.stone]
    quarry = tuple((np.mgrid[:SIZE, :SIZE] + shift) % SIZE)
    swell, grain = clouds(random, SIZE, 9, 1.1)[quarry], clouds(random, SIZE, 60, 1.7)
    chips = ease(clouds(random, SIZE, 16), 0.5, 2.2)
    margin = joints.margin - 0.003 - 0.016 * chips
    face = ease(margin, 0, 0.006)
    pits = ease(clouds(random, SIZE, 45) + 0.4 * swell, 1.7, 2.6)
    cracks = ease(np.abs(clouds(random, SIZE, 2.5, 0.8)[quarry]), 0.035, 0) * (each_stone() > 0.8)
    dome = 1 - (1 - np.clip(margin / bevel, 0, 1)) ** 2
    flakes = ease(swell, 0.3, 0.5)
    height = dome * (0.45 * bevel + 0.002 * each_stone() + 0.0022 * swell + 0.0012 * flakes)
    height += 0.0005 * grain - 0.003 * pits - 0.004 * cracks

    shade = 1 + 0.15 * each_stone() + 0.09 * swell + 0.07 * grain - 0.3 * pits - 0.5 * cracks
    warmth = each_stone() + 0.5 * clouds(random, SIZE, 6)
    rock = colour * shade[..., None] * (1 + warmth[..., None] * (0.04, 0, -0.05))
    mortar = mix((0.13, 0.12, 0.1), (0.05, 0.075, 0.03), ease(clouds(random, SIZE, 4), -0.5, 1))
    hollow = gaussian_filter(height, 5, mode="wrap") - height
    shadow = np.clip(1 - hollow * 55, 0.45, 1.12)[..., None]
    polish = gloss * face * np.clip(0.6 + 0.25 * clouds(random, SIZE, 5) - pits, 0, 1)
    return Surface(mix(mortar, rock, face) * shadow, height, polish)


def _dressed(random: Generator) -> Surface:
    joints = courses(random, 4, 2, 0.1)
    return stone(
        random, joints._replace(margin=joints.margin + 0.006), (0.42, 0.39, 0.34), 0.01, 0.2
    )


def _iron(random: Generator) -> Surface:
    rust = ease(clouds(random, SIZE, 14, 1.5), 0, 1.5)
    colour = mix((0.06, 0.06, 0.068), (0.13, 0.06, 0.03), rust)
    return Surface(colour, 0.001 * clouds(random, SIZE, 50), 1 - rust)


def _banner(random: Generator) -> Surface:
    """A whole banner, not a tile: a glossy gold sun and borders, on cloth that takes a dye."""
    x, y = (X / TEXTURE_METRES - 0.5) * 1.3, (Y / TEXTURE_METRES - 0.62) * 3.1
    reach, points = np.hypot(x, y), np.abs((np.arctan2(y, x) * 12 / np.pi) % 2 - 1)
    sun = (reach < 0.17) | ((reach > 0.21) & (reach < 0.25 + 0.19 * points))
    borders = (np.abs(np.abs(x) - 0.55) < 0.025) | (np.abs(y + 0.95 + np.abs(x) * 0.6) < 0.04)
    gold = gaussian_filter((sun | borders).astype(np.float32), 1.2)
    wear = 1 + 0.12 * clouds(random, SIZE, 5, 1.7)
    colour = mix((0.85, 0.85, 0.85), (0.62, 0.4, 0.08), gold) * wear[..., None]
    return Surface(colour, 0.001 * gold, 0.5 * gold)


def _planks(random: Generator) -> Surface:
    planks = 14
    across = X / TEXTURE_METRES * planks
    plank = across.astype(int)
    fibres = gaussian_filter(clouds(random, SIZE, 70, 1.5), (30, 0), mode="wrap")
    fibres /= fibres.std()
    face = ease(np.abs(across - plank - 0.5), 0.5, 0.44)
    shade = (1 + 0.16 * fibres + random.normal(0, 0.14, planks)[plank]) * (0.25 + 0.75 * face)
    return Surface(
        shade[..., None] * (0.18, 0.125, 0.082), 0.008 * face + 0.0007 * fibres, 0.2 * face
    )


def _leaf(random: Generator) -> Surface:
    patches = ease(clouds(random, SIZE, 12), -1.5, 1.5)
    colour = mix((0.04, 0.11, 0.03), (0.11, 0.18, 0.04), patches)
    return Surface(colour, 0.002 * clouds(random, SIZE, 30), 0.5 * patches)


def _tiles(random: Generator) -> Surface:
    """A chequer of polished marble, laid on the diagonal."""
    u, v = ((X + sign * Y) / TEXTURE_METRES * 3 for sign in (1, -1))
    margin = (0.5 - np.maximum(np.abs(u % 1 - 0.5), np.abs(v % 1 - 0.5))) * 0.7
    column, row = (np.floor(axis).astype(int) for axis in (u, v))
    slab = (column + row) % 6 * 6 + (column - row) % 6
    colour, height, gloss = stone(random, Joints(slab, margin + 0.004), (1, 1, 1), 0.008, 1.5)
    marble = mix((0.46, 0.42, 0.35), (0.1, 0.085, 0.09), (column + row) % 2)
    return Surface(colour * marble, height * 0.6, gloss)


def _turf(random: Generator) -> Surface:
    blades = clouds(random, SIZE, 110, 1.8)
    bare = ease(clouds(random, SIZE, 4, 1.4), 0.5, 1.6)
    green = mix((0.06, 0.085, 0.04), (0.16, 0.155, 0.065), ease(clouds(random, SIZE, 9), -2, 2))
    colour = mix(green, (0.15, 0.115, 0.075), bare) * (1 + 0.28 * blades[..., None])
    return Surface(colour, 0.002 * blades + 0.012 * clouds(random, SIZE, 12, 0.6), 0.1 * bare)


def _books(random: Generator) -> Surface:
    """Six shelves of spines, each shelf half a metre high."""
    count, (shelf, up) = 42, np.divmod(Y, 0.5)
    across = (X / TEXTURE_METRES * count + 0.3 * np.sin(X * np.pi * 6 + shelf * 2)) % count
    book = shelf.astype(int) * count + across.astype(int)
    tall = (random.uniform(0.28, 0.45, 6 * count) * (random.random(6 * count) > 0.1))[book]
    leather = np.array(
        [
            (0.3, 0.05, 0.04),
            (0.06, 0.14, 0.08),
            (0.06, 0.09, 0.2),
            (0.3, 0.18, 0.08),
            (0.5, 0.4, 0.26),
        ]
    )
    spine = np.sqrt(1 - (2 * (across % 1) - 1) ** 2) * (up < tall)
    gilt = (np.abs(np.abs(up - tall * 0.58) - tall * 0.24) < 0.009).astype(np.float32)
    colour = mix(random.choice(leather, 6 * count)[book], (0.6, 0.42, 0.1), gilt)
    return Surface(0.008 + colour * spine[..., None], 0.012 * spine, gilt * spine)


def _plain(random: Generator) -> Surface:
    """Nearly white, for whatever takes its colour from a prop: bone, wax, brass."""
    wear = clouds(random, SIZE, 14, 1.4)
    return Surface(np.dstack([0.7 + 0.07 * wear] * 3), 0.0007 * wear, 0.55 + 0.15 * wear)


def _water(random: Generator) -> Surface:
    """A drowned pavement. The relief is that of the ripples above it."""
    bed = stone(random, courses(random, 5, 4, 0.35), (0.05, 0.13, 0.14), 0.016, 0).colour
    blurred = gaussian_filter(bed, (2, 2, 0), mode="wrap")
    return Surface(blurred, 0.004 * clouds(random, SIZE, 6, -0.5), np.ones_like(X))


def _coals(random: Generator) -> Surface:
    heat = 0.25 + 0.75 * ease(clouds(random, SIZE, 30, 1.2), -1, 1.2)
    return Surface(np.dstack([heat] * 3), -0.004 * heat, 0 * heat)


MAKERS: dict[Material, Maker] = {
    Material.ASHLAR: lambda r: stone(r, courses(r, 8, 4, 0.3), (0.36, 0.33, 0.29), 0.03, 0.1),
    Material.FLAGSTONE: lambda r: stone(r, courses(r, 5, 4, 0.35), (0.29, 0.28, 0.27), 0.016, 0.7),
    Material.COBBLE: lambda r: stone(r, _cobbles(r, 12, 12), (0.27, 0.265, 0.26), 0.045, 0.9),
    Material.BRICK: lambda r: stone(r, courses(r, 18, 8, 0.1), (0.35, 0.27, 0.21), 0.016, 0.1),
    Material.DRESSED: _dressed,
    Material.IRON: _iron,
    Material.CLOTH: _banner,
    Material.WOOD: _planks,
    Material.LEAF: _leaf,
    Material.FIELDSTONE: lambda r: stone(r, _cobbles(r, 6, 11), (0.33, 0.3, 0.25), 0.06, 0.15),
    Material.TILE: _tiles,
    Material.TURF: _turf,
    Material.BOOKS: _books,
    Material.PLAIN: _plain,
    Material.WATER: _water,
    Material.GLOW: _coals,
}
