"""Builds the scenery's triangles, finely enough for light to be stored at their corners."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from yellowman.algebra import add, cross, scale
from yellowman.arrays import Bools, Floats, Ints
from yellowman.world.plan import Material
from yellowman.world.polygons import axes

TEXTURE_METRES = 3.0
"""The side of the square that a material's picture covers."""
UP = np.array([0.0, 0.0, 1.0])
BUILDINGS, CRAG = range(2)
"""The two parts of a skyline, which its mesh has in place of rooms."""
_SPACING = 0.7
_BLOCK_SIDES = ((0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5))


class Mesh(NamedTuple):
    """V vertices in world space. Each belongs to one room, and is drawn when that room is."""

    position: Floats
    normal: Floats
    tangent: Floats
    """Where the picture's u grows. Its v grows along normal × tangent."""
    texel: Floats
    """(V, 3): u, v and the material."""
    tint: Floats
    fades: Bools
    """Whether it is part of a prop that fades when the camera is near."""
    room: Ints
    triangles: Ints


class MeshBuilder:
    def __init__(self, spacing: float = _SPACING) -> None:
        """`spacing` is about the longest that a triangle's side may be."""
        self._spacing = spacing
        self.room = 0
        """The owner of whatever is added next."""
        self._fades = False
        self._parts: list[Mesh] = []
        self.count = 0
        """Of the vertices so far."""

    def finish(self) -> Mesh:
        *columns, fades, room, triangles = map(np.concatenate, zip(*self._parts, strict=True))
        floats = [column.astype(np.float32) for column in columns]
        return Mesh._make([*floats, fades, room.astype(np.int32), triangles.astype(np.int32)])

    @contextmanager
    def fading(self, fades: bool = True) -> Iterator[None]:
        """What is added meanwhile fades when the camera is near."""
        self._fades = fades
        try:
            yield
        finally:
            self._fades = False

    def add(
        self,
        position: Floats,
        normal: ArrayLike,
        tangent: ArrayLike,
        metres: ArrayLike,
        triangles: ArrayLike,
        material: Material | Floats,
        tint: ArrayLike = 1.0,
    ) -> None:
        """Add vertices (V, 3), which lie at `metres` (V, 2) in the material's picture."""
        count = len(position)
        texel = np.empty((count, 3))
        texel[:, :2], texel[:, 2] = np.divide(metres, TEXTURE_METRES), material
        normal, tangent, tint = (np.full((count, 3), v, float) for v in (normal, tangent, tint))
        corners = np.reshape(triangles, (-1, 3)) + self.count
        fades, room = np.full(count, self._fades), np.full(count, self.room)
        self._parts.append(Mesh(position, normal, tangent, texel, tint, fades, room, corners))
        self.count += count

    def stamp(self, model: Mesh, matrix: Floats, shift: Floats, tint: Floats | float = 1.0) -> None:
        """Add a copy of a finished mesh, through a (3, 3) matrix and then a shift."""
        self.add(
            model.position @ matrix.T + shift,
            unit(model.normal @ np.linalg.inv(matrix)),
            unit(model.tangent @ matrix.T),
            model.texel[:, :2] * TEXTURE_METRES,
            model.triangles[:, :: 1 if np.linalg.det(matrix) > 0 else -1],
            model.texel[:, 2],
            model.tint * tint,
        )

    def polygon(self, corners: Floats, material: Material, tint: ArrayLike = 1.0) -> None:
        """A flat convex polygon (K, 3), anticlockwise. Its picture continues its neighbours'."""
        # On tuples, since NumPy's overhead would be most of a map's building time.
        spokes = (corners[1:] - corners[0]).tolist()
        area = reduce(add, map(cross, spokes[:-1], spokes[1:]))
        normal = scale(area, 1 / (math.hypot(*area) + 1e-30))
        frame: Floats = np.array(axes(normal))
        flat = corners @ frame.T
        # Few shadows fall on a ceiling, or on anything narrow.
        size = np.ptp(flat, axis=0)
        spacing = self._spacing * (2 if normal[2] < -0.1 or size.min() < 0.5 else 1)
        if material == Material.SKY or size.max() < 1.6 * spacing:
            fan = [(0, corner, corner + 1) for corner in range(1, len(corners) - 1)]
            self.add(corners, normal, frame[0], flat, fan, material, tint)
        else:
            metres, triangles = _tessellate(flat, spacing)
            position = corners[0] + (metres - flat[0]) @ frame
            self.add(position, normal, frame[0], metres, triangles, material, tint)

    def block(
        self, corner: ArrayLike, edges: ArrayLike, material: Material, tint: ArrayLike = 1.0
    ) -> None:
        """The box that three edges (3, 3) span from one corner."""
        bits = (np.arange(8)[:, None] >> np.arange(3)) & 1
        self.hexahedron(np.add(corner, bits @ np.asarray(edges)), material, tint)

    def hexahedron(
        self,
        corners: Floats,
        material: Material,
        tint: ArrayLike = 1.0,
        shades: tuple[float, ...] = (1,) * 6,
    ) -> None:
        """A box of any shape. Each bit of a corner's index says which end of one axis it is at.

        `shades` darken its sides, in pairs from the highest bit down. One of 0 is left out.
        """
        winding = 1 if np.linalg.det(corners[[1, 2, 4]] - corners[0]) > 0 else -1
        for side, shade in zip(_BLOCK_SIDES, shades, strict=True):
            if shade:
                self.polygon(corners[list(side[::winding])], material, np.multiply(tint, shade))

    def loft(self, rails: Floats, material: Material, tint: ArrayLike = 1.0) -> None:
        """Skin K rails (K, N, 3), smoothly along each and with a crease at each.

        From the front, the rails run to the right and follow each other upwards.
        """
        lengths = np.linalg.norm(np.diff(rails, axis=1), axis=2).mean(axis=0)
        along = np.r_[0, lengths.cumsum()]
        if closed := np.allclose(rails[:, 0], rails[:, -1]):
            along *= max(1, round(along[-1] / TEXTURE_METRES)) * TEXTURE_METRES / along[-1]
        height = float(rails[0, 0, 2])
        for lower, upper in pairwise(rails):
            width = float(np.linalg.norm(upper - lower, axis=1).mean())
            rows = max(1, round(width / self._spacing / 2)) + 1
            strip, heights = np.linspace(lower, upper, rows), height + np.linspace(0, width, rows)
            height += width
            tangent = np.gradient(strip, axis=1)
            if closed:
                tangent[:, 0] = tangent[:, -1] = tangent[:, 0] + tangent[:, -1]
            normal = np.cross(tangent, np.gradient(strip, axis=0))
            self.add(
                strip.reshape(-1, 3),
                unit(normal).reshape(-1, 3),
                unit(tangent).reshape(-1, 3),
                np.stack(np.meshgrid(along, heights), axis=-1).reshape(-1, 2),
                grid_triangles(len(strip), len(along)),
                material,
                tint,
            )

    def lathe(
        self,
        base: ArrayLike,
        profile: ArrayLike,
        material: Material,
        sides: int = 12,
        tint: ArrayLike = 1.0,
    ) -> None:
        """Turn a profile (K, 2) of radii and heights, listed upwards, about an upright axis."""
        radius, height = np.transpose(profile)[:, :, None, None]
        angle = np.linspace(0, math.tau, sides + 1)
        ring = np.column_stack([np.cos(angle), np.sin(angle), np.zeros(sides + 1)])
        rails = np.add(base, np.maximum(radius, 1e-3) * ring + height * UP)
        self.loft(rails, material, tint)


def unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-30)


def turned(angle: float) -> Floats:
    """The matrix of a turn anticlockwise about the upright."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([(cos, -sin, 0), (sin, cos, 0), (0, 0, 1)])


def grid_triangles(rows: int, columns: int) -> Ints:
    """Triangles over vertices that are listed left to right, a row at a time from the bottom."""
    index = np.arange(rows * columns).reshape(rows, columns)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def _tessellate(outline: Floats, spacing: float) -> tuple[Floats, Ints]:
    """Points on and inside a convex outline (K, 2), and anticlockwise triangles over them."""
    from scipy.spatial import Delaunay

    edges = np.roll(outline, -1, axis=0) - outline
    lengths = np.linalg.norm(edges, axis=1)
    rim = [
        np.linspace(start, start + edge, math.ceil(length / spacing), endpoint=False)
        for start, edge, length in zip(outline, edges, lengths, strict=True)
    ]
    low, high = np.floor(outline.min(axis=0) / spacing), outline.max(axis=0) / spacing
    grid = np.mgrid[low[0] : high[0], low[1] : high[1]].reshape(2, -1).T * spacing
    inward = unit(edges[:, ::-1] * (-1, 1))
    depth = (grid @ inward.T - (outline * inward).sum(axis=1)).min(axis=1)
    points = np.concatenate([*rim, grid[depth > 0.3 * spacing]])
    # Joggled, since a grid's points lie on common circles and a sliver's nearly on one line.
    triangles = Delaunay(points, qhull_options="QJ Qbb").simplices
    sides = points[triangles[:, 1:]] - points[triangles[:, :1]]
    area = np.linalg.det(sides)
    triangles = np.where(area[:, None] > 0, triangles, triangles[:, ::-1])
    return points, triangles[np.abs(area) > 1e-9]
