"""The night sky: the moon, clouds and far mountains, in one stereographic picture.

Above it in the same file is the valley, as seen from overhead.
"""

from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates

from pipeline.media.noise import clouds, fall, mix, save_picture
from yellowman.algebra import ease
from yellowman.arrays import Floats
from yellowman.world.lighting import MOON

SIZE = 1536
_REACH = 1.3
"""The picture spans ±this in direction.xy / (1 + direction.z). sky.frag has the same number."""
_MOON_RADIUS = 0.05
_HAZE = (0.24, 0.33, 0.5)
_MIST = (0.15, 0.205, 0.33)
"""As `mist` in maps/looks/keep.toml."""


def write_sky(out: Path) -> None:
    """Colours are as the screen shows them. Alpha says where stars shine through."""
    random = np.random.default_rng(4)
    sky, stars = _heavens(random)
    dither = random.uniform(-0.5, 0.5, (SIZE, SIZE, 1)).astype(np.float32) / 255
    layers = (sky, stars), (_valley(random), np.ones_like(stars))
    save_picture(out, (np.dstack([colour + dither, alpha]) for colour, alpha in layers))


def directions(size: int) -> tuple[Floats, Floats, Floats]:
    """The unit direction that each pixel of a sky shows: its x, y and z."""
    v, u = ((np.mgrid[:size, :size].astype(np.float32) + 0.5) / size * 2 - 1) * _REACH
    scale = 2 / (1 + u * u + v * v)
    return u * scale, v * scale, scale - 1


def round_the_horizon(x: Floats, y: Floats, profile: Floats) -> Floats:
    """The value of a `profile` (n,), wrapped once round the upright, in each pixel's direction."""
    turns = np.arctan2(y, x) / (2 * np.pi)
    return np.interp(turns, np.arange(len(profile)) / len(profile), profile, period=1)


def _heavens(random: np.random.Generator) -> tuple[Floats, Floats]:
    x, y, z = directions(SIZE)
    from_moon = np.sqrt(sum((a - b) ** 2 for a, b in zip((x, y, z), MOON.tolist(), strict=True)))
    halo = 0.55 * np.exp(-from_moon * 9) + 0.2 * np.exp(-from_moon * 1.9)

    sky = mix((0.035, 0.06, 0.15), _HAZE, np.exp(-2.6 * np.maximum(z, 0)))
    sky += halo[..., None] * (0.55, 0.68, 0.9)
    disc = ease(from_moon, _MOON_RADIUS, _MOON_RADIUS - 0.002)
    seas = ease(clouds(random, SIZE, 26, 0.8), -0.4, 1.2)
    sky = mix(sky, mix((1, 1, 0.97), (0.8, 0.84, 0.9), seas), disc)

    # A level layer seen in perspective, drawn out by the wind.
    depth = 1 / (np.maximum(z, 0) + 0.22)
    layer = clouds(random, 1024, 4, 1.1)
    density = map_coordinates(layer, [y * depth * 130, x * depth * 210], order=1, mode="grid-wrap")
    density -= 1.6 * np.exp(-((from_moon / 0.13) ** 2))
    cover = ease(density, -0.1, 1.3) * ease(z, 0.03, 0.25)
    lining = (0.13 + 2.1 * halo) * (1 - 0.4 * ease(density, 0.2, 2.6))
    sky = mix(sky, (0.06, 0.085, 0.15) + lining[..., None] * (0.72, 0.82, 1), 0.9 * cover)
    stars = (1 - cover) ** 2 * ease(z, 0.03, 0.35) * ease(from_moon, 0.12, 0.6)

    for base, swing, colour in (
        (0.075, 0.03, (0.085, 0.115, 0.2)),
        (0.02, 0.027, (0.055, 0.075, 0.14)),
        (-0.05, 0.024, (0.03, 0.045, 0.085)),
    ):
        ridges = 1 - 1.6 * np.abs(clouds(random, 1024, 5, 0.8)[0])
        crest = base + swing * round_the_horizon(x, y, ridges)
        land = ease(z - crest, 0.001, -0.001)
        mist = 0.5 * ease(crest - z, 0, 0.09)
        sky, stars = mix(sky, mix(colour, _HAZE, mist), land), stars * (1 - land)
    return mix(sky, _MIST, ease(z, -0.06, -0.13)), stars


def _valley(random: np.random.Generator) -> Floats:
    """Wooded hills in the moonlight, with streams and banks of mist between them."""
    hills, crowns = clouds(random, SIZE, 5, 0.6), clouds(random, SIZE, 190, 0.5)
    woods = ease(clouds(random, SIZE, 11, 1.2) + 0.3 * crowns, -0.5, 0.1)
    height = gaussian_filter(20 * hills + 0.8 * woods * crowns, 0.8, mode="wrap")
    rise = [-fall(height, axis) for axis in (1, 0)]
    moonlit = np.clip(0.55 - 0.4 * (rise[0] * MOON[0] + rise[1] * MOON[1]), 0, 1.3)
    land = mix((0.085, 0.135, 0.18), (0.045, 0.085, 0.115), woods) * (0.45 + moonlit[..., None])
    land = mix(land, (0.2, 0.29, 0.45), ease(np.abs(hills + 0.6), 0.07, 0.04))
    banks = clouds(random, SIZE, 8, 0.9) - 0.6 * hills
    mist = mix(_MIST, _HAZE, ease(banks, 0.5, 2.8))
    return mix(land, mist, 0.12 + 0.83 * ease(banks, -0.7, 1.5))
