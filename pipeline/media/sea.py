"""The one picture that the sea is drawn with. Each of its bands is a pattern that tiles."""

from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree

from pipeline.media.noise import clouds, fall, save_picture
from yellowman.algebra import ease
from yellowman.arrays import Floats

SIZE = 512
_PLACES = np.indices((SIZE, SIZE)).transpose(1, 2, 0) / SIZE


def write_patterns(out: Path) -> None:
    """Red is caustics, green rippled sand, blue pitted rock, and alpha clouds."""
    random = np.random.default_rng(3)
    sky = 0.5 + 0.17 * clouds(random, SIZE, 4, 0.9)
    save_picture(out, [np.dstack([_caustics(random), _sand(random), _rock(random), sky])])


def _caustics(random: Generator) -> Floats:
    """Where sunlight lands, once smooth waves have bent it."""
    rays = 2 * SIZE
    frequency = np.hypot(np.fft.fftfreq(rays)[:, None], np.fft.rfftfreq(rays)) * rays
    spectrum = np.fft.rfft2(random.standard_normal((rays, rays)))
    waves = np.fft.irfft2(spectrum * np.exp(-(((frequency - 6) / 2.6) ** 2)))
    bends = np.array([fall(waves, axis) for axis in (0, 1)])
    row, column = (np.mgrid[:rays, :rays] / 2 + 15 * bends / bends.std()).astype(int) % SIZE
    landed = np.bincount((row * SIZE + column).ravel(), minlength=SIZE**2).reshape(SIZE, SIZE)
    return gaussian_filter(landed / 4, 1.3, mode="wrap") / 4.5


def _sand(random: Generator) -> Floats:
    phase = 2 * np.pi * (_PLACES @ (13, 5)) + 2.3 * clouds(random, SIZE, 2, -1.5)
    ripples = np.sin(phase + 0.6 * np.sin(phase)) * (1 + 0.3 * clouds(random, SIZE, 3, 0))
    return 0.5 + 0.15 * ripples + 0.045 * random.standard_normal((SIZE, SIZE))


def _rock(random: Generator) -> Floats:
    bent = _PLACES + 0.006 * np.dstack([clouds(random, SIZE, 12) for _ in range(2)])
    near, _ = KDTree(random.random((420, 2)), boxsize=1).query(bent % 1, 2)
    knobs = ease(near[..., 1] - near[..., 0], 0, 0.03)
    return 0.33 + 0.3 * knobs + 0.12 * clouds(random, SIZE, 7, 1.7)
