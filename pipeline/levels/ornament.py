"""Scenery that is different each time it is placed, and so is code rather than a prop."""

import math
import zlib
from functools import cache

import numpy as np
from numpy.random import Generator
from scipy.spatial import ConvexHull

from yellowman.arrays import Floats
from yellowman.directions import UP, turned, unit
from yellowman.world import masonry
from yellowman.world.mesh import TEXTURE_METRES, Mesh, MeshBuilder, grid_triangles
from yellowman.world.plan import Material, Room, rectangle

_LEAF = np.array(((0, -1.1), (0.85, 0.3), (0, 0.7), (-0.85, 0.3)))


def seeded(name: object) -> Generator:
    """Seeded by the thing itself, so that an edit elsewhere in the map leaves it as it was."""
    return np.random.default_rng(zlib.crc32(ascii(name).encode()))


def weeds(mesh: MeshBuilder, room: Room, random: Generator) -> None:
    """Tufts of grass along the walls of an open room, and all over turf."""
    spots = []
    for (start, end), wall in zip(room.edges, room.walls, strict=True):
        count = round(math.dist(start, end) * 1.1)
        along = start + np.outer(random.random(count), np.subtract(end, start))
        spots += list(along + np.outer(0.15 + random.exponential(0.45, count), wall[:2]))
    if room.materials[0] == Material.TURF:
        low, high = np.min(room.outline, axis=0), np.max(room.outline, axis=0)
        spots += list(random.uniform(low, high, (round(0.7 * np.prod(high - low)), 2)))
    feet = np.reshape([(*at, room.floor_at(*at)) for at in spots if room.inset(*at) > 0.1], (-1, 3))
    height = random.uniform(0.18, 0.45, len(feet)).repeat(7)[:, None]
    lean = random.normal(0, 0.4, (len(height), 3)) * (1, 1, 0)
    root, side = feet.repeat(7, axis=0) + lean * 0.15, unit(np.cross(UP, lean)) * 0.02
    blades = np.stack([root - side, root + side, root + (UP + lean) * height], 1).reshape(-1, 3)
    tint = np.tile(np.outer((0.5, 0.5, 1.4), (1.35, 0.9, 1.0)), (len(root), 1))
    sides = np.arange(len(blades)).reshape(-1, 3)[:, (0, 1, 2, 2, 1, 0)]
    mesh.add(blades, UP, (1, 0, 0), blades[:, :2], sides, Material.LEAF, tint)


def ivy(mesh: MeshBuilder, foot: Floats, inward: Floats, height: float, random: Generator) -> None:
    right, vines = np.cross(UP, inward), []
    for _ in range(9):
        count = round(height * random.uniform(0.35, 1) / 0.075)
        sway = np.cumsum(random.normal(random.normal(0, 0.015), 0.03, count))
        stray = random.normal(0, np.linspace(0.2, 0.04, count), (2, count))
        vines.append(stray + np.array([sway + random.normal(0, 0.4), np.arange(count) * 0.075]))
    side, up = np.hstack(vines)
    out, size, shade = random.uniform((0.06, 0.07, 0.5), (0.17, 0.13, 1.3), (len(up), 3)).T
    normal = unit(inward + 0.3 * UP + random.normal(0, 0.3, (len(up), 3)))
    tip = unit(np.cross(normal, right + random.normal(0, 0.5, normal.shape)))
    frames = np.stack([np.cross(tip, normal), tip], axis=1)
    middles = foot + np.c_[side, up, out] @ (right, UP, inward)
    points = (middles[:, None] + _LEAF @ frames * size[:, None, None]).reshape(-1, 3)
    quads = np.arange(len(points)).reshape(-1, 4)[:, (0, 1, 2, 0, 2, 3)]
    normal, along, tint = (each.repeat(4, 0) for each in (normal, frames[:, 0], shade[:, None]))
    mesh.add(points, normal, along, points[:, 1:], quads, Material.LEAF, tint)


def rubble(mesh: MeshBuilder, room: Room, foot: Floats, radius: float, random: Generator) -> None:
    for offset in random.normal(0, 0.45, (round(16 * radius), 2)):
        size = 0.07 + 0.38 * math.exp(-3 * offset @ offset) * random.uniform(0.5, 1)
        spot = foot[:2] + offset * radius
        if room.inset(*spot) > 0:
            stone(mesh, np.array([*spot, room.floor_at(*spot) + size / 3]), size, random)


def stone(mesh: MeshBuilder, centre: Floats, size: float, random: Generator) -> None:
    matrix = turned(random.uniform(0, math.tau)) * size / 0.3
    mesh.stamp(_stone(int(random.integers(8))), matrix, centre, random.uniform(0.7, 1.0))


@cache
def _stone(seed: int) -> Mesh:
    mesh, random = MeshBuilder(), np.random.default_rng(seed)
    signs = (np.arange(10)[:, None] >> np.arange(3) & 1) * 2 - 1
    tumble, _ = np.linalg.qr(np.eye(3) * (0, 0, 2) + random.normal(size=(3, 3)))
    points = signs * random.uniform(0.65, 1, signs.shape) * (0.3, 0.21, 0.17) @ tumble
    hull = ConvexHull(points)
    for corners, plane in zip(points[hull.simplices], hull.equations, strict=True):
        outward = np.cross(*(corners[1:] - corners[0])) @ plane[:3] > 0
        mesh.polygon(corners if outward else corners[::-1], Material.DRESSED)
    return mesh.finish()


def tower(mesh: MeshBuilder, foot: Floats, radius: float, top: float, random: Generator) -> None:
    shaft = ((radius + 0.2, -0.5), (radius + 0.2, 0.6), (radius, 1.2), (radius, top - 1.3))
    crown = ((radius + 0.3, top - 0.9), (radius + 0.3, top), (0, top))
    mesh.lathe(foot, (*shaft, *crown), Material.ASHLAR, 20)
    merlons = round(radius * 4.5)
    for merlon in range(merlons):
        angle = merlon * math.tau / merlons
        out = np.array([math.cos(angle), math.sin(angle), 0])
        side = np.cross(UP, out) * 0.9
        edges = (side, out * 0.4, random.choice((0.9, 0.9, 0.9, 0.4)) * UP)
        mesh.block(foot + out * (radius - 0.15) - side / 2 + top * UP, edges, Material.ASHLAR)
        if merlon % 2 == 0:
            slit = foot + out * (radius - 0.05) + top * (0.45 + merlon % 4 * 0.11) * UP
            mesh.block(slit, (side * 0.2, out * 0.07, 1.2 * UP), Material.IRON, 0.05)


def banner(
    mesh: MeshBuilder, top: Floats, inward: Floats, length: float, dye: Floats, random: Generator
) -> None:
    right = np.cross(UP, inward)
    u, v = np.meshgrid(np.linspace(0, 1, 13), np.linspace(0, 1, 6))
    drop = (1 - v) * (length - 0.5 * (1 - np.abs(2 * u - 1)))
    phase = u * 15 + random.uniform(0, math.tau) + v
    out = 0.2 + 0.05 * np.sin(phase) * (1.1 - v)
    points = top + np.outer(u - 0.5, right * 1.3) + np.outer(out, inward) - np.outer(drop, UP)
    normal = unit(inward - np.outer(0.6 * np.cos(phase) * (1.1 - v), right))
    picture = np.column_stack([u.ravel(), 1 - drop.ravel() / length]) * TEXTURE_METRES
    triangles = grid_triangles(*u.shape)
    mesh.add(points, normal, np.cross(UP, normal), picture, triangles, Material.CLOTH, dye)
    mesh.block(
        top - right * 0.8 + inward * 0.17, (right * 1.6, inward * 0.06, 0.06 * UP), Material.IRON
    )


def tracery(mesh: MeshBuilder, window: Room) -> None:
    """A mullion and transoms, which show in the moonlight on the floor."""
    middle = np.array([*np.mean(window.outline, axis=0), window.floor])
    across, deep = np.array([*window.across, 0]), np.array([*window.axis, 0]) * 0.14
    width = float(np.ptp(window.arch()[:, 0]))
    upright = (across * 0.13, deep, (window.height + window.rise) * UP)
    mesh.block(middle - across * 0.065, upright, Material.DRESSED)
    for share in (0.5, 1.0):
        corner = middle - across * width / 2 + window.height * share * UP
        mesh.block(corner, (across * width, deep * 0.8, 0.11 * UP), Material.DRESSED)


def false_gate(
    mesh: MeshBuilder, foot: Floats, inward: Floats, width: float, random: Generator
) -> None:
    right, middle = np.cross(UP, inward), foot - inward * 0.05
    frame = Room(
        rectangle(tuple(middle[:2]), (width, 0.1), math.atan2(-inward[0], inward[1])),
        floor=foot[2],
        height=2.2,
        roof="vault",
        rise=width * 0.55,
        axis=(inward[0], inward[1]),
    )
    masonry.archway(mesh, frame, 1, random)
    mesh.polygon(np.array(frame.sides[3][::-1]) + inward * 0.095, Material.WOOD)
    for height in (0.5, 1.3, 2.1):
        strap = (right * width, inward * 0.11, 0.1 * UP)
        mesh.block(foot - right * width / 2 + height * UP, strap, Material.IRON)
    seam = (right * 0.05, inward * 0.105, (frame.height + frame.rise) * UP)
    mesh.block(foot - right * 0.025, seam, Material.IRON)
