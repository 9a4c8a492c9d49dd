"""Dawn on the prison's world: a ringed planet and two moons, over a horizon of spires."""

from pathlib import Path

import numpy as np

from pipeline.media.noise import clouds, mix, save_picture
from pipeline.media.sky import SIZE, directions, round_the_horizon
from yellowman.algebra import ease
from yellowman.arrays import Floats
from yellowman.directions import UP, direction, unit

_HAZE = (0.9, 0.5, 0.5)
_SUN = direction(1.3, 0.1)


def write_sky(out: Path) -> None:
    """Laid out as the night's sky and its valley are."""
    random, (x, y, height) = np.random.default_rng(9), directions(SIZE)
    way, above = np.dstack([x, y, height]), np.maximum(height, 0)
    sky = mix(
        mix((0.07, 0.05, 0.22), (0.42, 0.18, 0.5), np.exp(-2.2 * above)), _HAZE, np.exp(-7 * above)
    )
    nebula = ease(clouds(random, SIZE, 4, 1.2), 0, 3) * ease(height, 0.1, 0.6)
    sky = mix(sky, (0.15, 0.7, 0.7), 0.55 * nebula)
    from_sun = np.linalg.norm(way - _SUN.astype(np.float32), axis=2)
    glare = 0.7 * np.exp(-5 * from_sun) + ease(from_sun, 0.04, 0.02)
    sky += glare[..., None] * (1, 0.8, 0.5)
    stars, swirl = ease(height, 0.1, 0.6), clouds(random, SIZE, 24, 0.9)
    for yaw, pitch, radius, colour in (
        (2.75, 0.42, 0.25, (0.95, 0.72, 0.5)),
        (-2.6, 0.3, 0.045, (0.6, 0.9, 0.9)),
        (0.3, 0.4, 0.09, (0.8, 0.7, 0.95)),
    ):
        stars *= 1 - _paint_world(sky, way, swirl, direction(yaw, pitch), radius, colour)
    for base, swing, colour in ((0.03, 0.2, (0.5, 0.26, 0.45)), (0, 0.13, (0.24, 0.12, 0.3))):
        spires = np.exp(-3.5 * np.abs(clouds(random, 1024, 9, 0.7)[0]))
        spires *= ease(clouds(random, 1024, 5)[0], -2, 2)
        crest = base + swing * round_the_horizon(x, y, spires)
        land = ease(height - crest, 0.002, -0.002)
        sky = mix(sky, mix(colour, _HAZE, 0.4 * ease(height, 0.12, -0.05)), land)
        stars *= 1 - land
    save_picture(out, [np.dstack([sky, stars]), np.dstack([_plain(random), np.ones_like(stars)])])


def _plain(random: np.random.Generator) -> Floats:
    """Dunes from overhead, between rivers that glow."""
    hills = clouds(random, SIZE, 5, 0.9)
    dunes = ease(hills - np.roll(hills, 3, axis=1), -0.1, 0.1)
    land = mix((0.16, 0.08, 0.24), (0.4, 0.2, 0.36), dunes)
    return mix(land, (0.3, 0.95, 0.85), ease(np.abs(hills + 0.5), 0.16, 0.02))


def _paint_world(
    sky: Floats,
    way: Floats,
    swirl: Floats,
    centre: Floats,
    radius: float,
    colour: tuple[float, ...],
) -> Floats:
    """A banded ball, with rings if it is large. Returns how much of each pixel it covers."""
    near, covered = way @ centre > np.cos(2.6 * radius), np.zeros(sky.shape[:2], np.float32)
    right = unit(np.cross(centre, UP) + 0.35 * UP)
    right = unit(right - centre * (right @ centre))
    frame = np.array([right, np.cross(right, centre), -centre])
    x, y = frame[:2] @ way[near].T / radius
    reach = np.hypot(x, y)
    disc, depth = ease(reach, 1, 1 - 0.003 / radius), np.sqrt(np.maximum(1 - reach**2, 0))
    day = ease(np.c_[x, y, depth] @ unit(frame @ _SUN + (0, 0.3, 0.7)), -0.25, 0.7)
    latitude = y + 0.24 * depth + 0.015 * swirl[near]
    bands = 0.5 + 0.3 * np.sin(17 * latitude) + 0.2 * np.sin(41 * latitude + 1)
    ball = mix(0.7 * sky[near], mix(np.multiply(colour, (0.85, 0.6, 0.7)), colour, bands), day)
    orbit = np.hypot(x, y / 0.24)
    rings = ease(orbit, 1.3, 1.4) * ease(orbit, 2.15, 2.05) * (radius > 0.2)
    rings *= (0.62 + 0.16 * np.sin(38 * orbit) + 0.2 * np.sin(11 * orbit)) * (1 - disc * (y > 0))
    sky[near] = mix(mix(sky[near], ball, disc), (1.0, 0.9, 0.8), rings)
    covered[near] = np.maximum(disc, rings)
    return covered
