"""Builds the scenery's triangles, finely enough for light to be stored at their corners."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from yellowman.algebra import add, cross, dot, scale, subtract
from yellowman.arrays import Bools, Floats, Ints
from yellowman.directions import UP, unit
from yellowman.world.pairs import spread
from yellowman.world.plan import Material
from yellowman.world.polygons import axes

TEXTURE_METRES = 3.0
"""The side of the square that a material's picture covers."""
BUILDINGS, CRAG = range(2)
"""The two parts of a skyline, which its mesh has in place of rooms."""
SPACING = 0.7
_WIDTH = 15
"""A vertex being built is a row of position, normal, tangent, texel and tint."""
_REMEMBERED = 512
"""Maps repeat their shapes, so the triangles of the latest are kept."""
_BITS = (np.arange(8)[:, None] >> np.arange(3)) & 1
BLOCK_SIDES = ((0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5))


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


NO_MESH = Mesh._make(
    [
        *np.zeros((5, 0, 3), np.float32),
        np.zeros(0, bool),
        np.zeros(0, np.int32),
        np.zeros((0, 3), np.int32),
    ]
)


class MeshBuilder:
    def __init__(self, spacing: float = SPACING) -> None:
        """`spacing` is about the longest that a triangle's side may be."""
        self._spacing = spacing
        self.room = 0
        """The owner of whatever is added next."""
        self._fades = False
        self._vertices = np.empty((256, _WIDTH), np.float32)
        self._triangles: list[Ints] = []
        self._parts: list[tuple[int, int, bool]] = []
        """The number of vertices that each `add` brought, their room, and whether they fade."""
        self.count = 0
        """Of the vertices so far."""

    def finish(self) -> Mesh:
        if not self.count:
            return NO_MESH
        *columns, texel, tint = (
            each.copy()
            for each in np.split(self._vertices[: self.count], range(3, _WIDTH, 3), axis=1)
        )
        texel[:, :2] /= TEXTURE_METRES
        counts, room, fades = np.array(self._parts, np.int32).T
        firsts = np.repeat(counts.cumsum() - counts, list(map(len, self._triangles)))
        triangles = (np.concatenate(self._triangles) + firsts[:, None]).astype(np.int32)
        owners = fades.astype(bool).repeat(counts), room.repeat(counts)
        return Mesh._make([*columns, texel, tint, *owners, triangles])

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
        end = self.count + len(position)
        if end > len(self._vertices):
            known, self._vertices = self._vertices, np.empty((2 * end, _WIDTH), np.float32)
            self._vertices[: self.count] = known[: self.count]
        rows = self._vertices[self.count : end]
        rows[:, :3], rows[:, 3:6], rows[:, 6:9] = position, normal, tangent
        rows[:, 9:11], rows[:, 11], rows[:, 12:] = metres, material, tint
        self._triangles.append(np.asarray(triangles).reshape(-1, 3))
        self._parts.append((len(rows), self.room, self._fades))
        self.count = end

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
        origin, *others = points = corners.tolist()
        spokes = [subtract(point, origin) for point in others]
        area = reduce(add, map(cross, spokes[:-1], spokes[1:]))
        normal = scale(area, 1 / (math.hypot(*area) + 1e-30))
        right, up = axes(normal)
        us, vs = [dot(point, right) for point in points], [dot(point, up) for point in points]
        # Few shadows fall on a ceiling, or on anything narrow.
        size = max(us) - min(us), max(vs) - min(vs)
        spacing = self._spacing * (2 if normal[2] < -0.1 or min(size) < 0.5 else 1)
        flat = np.array((us, vs)).T
        if material == Material.SKY or max(size) < 1.6 * spacing:
            self.add(corners, normal, right, flat, _fan(len(points)), material, tint)
        else:
            shift = np.array((min(us) // spacing * spacing, min(vs) // spacing * spacing))
            metres, triangles = _tessellate(_key(flat - shift), spacing)
            metres = metres + shift
            position = corners[0] + (metres - flat[0]) @ (right, up)
            self.add(position, normal, right, metres, triangles, material, tint)

    def block(
        self, corner: ArrayLike, edges: ArrayLike, material: Material, tint: ArrayLike = 1.0
    ) -> None:
        """The box that three edges (3, 3) span from one corner."""
        self.hexahedron(np.add(corner, _BITS @ np.asarray(edges)), material, tint)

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
        for side, shade in zip(BLOCK_SIDES, shades, strict=True):
            if shade:
                self.polygon(corners[list(side[::winding])], material, np.multiply(tint, shade))

    def loft(self, rails: Floats, material: Material, tint: ArrayLike = 1.0) -> None:
        """Skin K rails (K, N, 3), smoothly along each and with a crease at each.

        From the front, the rails run to the right and follow each other upwards.
        """
        start = rails[0, 0]
        skin = _skin(_key(rails - start), len(rails), self._spacing)
        position, normal, tangent, metres, triangles = skin
        metres = metres + np.array((0, start[2]))
        self.add(position + start, normal, tangent, metres, triangles, material, tint)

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


def grid_triangles(rows: int, columns: int) -> Ints:
    """Triangles over vertices that are listed left to right, a row at a time from the bottom."""
    index = np.arange(rows * columns).reshape(rows, columns)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def _key(points: Floats) -> bytes:
    """The same for shapes that differ only by rounding."""
    return (np.rint(points * 1e9) / 1e9 + 0.0).astype(float).tobytes()


@cache
def _fan(corners: int) -> Ints:
    return np.array([(0, corner, corner + 1) for corner in range(1, corners - 1)])


@lru_cache(_REMEMBERED)
def _skin(key: bytes, count: int, spacing: float) -> tuple[Floats, Floats, Floats, Floats, Ints]:
    """The positions, normals, tangents, places in the picture and triangles of a loft."""
    rails = np.frombuffer(key).reshape(count, -1, 3)
    lengths = np.linalg.norm(np.diff(rails, axis=1), axis=2).mean(axis=0)
    along = np.r_[0, lengths.cumsum()]
    if closed := np.abs(rails[:, 0] - rails[:, -1]).max() < 1e-6:
        along *= max(1, round(along[-1] / TEXTURE_METRES)) * TEXTURE_METRES / along[-1]
    # Each strip between two rails has rows of its own, so that there is a crease between them.
    across = np.diff(rails, axis=0)
    widths = np.linalg.norm(across, axis=2).mean(axis=1)
    steps = np.maximum(1, np.rint(widths / spacing / 2)).astype(int)
    first_row = np.r_[0, np.cumsum(steps + 1)]
    strip, row = spread(first_row, np.arange(len(steps)))
    share = (row - first_row[strip]) / steps[strip]
    position = rails[strip] + across[strip] * share[:, None, None]
    heights = widths.cumsum()[strip] - widths[strip] * (1 - share)
    tangent = np.gradient(position, axis=1)
    if closed:
        tangent[:, 0] = tangent[:, -1] = tangent[:, 0] + tangent[:, -1]
    normal = unit(np.cross(tangent, across[strip])).reshape(-1, 3)
    metres = np.stack(np.meshgrid(along, heights), axis=-1).reshape(-1, 2)
    bands = grid_triangles(len(row), len(along)).reshape(len(row) - 1, -1)
    triangles = bands[share[:-1] < 1].reshape(-1, 3)
    return position.reshape(-1, 3), normal, unit(tangent).reshape(-1, 3), metres, triangles


@lru_cache(_REMEMBERED)
def _tessellate(key: bytes, spacing: float) -> tuple[Floats, Ints]:
    """Points on and inside a convex outline (K, 2), and anticlockwise triangles over them."""
    from scipy.spatial import Delaunay

    outline = np.frombuffer(key).reshape(-1, 2)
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
