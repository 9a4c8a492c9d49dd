"""Melts a map's rooms into one seabed of sand and rough rock, grows corals on it, and lights it.

In its mesh, u is the size of the thing that a vertex is part of, and v is how far it sways.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from pipeline.levels.faults import Faults
from pipeline.levels.furniture import MAX_VERTICES, Furnisher
from pipeline.levels.growths import smooth_normals, waves
from pipeline.levels.layout import floor_corners
from pipeline.levels.ornament import seeded
from pipeline.levels.props import linear
from yellowman.arrays import Floats, Ints
from yellowman.directions import UP, turned, unit
from yellowman.errors import UserError
from yellowman.world.lighting import NO_LIGHT, Light
from yellowman.world.look import Garden, Look
from yellowman.world.mesh import TEXTURE_METRES, Mesh, MeshBuilder
from yellowman.world.plan import Material, Room
from yellowman.world.polygons import axes
from yellowman.world.queries import cast, locate
from yellowman.world.rooms import NOWHERE, Rooms, build_rooms
from yellowman.world.sea import LANDMARK, SEABED, SUN
from yellowman.world.things import kind_name

MAX_VOLUME = 6_000_000
"""Cubic metres, of the box round all the rooms."""
_SHORE, _BEACH = 16, 0.5
"""How far the land reaches past the rooms, and its least height."""
INTRUSION, _DEEPEST = 0.2, 2.0
"""How far the ground may stand out from a room's faces, and how far it could if left alone."""
_CLEAR = 1.4
"""Nothing grows this near to a thing of the game's."""
_ON_PROPS = 2.0
"""Corals grow this much more thickly on the stone of props."""
_SAND = linear("#f6d698")
_ROCKS = np.array([linear(each) for each in ("#b09c88", "#c878a8", "#6fb088", "#dc9c68")])
_LIVING = np.array([linear(each) for each in ("#f05c98", "#ff9a40", "#9868e8", "#58c890")])
_GRASS = linear("#5c9a3a")


class Volume(NamedTuple):
    """Values at points a metre apart."""

    origin: Floats
    values: Floats

    def at(self, points: Floats) -> Floats:
        places = (points - self.origin).T
        return ndimage.map_coordinates(self.values, places, order=1, mode="nearest")


class Ground(NamedTuple):
    points: Floats
    normal: Floats
    triangles: Ints
    rock: Floats
    """(V,): from 0 on sand to 1 on rock."""


class Bed(NamedTuple):
    """Places where a garden may grow."""

    points: Floats
    normal: Floats
    area: Floats
    """How many square metres of good soil each stands for."""


_Plots = Iterator[tuple[Floats, Floats, float]]
"""The foot, the upward direction and the size of each plant."""


def seabed(
    rooms: Sequence[Room], furnisher: Furnisher, look: Look, faults: Faults
) -> tuple[Mesh, Callable[[], Light]]:
    """Its mesh, and what works out its light."""
    water, mesh = _water(rooms), MeshBuilder()
    things = KDTree(np.reshape([mark.position for mark in furnisher.marks], (-1, 3)))
    ground = _roughened(*_boundary(water), things)
    ground = ground._replace(points=_held_back(ground, build_rooms(rooms)))
    sizes = np.c_[np.full(len(ground.points), LANDMARK), ground.rock] * TEXTURE_METRES
    mesh.add(ground.points, ground.normal, UP, sizes, ground.triangles, SEABED, _colours(ground))
    props = furnisher.mesh.finish()
    is_stone = props.texel[:, 2:] == Material.DRESSED
    crusted = props.tint + 0.75 * is_stone * (_crusts(props.position, _LIVING, 2.5) - props.tint)
    mesh.stamp(_sized(props._replace(tint=crusted), LANDMARK, 1.0), np.eye(3), np.zeros(3))
    beds = _beds(ground, props)
    for garden in look.gardens:
        model = furnisher.library.model(garden.prop).mesh
        random = seeded(f"{garden.prop} on {garden.on}")
        is_wild = garden.on in beds
        plots = _sown(garden, beds[garden.on], things) if is_wild else _around(garden, furnisher)
        for foot, up, size in plots:
            frame = np.transpose([*axes(tuple(up)), up]) @ turned(random.uniform(0, math.tau))
            dye = linear(str(random.choice(garden.colours))) * random.uniform(0.8, 1.1)
            mesh.stamp(_sized(model, size, size), frame * size, foot, dye)
            if mesh.count > MAX_VERTICES:
                faults.add(UserError(f"grows over {MAX_VERTICES:,} vertices. Make it smaller."))
                break
    whole = mesh.finish()
    return whole, lambda: NO_LIGHT._replace(ambient=_daylight(whole, water, len(ground.points)))


def _sized(model: Mesh, size: float, scale: float) -> Mesh:
    _, height, material = model.texel.T
    sway = scale * TEXTURE_METRES * height.clip(0) * (material == Material.LEAF)
    return model._replace(texel=np.c_[np.full(len(sway), size), sway, material])


def _water(rooms: Sequence[Room]) -> Volume:
    """The share of each point's surroundings that is not ground. Land lies round the rooms."""
    corners = np.concatenate(list(map(floor_corners, rooms)))
    origin = np.floor(corners.min(axis=0)) - (_SHORE, _SHORE, 5)
    end = np.r_[corners[:, :2].max(axis=0) + _SHORE, max(0.0, corners[:, 2].max()) + 9]
    if np.prod(end - origin) > MAX_VOLUME:
        raise UserError(f"spans over {MAX_VOLUME:,} m³ of sea. Make it smaller or shallower.")
    ticks = [np.arange(low, high + 1) for low, high in zip(origin, end, strict=True)]
    water = np.zeros([len(each) for each in ticks], np.float32)
    for room in rooms:
        outline = np.array(room.outline) - origin[:2]
        low, high = outline.min(axis=0).astype(int) - 1, outline.max(axis=0).astype(int) + 3
        box = slice(low[0], high[0]), slice(low[1], high[1])
        x, y, z = np.ix_(ticks[0][box[0]], ticks[1][box[1]], ticks[2])
        # Two rooms' shares add up to one across their portal.
        shares = (np.clip(a * x + b * y + c * z + d + 0.5, 0, 1) for a, b, c, d in room.bounds)
        water[box] += math.prod(shares)
    inland = ndimage.distance_transform_edt(water[..., -1] < 0.5)
    plan = np.dstack(np.meshgrid(ticks[0], ticks[1], 0, indexing="ij"))
    hills = np.clip(0.45 + 0.3 * waves(plan, 30, seeded("hills")), 0, 1)
    land = _BEACH + 5.5 * hills * np.sin(np.pi / 2 * np.clip(inland / 10, 0, 1)) ** 2
    # At the edge of the grid it slips back under the sea.
    border = ndimage.distance_transform_edt(np.pad(np.ones(np.subtract(land.shape, 2)), 1))
    land -= (land + 3) * (1 - np.clip(border / 7, 0, 1)) ** 2
    water = np.maximum(water.clip(0, 1), np.clip(ticks[2] - land[..., None] + 0.5, 0, 1))
    return Volume(origin, ndimage.gaussian_filter(water, 0.85, mode="nearest"))


def _boundary(water: Volume) -> tuple[Floats, Ints]:
    """Surface nets: a vertex in each cube that the ground crosses, and a quad across each edge."""
    field, shape = water.values - 0.5, water.values.shape
    cubes, crossings, eye = [], [], np.eye(3, dtype=int)
    for axis in range(3):
        step, first, second = np.roll(eye, -axis, axis=0)
        start = np.argwhere(np.diff(field > 0, axis=axis))
        start = start[((start >= first + second) & (start < np.subtract(shape, 1))).all(axis=1)]
        near, far = field[tuple(start.T)], field[tuple((start + step).T)]
        around = start[:, None] - np.array([first + second, second, 0 * step, first])
        quads = np.ravel_multi_index(tuple(np.moveaxis(around, 2, 0)), shape)
        cubes.append(np.where(far[:, None] > 0, quads, quads[:, ::-1]))
        crossings.append(start + np.outer(near / (near - far), step))
    _, corners = np.unique(np.concatenate(cubes).ravel(), return_inverse=True)
    sums = [np.bincount(corners, each.repeat(4)) for each in np.concatenate(crossings).T]
    points = np.transpose(sums / np.bincount(corners)) + water.origin
    return points, corners.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def _roughened(points: Floats, triangles: Ints, things: KDTree) -> Ground:
    """Rock is mostly cut back and dunes are mostly hollows, so that little stands in the rooms."""
    normal, random = smooth_normals(points, triangles), seeded("seabed")
    steep = np.clip((0.88 - normal[:, 2]) / 0.35, 0, 1)
    apart = np.clip((things.query(points)[0] - _CLEAR) / 2.5, 0, 1)
    ledges = waves(points * (1, 1, 2.2), 9, random) + 0.55 * waves(points, 3.6, random)
    dunes = waves(points * (1, 0.55, 0), 7, random)
    is_rim = (steep > 0.05) & (points[:, 2] < 0)
    from_rim = KDTree(points[is_rim]).query(points)[0] if is_rim.any() else np.inf
    patches = 0.9 * waves(points * (1, 1, 0), 12, random) + 0.3 * waves(points, 5, random)
    rock = np.clip(2 * patches - 0.5 + 3 * np.exp(-from_rim / 2.5), 0, 1) * apart
    rock = np.maximum(steep, rock) * np.clip(0.2 - points[:, 2], 0, 1)
    cut = steep * (0.7 * np.tanh(0.8 * ledges) - 0.35) * np.clip(0.5 - points[:, 2] / 3, 0, 1)
    swell = 0.22 * np.tanh(0.7 * dunes) - 0.1 + 0.1 * rock * np.tanh(ledges)
    points = points + normal * (cut + (1 - steep) * apart * swell)[:, None]
    # Dunes are shaded as if they were higher than they are.
    steeper = points + np.outer((1 - steep) * 0.2 * dunes, UP)
    return Ground(points, smooth_normals(steeper, triangles), triangles, rock)


def _held_back(ground: Ground, rooms: Rooms) -> Floats:
    """Its points, with none so far into a room that a camera could get behind it."""
    room, inward = locate(rooms, ground.points), -_DEEPEST * ground.normal
    hits = cast(rooms, room, ground.points, inward)
    excess = np.maximum(hits.share - INTRUSION / _DEEPEST, 0) * (hits.face != NOWHERE)
    return ground.points + inward * excess[:, None]


def _crusts(points: Floats, colours: Floats, size: float) -> Floats:
    """Patches of each colour, about `size` apart."""
    random = seeded("crusts")
    shares = np.exp(2.2 * np.transpose([waves(points, size, random) for _ in colours]))
    return shares @ colours / shares.sum(axis=1, keepdims=True)


def _colours(ground: Ground) -> Floats:
    random, points = seeded("sand"), ground.points
    stone = _crusts(points, _ROCKS, 6)
    sand = _SAND * (1 + 0.05 * waves(points, 11, random))[:, None]
    sand += (_GRASS - sand) * np.clip(points[:, 2:] - 1.3, 0, 1)
    return sand + (stone - sand) * ground.rock[:, None]


def _beds(ground: Ground, props: Mesh) -> dict[str, Bed]:
    """Corals like what faces the light, in shallow water."""
    points, normal, _, rock = ground
    is_wet, light = points[:, 2] < -1.5, np.exp(points[:, 2] / 25)
    upward = (0.3 + 0.9 * normal[:, 2]).clip(0)
    a, b, c = props.position[props.triangles.T]
    faces, middles = np.cross(b - a, c - a) / 2, (a + b + c) / 3
    is_stone = (props.texel[props.triangles[:, 0], 2] == Material.DRESSED) & (middles[:, 2] < -1.5)
    ledges = (faces[:, 2] + 0.15 * np.linalg.norm(faces, axis=1)).clip(0) * is_stone
    return {
        "rock": Bed(
            np.r_[points, middles],
            np.r_[normal, unit(faces)],
            np.r_[is_wet * light * upward * rock**2, _ON_PROPS * ledges],
        ),
        "sand": Bed(points, normal, is_wet * (1 - rock)),
        "land": Bed(points, normal, (points[:, 2] > 1) * 1.0),
    }


def _sown(garden: Garden, bed: Bed, things: KDTree) -> _Plots:
    random, (points, normal, area) = seeded(garden), bed
    clumps = np.exp(0.7 * waves(points, 12, random) - 0.25)
    chosen = np.flatnonzero(random.random(len(points)) < garden.density * area * clumps)
    size = np.interp(random.random(len(chosen)) ** 2, (0, 1), garden.size)
    if garden.on != "land":
        size = np.minimum(size, -0.6 * points[chosen, 2])
    is_clear = things.query(points[chosen])[0] > _CLEAR + 0.6 * size
    chosen, size = chosen[is_clear], size[is_clear]
    feet = points[chosen] + np.cross(normal[chosen], random.uniform(-0.3, 0.3, (len(chosen), 3)))
    return zip(feet, unit(normal[chosen] + 1.2 * UP), size.tolist(), strict=True)


def _around(garden: Garden, furnisher: Furnisher) -> _Plots:
    """In a spiral that fills each thing of the garden's kind."""
    random = seeded(garden)
    for thing, _, position in furnisher.marks:
        if kind_name(type(thing)) == garden.on:
            radius, height = (getattr(thing, key, 1.0) for key in ("radius", "height"))
            count = math.ceil(garden.density * math.pi * radius**2)
            for each in range(count):
                out = turned(2.4 * each)[0] * radius * math.sqrt(each / count)
                yield position + out, UP, min(height * random.uniform(*garden.size), LANDMARK - 1)


def _daylight(mesh: Mesh, water: Volume, ground: int) -> Floats:
    """(V, 3): how open each vertex is to its surroundings, to the sky and to the sun.

    The first `ground` vertices are the seabed's. What stands on it shades by its area.
    """
    a, b, c = mesh.position[mesh.triangles[mesh.triangles[:, 0] >= ground].T]
    area, cover = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2, np.zeros(water.values.shape)
    for i, j in product((0.2, 0.7), repeat=2):
        places = a + i * (b - a + j * (c - b)) - water.origin
        cubes = np.clip(places.round().astype(int), 0, np.subtract(cover.shape, 1))
        np.add.at(cover, tuple(cubes.T), area / 4)
    clear = np.exp(-0.3 * cover) * np.clip(2 * water.values, 0, 1)
    sun = np.ones_like(clear)
    for layer in range(clear.shape[2] - 2, -1, -1):
        above = sun[..., layer + 1] * clear[..., layer + 1]
        sun[..., layer] = ndimage.shift(above, -SUN[:2] / SUN[2], order=1, mode="nearest")
    near = ndimage.gaussian_filter(np.exp(-0.5 * cover) * water.values, 1.2)
    sky = ndimage.gaussian_filter(sun * water.values, 3) / (
        ndimage.gaussian_filter(water.values.astype(float), 3) + 1e-3
    )
    lifted = mesh.position + 0.5 * mesh.normal + 0.2 * UP
    seen = [Volume(water.origin, each).at(lifted) for each in (1.5 * near, sky, 1.1 * sun)]
    return np.clip(np.transpose(seen), 0, 1)
