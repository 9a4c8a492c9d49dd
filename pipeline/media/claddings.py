"""The pictures on cubes. Each covers one face, and lengths are shares of its side."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree

from pipeline.media.noise import clouds, fall, mix, save_picture, staggered
from pipeline.media.textures import relief
from yellowman.algebra import ease
from yellowman.arrays import Floats, Ints
from yellowman.world.cladding import Cladding
from yellowman.world.cube_mesh import STEPS

SIZE = 512
_V, _U = (np.mgrid[:SIZE, :SIZE].astype(np.float32) + 0.5) / SIZE
_ACROSS, _UP = np.abs(_U - 0.5), np.abs(_V - 0.5)
_DEPTH = 0.04
"""The range of heights in the relief. cubes_fragment.glsl has the same."""
_FINE = 1.5 / SIZE
_ALLOY, _PALE, _DARK = (0.15, 0.16, 0.2), (0.3, 0.3, 0.31), (0.025, 0.03, 0.04)
_AMBER = (1.0, 0.42, 0.05)


class _Face(NamedTuple):
    colour: Floats
    height: Floats
    gloss: Floats
    glow: Floats
    """How much of its colour is its own light. Where that is white, the level's lamps dye it."""


def write_colour(out: Path) -> None:
    """Square roots of the colours, with the relief's shade painted on. Alpha is the glow."""
    layers = []
    for colour, height, _, glow in _faces():
        hollow = gaussian_filter(height, 6, mode="wrap") - height
        upward = fall(height, 0) * SIZE
        shade = np.clip(1 - 130 * hollow, 0.25, 1.35) * np.clip(1 + 0.22 * upward, 0.55, 1.6)
        shade += (1 - shade) * glow
        layers.append(np.dstack([np.sqrt((colour * shade[..., None]).clip(0, 1)), glow]))
    save_picture(out, layers)


def write_relief(out: Path) -> None:
    save_picture(out, (relief(face.height, face.gloss, 1 / SIZE, _DEPTH) for face in _faces()))


@cache
def _faces() -> list[_Face]:
    makers = {
        Cladding.RIBBED: _ribbed,
        Cladding.DECK: _deck,
        Cladding.GLYPHS: _glyphs,
        Cladding.CONDUIT: _conduit,
        Cladding.GRATE: _grate,
        Cladding.GROWTH: _growth,
        Cladding.ROCK: _rock,
        Cladding.MOSS: _moss,
        Cladding.HIVE: _hive,
        Cladding.CRYSTAL: _crystal,
        Cladding.CRATE: _crate,
        Cladding.STEPS: _steps,
        Cladding.BARS: _bars,
    }
    made = (makers[cladding](np.random.default_rng(cladding)) for cladding in Cladding)
    return [_Face._make(part.astype(np.float32) for part in face) for face in made]


def _within(distance: Floats, reach: float | Floats, soft: float = _FINE) -> Floats:
    return ease(distance - reach, soft, -soft)


def _tube(distance: Floats, radius: float) -> Floats:
    """The height of a half-round of radius 1."""
    return np.sqrt(np.maximum(1 - (distance / radius) ** 2, 0))


def _stripes(along: Floats, count: float) -> Floats:
    """From 0 in the middle of each stripe to 1 at its edges."""
    return np.abs(along * count % 1 * 2 - 1)


def _cells(seeds: Floats, u: Floats = _U, v: Floats = _V) -> tuple[Ints, Floats, Floats]:
    """For each pixel: the nearest seed, the distance to it, and that to the edge of its cell."""
    distance, seed = KDTree(seeds % 1, boxsize=1).query(np.dstack([u, v]) % 1, k=2)
    return seed[..., 0], distance[..., 0], (distance[..., 1] - distance[..., 0]) / 2


def _honeycomb(across: int, up: int) -> Floats:
    return staggered(across, up) / (across, up)


def _metal(
    random: Generator, colour: Floats, height: Floats, glow: Floats, light: ArrayLike = 1.0
) -> _Face:
    """Stained and scuffed, with the light spilling a little round what glows."""
    stains, grain = clouds(random, SIZE, 5, 1.4), clouds(random, SIZE, 70, 1.6)
    drips = gaussian_filter(clouds(random, SIZE, 30), (24, 0), mode="wrap")
    wear = np.clip(1 + 0.12 * stains + 0.05 * grain + 0.3 * drips, 0.4, 1.6)
    colour = colour * wear[..., None] * (1 + stains[..., None] * (0.04, 0, -0.04))
    glow = np.maximum(glow, 0.22 * gaussian_filter(glow, 7, mode="wrap"))
    colour = mix(colour, np.broadcast_to(light, 3), np.sqrt(glow))
    height = gaussian_filter(height, 0.8, mode="wrap") + 0.00006 * grain
    return _Face(colour, height, np.clip(0.7 + 0.2 * stains, 0, 1), glow)


def _pilasters(colour: Floats, height: Floats, glow: Floats) -> tuple[Floats, Floats, Floats]:
    """What every wall panel has round it, so that any two meet: vertebrae, and a lit skirting."""
    edge = 0.5 - _ACROSS
    rail = _within(0.5 - _UP, 0.055)
    lamps = _within(np.abs(_V - 0.028), 0.005) * _within(_stripes(_U, 3), 0.55, 0.03)
    colour, height = mix(colour, _ALLOY, rail), height + (0.024 - height) * rail
    width = 0.055 + 0.022 * _tube(_stripes(_V, 9), 1)
    post = _within(edge, width)
    bones = 0.022 + _tube(edge / width, 1) * (0.012 + 0.01 * _tube(_stripes(_V, 9), 1))
    height += (bones - height) * post
    return mix(colour, _PALE, post), height, (glow * (1 - rail) + lamps) * (1 - post)


def _ribbed(random: Generator) -> _Face:
    ribs = _tube(_stripes(_V + 0.2 * np.cos(_ACROSS * 4.2) ** 2, 10), 0.8)
    spine = _tube(_ACROSS, 0.04)
    cord = _within(_ACROSS, 0.004) * _within(_stripes(_V, 5), 0.35, 0.1)
    colour = mix(_DARK, _ALLOY, np.maximum(ribs, spine))
    height = np.maximum(0.014 * ribs, 0.022 * spine)
    return _metal(random, *_pilasters(colour, height, 0.6 * cord))


def _glyphs(random: Generator) -> _Face:
    """A ring, and columns of writing: each letter a stem with hooks, bars and dots."""
    page = Image.new("L", (2 * SIZE, 2 * SIZE))
    pen, em = ImageDraw.Draw(page), 0.036 * SIZE * 2
    places = [(x, y) for x in (0.22, 0.78) for y in np.arange(0.2, 0.81, 0.12)]
    places += [(x, y) for x in (0.39, 0.5, 0.61) for y in (0.2, 0.32)]
    for x, y in np.array(places) * 2 * SIZE:
        pen.line([x, y - em, x, y + em * random.choice((0.2, 1))], 255, 7)
        for level in random.permutation(3)[:2] - 1:
            at, side = y + 0.7 * em * level, em * random.choice((-0.8, 0.8))
            if random.random() < 0.4:
                start = 90 * int(random.integers(4))
                pen.arc([x - em, at - em / 2, x + em, at + em / 2], start, start + 200, 255, 7)
            else:
                pen.line([x, at, x + side, at - side / 2, x + side, at + em / 3], 255, 7)
                pen.circle((x - side, at), 6, 255)
    ink = np.asarray(page.reduce(2), np.float32) / 255
    reach, bearing = np.hypot(_U - 0.5, _V - 0.62), np.arctan2(_V - 0.62, _U - 0.5)
    ink += _within(np.abs(reach - 0.16), 0.005) * _within(
        _stripes(bearing / np.pi, 1.5), 0.85, 0.02
    )
    ink += _within(np.abs(reach - 0.12), 0.012) * _within(_stripes(bearing / np.pi, 9), 0.3, 0.1)
    ink += _within(np.hypot(2.6 * (_U - 0.5), _V - 0.62), 0.075)
    plate = _within(np.maximum(np.maximum(_ACROSS + 0.04, _UP), (_ACROSS + _UP) * 0.57), 0.41)
    colour = mix(_ALLOY, (0.05, 0.06, 0.08), plate)
    return _metal(random, *_pilasters(colour, 0.016 - 0.01 * plate - 0.002 * ink, ink.clip(0, 1)))


def _conduit(random: Generator) -> _Face:
    hoses = _tube(_stripes(_U, 22), 0.9) * (0.8 + 0.2 * _stripes(_V, 60))
    off = np.abs(_UP - 0.17)
    pipe, collar = _tube(off, 0.075), _within(_stripes(_U, 3), 0.62, 0.02)
    fluid = np.clip(0.62 + 0.2 * clouds(random, SIZE, 14), 0, 1) * _tube(off, 0.045) ** 2 * collar
    height = np.maximum(0.006 * hoses, pipe * (0.028 - 0.005 * collar))
    colour = mix(mix(_DARK, _ALLOY, hoses), (0.4, 0.3, 0.2), _within(off, 0.075))
    return _metal(random, *_pilasters(colour, height, fluid))


def _deck(random: Generator) -> _Face:
    plate, middle, margin = _cells(_honeycomb(3, 4))
    raised = ease(margin, 0.002, 0.008)
    groove, stud = _within(np.abs(margin - 0.026), 0.0015), _within(middle, 0.016)
    tread = _within(_stripes(_U + _V, 40), 0.4, 0.2) * (margin > 0.04) * (plate % 3 == 0)
    colour = mix(_DARK, _ALLOY, raised * random.uniform(0.75, 1.35, 12)[plate])
    height = 0.006 * raised - 0.002 * groove + 0.001 * tread + 0.002 * stud
    return _metal(random, colour, height, 0.5 * _within(middle, 0.007) * (plate % 4 == 1))


def _grate(random: Generator) -> _Face:
    reach, bearing = np.hypot(_ACROSS, _UP), np.arctan2(_V - 0.5, _U - 0.5) / np.pi
    slots = _within(_stripes(reach, 18), 0.36, 0.1) * _within(_stripes(bearing, 4), 0.8, 0.04)
    slots *= _within(np.abs(reach - 0.222), 0.165)
    rim = _tube(np.abs(reach - 0.42), 0.024)
    seam = _within(0.5 - np.maximum(_ACROSS, _UP), 0.006)
    bolts = _tube(np.hypot(_ACROSS - 0.41, _UP - 0.41), 0.025)
    height = 0.008 * (rim + bolts - slots - seam)
    colour = mix(mix(_ALLOY, _PALE, rim + bolts), _DARK, slots + seam)
    return _metal(random, colour, height, slots * (0.5 - reach) ** 2 * 2.4)


def _warped(random: Generator, amount: float) -> tuple[Floats, Floats]:
    return _U + amount * clouds(random, SIZE, 3, 0.4), _V + amount * clouds(random, SIZE, 3, 0.4)


def _growth(random: Generator) -> _Face:
    u, v = _warped(random, 0.008)
    cell, middle, margin = _cells(_honeycomb(5, 6) + random.uniform(-0.05, 0.05, (30, 2)), u, v)
    sinew = _tube(margin, 0.02)
    veins = ease(np.abs(clouds(random, SIZE, 9, 0.7)), 0.16, 0)
    pod = _tube(middle, 0.05) * (random.random(30) < 0.2)[cell]
    flesh = mix((0.1, 0.03, 0.09), (0.3, 0.11, 0.2), ease(middle, 0.1, 0) + 0.4 * veins)
    colour = mix(
        mix(flesh, (0.36, 0.28, 0.33), sinew), (0.55, 1.0, 0.25), pod**3 * (1 - 0.7 * veins)
    )
    height = 0.016 * sinew + 0.02 * pod + 0.002 * veins + 0.012 * ease(middle, 0.1, 0)
    return _Face(colour, height, 0.95 - 0.4 * sinew, 0.7 * pod**3)


def _rock(random: Generator) -> _Face:
    u, v = _warped(random, 0.006)
    seeds = _honeycomb(4, 6) + random.uniform(-0.07, 0.07, (24, 2))
    cell, _, margin = _cells(seeds, u, v)
    away = (np.dstack([u, v]) - seeds[cell] + 0.5) % 1 - 0.5
    swell, grain = clouds(random, SIZE, 10, 1.2), clouds(random, SIZE, 70, 1.7)
    face = ease(margin, 0, 0.018)
    slope = (away * random.normal(0, 0.09, (24, 2))[cell]).sum(axis=2)
    vein = ease(margin, 0.004, 0) * ease(clouds(random, SIZE, 2), 0.3, 1.2)
    shade = (0.3 + 0.7 * face) * (random.uniform(0.7, 1.3, 24)[cell] + 0.12 * swell + 0.09 * grain)
    colour = mix(shade[..., None] * (0.2, 0.19, 0.25), (0.2, 0.9, 1.0), vein)
    height = face * (0.012 + slope + 0.0016 * swell) + 0.0002 * grain
    return _Face(colour, height, 0.3 * face, vein)


def _moss(random: Generator) -> _Face:
    tuft, middle, margin = _cells(random.random((260, 2)))
    patches, fuzz = ease(clouds(random, SIZE, 3), -1.5, 1.5), clouds(random, SIZE, 110, 1.8)
    dome = ease(margin, 0, 0.025)
    colour = mix((0.05, 0.36, 0.26), (0.2, 0.2, 0.36), patches)
    colour *= (0.7 + 0.4 * dome + 0.2 * fuzz)[..., None]
    spore = _within(middle, 0.004) * (tuft % 5 == 0)
    return _Face(mix(colour, (0.5, 1, 0.8), spore), 0.004 * dome + 0.0004 * fuzz, 0 * dome, spore)


def _hive(random: Generator) -> _Face:
    cell, middle, margin = _cells(_honeycomb(6, 8))
    wall, fill = _tube(margin, 0.013), random.uniform(0.3, 1, 48)[cell] ** 2
    honey = ease(middle, 0.085, 0.0) * fill * (1 - wall)
    colour = mix(mix((0.3, 0.12, 0.025), _AMBER, honey), (0.55, 0.4, 0.22), wall)
    return _Face(colour, 0.01 * wall + 0.008 * honey, 1 - 0.5 * wall, 0.3 * honey)


def _crystal(random: Generator) -> _Face:
    facet, middle, margin = _cells(_honeycomb(5, 4) + random.uniform(-0.07, 0.07, (20, 2)))
    edge = ease(margin, 0.006, 0)
    depth = random.uniform(0.1, 0.8, 20)[facet] + 0.08 * clouds(random, SIZE, 8) - 1.5 * middle
    colour = mix(mix((0.3, 0.08, 0.02), _AMBER, depth.clip(0, 1)), (1, 0.75, 0.4), edge)
    return _Face(colour, 0.3 * margin, np.ones_like(edge), 0.06 + 0.2 * edge)


def _crate(random: Generator) -> _Face:
    frame = 1 - _within(np.maximum(np.maximum(_ACROSS, _UP), (_ACROSS + _UP) * 0.62), 0.39)
    reach = np.hypot(_ACROSS, _UP)
    brace = np.maximum(_within(np.abs(_ACROSS - _UP), 0.04), _within(reach, 0.17))
    slats, raised = _tube(_stripes(_V, 14), 0.9), np.maximum(frame, brace)
    lock = _within(np.abs(reach - 0.115), 0.01) + _within(_ACROSS + _UP, 0.06)
    colour = mix(mix(_DARK, (0.4, 0.19, 0.06), slats), (0.46, 0.36, 0.24), raised)
    return _metal(random, colour, np.maximum(0.004 * slats, 0.012 * raised), 0.6 * lock, _AMBER)


def _steps(random: Generator) -> _Face:
    """A band for each step, with a light under its nose."""
    within = _V * STEPS % 1
    strip = _within(np.abs(within - 0.9), 0.025, 0.02) * _within(_ACROSS, 0.36)
    tread = _within(_stripes(_U, 30), 0.6, 0.2) * _within(np.abs(within - 0.3), 0.17, 0.03)
    kerb = 1 - _within(_ACROSS, 0.42)
    return _metal(
        random, mix(_PALE, (0.5, 0.5, 0.52), kerb), 0.002 * tread + 0.005 * kerb, 0.7 * strip
    )


def _bars(random: Generator) -> _Face:
    """Rods with collars, which glow."""
    collar = _within(_stripes(_V, 2), 0.025, 0.01)
    colour = mix((0.45, 0.47, 0.5), _DARK, _within(_stripes(_V, 2), 0.07, 0.01))
    return _metal(random, colour, 0.001 * _stripes(_V, 48), collar, (1.0, 0.08, 0.1))
