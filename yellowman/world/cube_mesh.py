"""The triangles of a grid of cubes, in pieces that are shown or hidden as holes open."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from yellowman.arrays import Bools, Floats, Ints
from yellowman.directions import turned, unit
from yellowman.world.cladding import CUBE, Cladding
from yellowman.world.cubes import Cubes, Kind
from yellowman.world.mesh import Mesh, grid_triangles
from yellowman.world.pairs import spread
from yellowman.world.rooms import NOWHERE

STEPS = 8
_SPLITS = 3
"""Along each side of a face, so that there are corners to hold its light."""
_X, _Y, _Z = np.eye(3)
_SIDES = ((_Y, _Z), (-_Y, _Z), (-_X, _Z), (_X, _Z), (_X, _Y), (-_X, _Y))
"""Each face's right and up, as seen from outside."""
_PANELS = (Cladding.RIBBED, Cladding.GLYPHS, Cladding.CONDUIT)
"""These are for walls. Their cubes have decks on top and gratings beneath."""
_RODS = 7
_Quad = tuple[Floats, Floats, Floats, int, int]
"""A corner, the sides from there to the right and up, and how often each of those is split."""


class CubeMesh(NamedTuple):
    """P pieces: a face of a cube, a flight of stairs, or a cage of bars."""

    mesh: Mesh
    """A texel's layer is a `Cladding`. A vertex `fades` if it is on a soft cube."""
    first_triangle: Ints
    """(P + 1,)"""
    centre: Floats
    """(P, 3)"""
    owner: Ints
    """(P,): the room of the soft cube that it vanishes with, or NOWHERE."""
    seen_from: Ints
    """(P, 7): rooms, padded with NOWHERE."""

    def shown(self, visible: Bools, solid: Bools) -> Ints:
        """The pieces to draw, given which rooms (R,) are seen and which are solid."""
        is_seen = np.append(visible, False)[self.seen_from].any(axis=1)
        return np.flatnonzero(is_seen & np.append(solid, True)[self.owner])

    def triangles(self, pieces: Ints) -> Ints:
        return self.mesh.triangles[spread(self.first_triangle, pieces)[1]]


def cube_mesh(cubes: Cubes) -> CubeMesh:
    """A face is made only where there is a room before it, and so never between hard cubes."""
    rooms, parts = np.pad(cubes.room, 1, constant_values=NOWHERE), []
    ways = [np.cross(*side).astype(int) for side in _SIDES]
    is_block = (cubes.kind == Kind.SOFT) | (cubes.kind == Kind.HARD)
    if cubes.sky:  # The shell's rim is not drawn, so that the horizon shows.
        is_block[(0, -1), :, -1] = is_block[:, (0, -1), -1] = False
    blocks = np.argwhere(is_block)
    for (right, up), way in zip(_SIDES, ways, strict=True):
        cells = blocks[rooms[*(blocks + 1 + way).T] != NOWHERE]
        layer = cubes.cladding[*cells.T]
        if way[2]:
            level = Cladding.DECK if way[2] > 0 else Cladding.GRATE
            layer = np.where(np.isin(layer, _PANELS), level, layer)
        face = _shape([((way - right - up) / 2, right, up, _SPLITS, _SPLITS)])
        before = rooms[*(cells + 1 + way).T]
        parts.append(_placed(face, cells, layer, before[:, None], cubes.room[*cells.T]))
    for turn in range(4):
        cells = np.argwhere((cubes.kind == Kind.STAIRS) & (cubes.rise == turn))
        # Its back and sides show from rooms that do not see the air over its steps.
        around = rooms[*(cells[:, None] + 1 + [(0, 0, 0), *ways]).T].T
        parts.append(_placed(_shape(_stairs(), turn), cells, Cladding.STEPS, around))
    parts += _cages(cubes, ways)
    return _joined(parts)


def _stairs() -> list[_Quad]:
    """Rising towards +Y. Each step is cut in half by the slope that bodies walk on."""
    quads: list[_Quad] = [(np.array([0.5, 0.5, -0.5]), -_X, _Z, 2, 2)]
    quads.append((np.array([0.5, -0.5, -0.5]), -_X, _Y, 1, 1))
    edges = np.clip((np.arange(STEPS + 2) - 0.5) / STEPS, 0, 1) - 0.5
    for step in range(STEPS + 1):
        near, deep, high = edges[step], edges[step + 1] - edges[step], step / STEPS
        if step:
            quads += [
                (np.array([-0.5, near, high - 0.5]), _X, deep * _Y, _SPLITS, 1),
                (np.array([-0.5, near, high - 0.5 - 1 / STEPS]), _X, _Z / STEPS, _SPLITS, 1),
                (np.array([0.5, near, -0.5]), deep * _Y, high * _Z, 1, 1),
                (np.array([-0.5, near + deep, -0.5]), -deep * _Y, high * _Z, 1, 1),
            ]
    return quads


def _cages(cubes: Cubes, ways: list[Ints]) -> list[CubeMesh]:
    """A row of bars on each side of a cage that is not against a hard cube or another cage."""
    kinds, parts = np.pad(cubes.kind, 1, constant_values=Kind.HARD), []
    cages = np.argwhere(cubes.kind == Kind.BARS)
    for (right, up), way in zip(_SIDES, ways, strict=True):
        cells = cages[~np.isin(kinds[*(cages + 1 + way).T], (Kind.HARD, Kind.BARS))]
        quads, middle = [], 0.47 * way
        for across in (np.arange(_RODS) + 0.5) / _RODS - 0.5:
            quads += _rod(middle + across * right, up, right, 0.014, 6)
        for height in (-0.46, 0.46):
            quads += _rod(middle + height * up, right, up, 0.028, 4)
        parts.append(_placed(_shape(quads), cells, Cladding.BARS, cubes.room[*cells.T][:, None]))
    return parts


def _rod(middle: Floats, along: Floats, aside: Floats, radius: float, sides: int) -> list[_Quad]:
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    ring = np.outer(np.cos(angles), aside) + np.outer(np.sin(angles), np.cross(along, aside))
    ring = middle - along / 2 + radius * ring
    return [(ring[side], ring[side + 1] - ring[side], along, 1, 2) for side in range(sides)]


def _shape(quads: list[_Quad], turn: int = 0) -> tuple[Floats, Ints]:
    """Rows of position, normal, tangent and picture place in a unit cube, and their triangles."""
    rows: list[Floats] = []
    triangles, spin = [], turned(turn * np.pi / 2).round()
    for corner, right, up, across, high in quads:
        triangles.append(len(rows) + grid_triangles(high + 1, across + 1))
        tangent, upward = unit(right), unit(up)
        for v, u in product(np.linspace(0, 1, high + 1), np.linspace(0, 1, across + 1)):
            point = corner + u * right + v * up
            turning = np.array([point, np.cross(tangent, upward), tangent]) @ spin.T
            rows.append(np.r_[turning.ravel(), point @ tangent + 0.5, point @ upward + 0.5])
    return np.array(rows, np.float32), np.concatenate(triangles)


def _placed(
    shape: tuple[Floats, Ints],
    cells: Ints,
    layer: ArrayLike,
    seen_from: Ints,
    owner: ArrayLike = NOWHERE,
) -> CubeMesh:
    """A copy in each of the cells (N, 3). It is lit in the first room that it is seen from."""
    (rows, triangles), count = shape, len(cells)
    each, all_rows = len(rows), np.tile(rows, (count, 1))
    owners, layers = np.broadcast_to(owner, count), np.broadcast_to(layer, count)
    mesh = Mesh(
        position=(all_rows[:, :3] + cells.repeat(each, axis=0) + 0.5) * CUBE,
        normal=all_rows[:, 3:6],
        tangent=all_rows[:, 6:9],
        texel=np.c_[all_rows[:, 9:], layers.repeat(each)],
        tint=np.ones((count * each, 3)),
        fades=(owners != NOWHERE).repeat(each),
        room=seen_from[:, 0].repeat(each),
        triangles=(triangles + each * np.arange(count)[:, None, None]).reshape(-1, 3),
    )
    centre = (cells + 0.5 + rows[:, :3].mean(axis=0)) * CUBE
    padded = np.pad(seen_from, ((0, 0), (0, 7 - seen_from.shape[1])), constant_values=NOWHERE)
    return CubeMesh(mesh, np.arange(count + 1) * len(triangles), centre, owners, padded)


def _joined(parts: list[CubeMesh]) -> CubeMesh:
    meshes, first_triangles, *others = zip(*parts, strict=True)
    starts = np.cumsum([0, *(len(mesh.room) for mesh in meshes)])
    shifted = [
        mesh._replace(triangles=(mesh.triangles + start).astype(np.uint32))
        for mesh, start in zip(meshes, starts, strict=False)
    ]
    mesh = Mesh._make(map(np.concatenate, zip(*shifted, strict=True)))
    counts = np.concatenate([np.diff(first) for first in first_triangles])
    return CubeMesh(mesh, np.r_[0, counts.cumsum()], *map(np.concatenate, others))
