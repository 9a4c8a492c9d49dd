"""Smooth, uneven shapes for props: rocks, corals and plants. Each is about a metre high."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from yellowman.arrays import Floats, Ints
from yellowman.directions import UP, turned, unit
from yellowman.world.mesh import MeshBuilder, grid_triangles
from yellowman.world.plan import Material
from yellowman.world.polygons import axes

_Sheets = Iterator[Floats]
"""Each is a grid of points (rows, columns, 3): upwards, and to the right as seen from outside."""


def grow(mesh: MeshBuilder, name: str, material: Material, random: Generator) -> None:
    """Its picture's v is its height, by which a plant sways."""
    for sheet in GROWTHS[name](random):
        triangles = grid_triangles(*sheet.shape[:2])
        points, index = np.unique(sheet.reshape(-1, 3).round(5) + 0, axis=0, return_inverse=True)
        triangles = index.ravel()[triangles]
        triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
        if not np.allclose(sheet[:, 0], sheet[:, -1]):  # It has no inside, so it shows both ways.
            _add(mesh, points, triangles[:, ::-1], material)
        _add(mesh, points, triangles, material)


def smooth_normals(points: Floats, triangles: Ints) -> Floats:
    a, b, c = points[triangles.T]
    faces = np.cross(b - a, c - a).repeat(3, axis=0)
    return unit(np.transpose([np.bincount(triangles.ravel(), n, len(points)) for n in faces.T]))


def waves(points: Floats, length: float, random: Generator) -> Floats:
    """Noise of unit deviation at points (..., 3), with features about `length` apart."""
    ways = unit(random.normal(size=(10, 3))) * random.uniform(0.6, 1.5, (10, 1)) * math.tau / length
    return np.sin(points @ ways.T + random.uniform(0, math.tau, 10)).sum(axis=-1) / math.sqrt(5)


def _add(mesh: MeshBuilder, points: Floats, triangles: Ints, material: Material) -> None:
    normal = smooth_normals(points, triangles)
    tangent = unit(np.cross(UP, normal + 1e-3))
    mesh.add(points, normal, tangent, points[:, ::2], triangles, material)


def _turned(profile: list[tuple[float, float]], sides: int) -> Floats:
    angle = np.arange(sides + 1) % sides * math.tau / sides
    radius, height = np.transpose(profile)[..., None]
    return np.dstack([radius * np.cos(angle), radius * np.sin(angle), height + 0 * angle])


def _tube(path: Floats, radii: list[float], sides: int) -> Floats:
    right, ahead = np.array(axes(tuple(unit(path[-1] - path[0]))))
    rings = _turned([(radius, 0) for radius in radii], sides)
    return path[:, None] + rings[..., :1] * right + rings[..., 1:2] * ahead


def _ribbon(path: Floats, across: Floats, widths: Floats | list[float]) -> Floats:
    return path[:, None] + np.outer(widths, (-1, 1))[..., None] * across.reshape(-1, 1, 3)


def _ball(random: Generator, rings: int, sides: int, roughness: float) -> Floats:
    angle = np.linspace(-0.75, math.pi / 2, rings)
    ball = _turned(list(zip(np.cos(angle).round(6), np.sin(angle), strict=True)), sides)
    ball *= 1 + roughness * (waves(ball, 2.2, random) + 0.6 * waves(ball, 0.9, random))[..., None]
    return 0.7 * ball + 0.3 * UP


def _lump(random: Generator) -> _Sheets:
    yield _ball(random, 5, 9, 0.06)


def _boulder(random: Generator) -> _Sheets:
    yield _ball(random, 9, 14, 0.085)


def _antlers(random: Generator) -> _Sheets:
    for limb in range(6):
        way = unit(turned(1.15 * limb) @ (0.75 if limb else 0.1, 0, random.uniform(0.6, 1)))
        path = np.outer([-0.1, 0.45, 0.85, 0.9], way) + np.outer([0, 0, 0.2, 0.24], UP)
        yield _tube(path, [0.075, 0.06, 0.04, 0], 4)
        for side in (-1, 1):
            fork = unit(turned(side * random.uniform(0.7, 1.3)) @ way + 0.3 * UP)
            twig = random.uniform(0.3, 0.5) * way + np.outer([0, 0.38, 0.43], fork)
            yield _tube(twig, [0.05, 0.035, 0], 3)


def _fan(random: Generator) -> _Sheets:
    for angle in np.linspace(-1.15, 1.15, 9):
        reach = random.uniform(0.85, 1.05) * (1 - 0.15 * angle**2) * np.array([-0.1, 0.45, 0.85, 1])
        bend = angle * np.array([0, 0.75, 1, 1.05])
        path = reach[:, None] * np.c_[np.sin(bend), 0.2 * angle**2 * reach, np.cos(bend)]
        across = np.c_[np.cos(bend), np.full(4, random.normal(0, 0.3)), -np.sin(bend)]
        yield _ribbon(path, across, [0.02, 0.035, 0.1, 0.04])


def _pipes(random: Generator) -> _Sheets:
    for pipe in range(4):
        tall = 1 - 0.2 * pipe
        shape = _turned([(0.06, -0.1), (0.125, 0.6 * tall), (0.11, tall), (0, tall - 0.2)], 6)
        shape[..., 0] += 0.13 + random.uniform(0.05, 0.12) * (1 + pipe) * shape[..., 2]
        yield shape @ turned(1.9 * pipe)


def _plates(random: Generator) -> _Sheets:
    for tier in range(3):
        wide, high = 0.8 - 0.2 * tier, 0.35 + 0.27 * tier
        shape = _turned([(0.1, high - 0.5), (wide, high - 0.03), (wide, high), (0, high - 0.1)], 10)
        shape *= 1 + 0.08 * waves(shape * (1, 1, 0), 0.7, random)[..., None]
        yield shape + turned(2.3 * tier) @ (0.2, 0, 0)


def _tuft(random: Generator) -> _Sheets:
    rise = np.linspace(0, 1, 4)
    for blade in range(7):
        turn, tall = turned(2.4 * blade), random.uniform(0.55, 1)
        path = np.c_[0.12 + random.uniform(0.1, 0.5) * rise**2, 0 * rise, tall * rise - 0.08]
        yield _ribbon(path @ turn, turn[1], [0.025, 0.04, 0.03, 0])


def _kelp(random: Generator) -> _Sheets:
    """It is slender, to be scaled up."""
    rise = np.linspace(-0.03, 0.95, 8)
    yield _tube(np.outer(rise, UP), [0.003] * len(rise), 3)
    for leaf, height in enumerate(np.linspace(0.06, 0.9, 15)):
        turn, long = turned(2.4 * leaf), random.uniform(0.8, 1.2)
        path = long * np.array([(0, 0, 0), (0.04, 0, 0.025), (0.07, 0, 0.08), (0.11, 0, 0.14)])
        yield _ribbon(path @ turn + height * UP, turn[1], [0, 0.02, 0.017, 0])


def _fronds(random: Generator) -> _Sheets:
    out = np.linspace(0, 1, 5)
    for frond in range(10):
        turn, rise = turned(2.4 * frond), random.uniform(0.4, 1.3)
        path = np.c_[out, 0 * out, rise * out - 0.85 * out**2]
        yield _ribbon(path @ turn, turn[1], [0.02, 0.12, 0.14, 0.1, 0])


GROWTHS: dict[str, Callable[[Generator], _Sheets]] = {
    shape.__name__[1:]: shape
    for shape in (_lump, _boulder, _antlers, _fan, _pipes, _plates, _tuft, _kelp, _fronds)
}
