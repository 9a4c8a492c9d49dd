"""The rock on which a map stands, from its floors down into the mist."""

import math
from collections.abc import Sequence

import numpy as np

from pipeline.levels import schema
from pipeline.levels.layout import floor_corners
from pipeline.levels.ornament import seeded
from yellowman.arrays import Floats, Ints
from yellowman.directions import UP, unit
from yellowman.world.mesh import MeshBuilder, grid_triangles
from yellowman.world.plan import Material, Room

_DEPTH, _SPREAD = 46.0, 42.0
"""How far the valley is below the lowest floor, and about how far out the rock reaches it."""
_FINEST, _MOST_POINTS = 4.5, 3000
_BELOW_FLOORS = 2.0
_ROCK, _MOSS = (0.72, 0.72, 0.78), (0.42, 0.55, 0.38)
_GRAIN = 0.13
"""Spread so widely, a wall's picture becomes boulders and fissures."""


def crag(mesh: MeshBuilder, shapes: Sequence[Room], spires: Sequence[schema.Spire]) -> float:
    """Add its facets, and the walls from it up to each floor. Returns the height of the valley."""
    floors = list(map(floor_corners, shapes))
    corners = np.concatenate(floors)
    lowest, random = float(corners[:, 2].min()), seeded("crag")
    valley = lowest - _DEPTH
    held = np.array([*corners[:, :2], *(spire.at for spire in spires)])
    low, high = held.min(axis=0) - 1.5 * _SPREAD, held.max(axis=0) + 1.5 * _SPREAD
    cell = max(_FINEST, math.sqrt(np.prod(high - low) / _MOST_POINTS))
    grid = np.stack(np.meshgrid(*map(np.arange, low, high + cell, (cell, cell))), axis=-1)
    plan = grid.reshape(-1, 2) + random.uniform(-0.3, 0.3, (grid[..., 0].size, 2)) * cell

    # Spurs and gullies make it fall faster in some places, and never lift it over a floor.
    waves = np.sin(plan @ random.normal(0, 0.13, (2, 8)) + random.uniform(0, math.tau, 8))
    fall = _DEPTH / _SPREAD * (1 + 0.35 * np.tanh(waves.sum(axis=1) / 2))
    height, ceiling = np.full(len(plan), valley), np.full(len(plan), np.inf)
    xy = plan.T.copy()
    for room, floor in zip(shapes, floors, strict=True):
        walls, top = np.array(room.walls), floor[:, 2].min() - _BELOW_FLOORS
        lows, highs = floor.min(axis=0)[:2, None], floor.max(axis=0)[:2, None]
        boxed = np.sqrt(np.square(np.minimum(np.maximum(xy, lows), highs) - xy).sum(axis=0))
        outside = np.maximum(boxed, -(walls[:, :2] @ xy + walls[:, 3:]).min(axis=0))
        height = np.maximum(height, top - fall * outside * (top - valley) / _DEPTH)
        if room.roof == "sky":
            ceiling[outside < 1.5 * cell] = np.minimum(ceiling[outside < 1.5 * cell], top)
        footing = floor * (1, 1, 0) + max(valley, top - 4 * cell) * UP
        for corner in range(len(floor)):
            wall = footing[corner - 1], footing[corner], floor[corner], floor[corner - 1]
            mesh.polygon(np.array(wall), Material.ASHLAR, 0.8)
    for spire in spires:
        outside = np.maximum(np.linalg.norm(plan - spire.at, axis=1) - spire.radius, 0)
        height = np.maximum(height, lowest - _BELOW_FLOORS - fall * outside)
    ledges = 1.6 * (1 + np.sin(0.55 * height)) + random.uniform(0, 2.5, len(plan))
    points = np.c_[plan, np.maximum(np.minimum(height, ceiling) - ledges, valley)]
    facets = grid_triangles(*grid.shape[:2])
    _add_rock(mesh, points, facets[points[facets, 2].max(axis=1) > valley])
    return valley


def _add_rock(mesh: MeshBuilder, points: Floats, facets: Ints) -> None:
    """Triangles (T, 3) over points (P, 3), with blunt creases, and mossy where they are level."""
    a, b, c = points[facets.T]
    flat, smooth = unit(np.cross(b - a, c - a)).repeat(3, axis=0), np.zeros_like(points)
    used = facets.ravel()
    np.add.at(smooth, used, flat)
    smooth, corners = unit(smooth)[used], points[used]
    moss = np.clip(4 * smooth[:, 2:] - 2.7, 0, 1)
    tint = (1 - moss) * _ROCK + moss * _MOSS
    metres = _GRAIN * corners @ ((0.8, -0.6), (0.6, 0.8), (0.25, 0.25))
    normal = unit(flat + smooth)
    along = unit(np.cross((-0.6, 0.8, 0), normal))
    mesh.add(corners, normal, along, metres, np.arange(len(used)), Material.FIELDSTONE, tint)
