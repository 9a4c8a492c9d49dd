"""The outside of the buildings, as it shows over a wall or through a window: few, large faces."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from pipeline.levels import schema
from pipeline.levels.crag import crag
from pipeline.levels.layout import floor_corners, nearest_wall
from yellowman.arrays import Floats
from yellowman.directions import UP, unit
from yellowman.world.masonry import solid_runs
from yellowman.world.mesh import BUILDINGS, CRAG, Mesh, MeshBuilder
from yellowman.world.plan import Material, Room
from yellowman.world.rooms import NOWHERE, Rooms

_SLATE, _LAMPLIGHT = (0.32, 0.42, 0.62), (1.0, 0.42, 0.1)
_DARK = (0.002, 0.003, 0.006)
_LANCET = np.array([(-0.5, 0), (0.5, 0), (0.5, 0.7), (0.3, 0.9), (0, 1), (-0.3, 0.9), (-0.5, 0.7)])


def skyline(
    texts: list[schema.RoomText], shapes: list[Room], rooms: Rooms, spires: Sequence[schema.Spire]
) -> Mesh:
    mesh = MeshBuilder(spacing=math.inf)
    mesh.room = CRAG
    valley = crag(mesh, shapes[: len(texts)], spires)
    mesh.room = BUILDINGS
    for index, (text, room) in enumerate(zip(texts, shapes, strict=False)):
        floor = floor_corners(room)
        if text.sky:
            _open_room(mesh, rooms, index, room)
        else:
            _house(mesh, room, floor)
            _buttresses(mesh, room, floor, text)
        for window in text.windows:
            _, foot, inward = nearest_wall(room, window.at)
            _lancet(mesh, foot + window.sill * UP, -inward, window.width, window.height, _DARK)
        for thing in text.things:
            if isinstance(thing, schema.Tower):
                foot = np.array([*thing.at, room.floor_at(*thing.at)])
                _turret(mesh, foot, thing.radius - 0.1, thing.height)
    for spire in spires:
        _spire(mesh, spire, valley)
    return mesh.finish()


def _open_room(mesh: MeshBuilder, rooms: Rooms, index: int, room: Room) -> None:
    for face in rooms.faces_of(index):
        if rooms.beyond[face] == NOWHERE and rooms.material[face] != Material.SKY:
            for way in (1, -1):
                mesh.polygon(rooms.polygon(face)[::way], Material(rooms.material[face]))
    for edge in range(len(room.edges)):
        if room.wall_top(edge) == room.height:
            for start, end in solid_runs(rooms, index, room, edge, room.height - 0.1):
                count = max(1, round(math.dist(start, end) / 1.7))
                step = (end - start) / count
                for left in start + np.outer(np.arange(count) + 0.2, step) + room.height * UP:
                    merlon = left + np.array([(0, 0), (0.6, 0), (0.6, 0.5), (0, 0.5)]) @ (step, UP)
                    mesh.polygon(merlon, Material.ASHLAR)
                    mesh.polygon(merlon[::-1], Material.ASHLAR)


def _house(mesh: MeshBuilder, room: Room, floor: Floats) -> None:
    """Walls up to the eaves, and a roof whose ridge runs as a vault would."""
    eaves = floor + (room.height + 0.3 * room.rise) * UP
    across, middle = np.array([*room.across, 0]), eaves.mean(axis=0)
    aside = (eaves - middle) @ across
    ridge = eaves - np.outer(aside, across) + max(0.9 * room.rise, 0.3 * np.ptp(aside)) * UP
    for corner in range(len(eaves)):
        a, b, c, d = eaves[corner - 1], eaves[corner], ridge[corner], ridge[corner - 1]
        mesh.polygon(np.array([floor[corner - 1], floor[corner], b, a]), Material.ASHLAR)
        if math.dist(c, d) < 1e-6:
            mesh.polygon(np.array([a, b, c]), Material.ASHLAR)
        else:
            for triangle in ((a, b, c), (a, c, d)):
                mesh.polygon(np.array(triangle), Material.BRICK, _SLATE)


def _buttresses(mesh: MeshBuilder, room: Room, floor: Floats, text: schema.RoomText) -> None:
    for start, end, wall in zip(floor, np.roll(floor, -1, axis=0), room.walls, strict=True):
        if (bays := round(math.dist(start, end) / 4)) < 2:
            continue
        along, out = unit(end - start) * 0.6, -0.45 * np.array(wall[:3])
        for foot in np.linspace(start, end, bays + 1)[1:-1]:
            if all(math.dist(foot[:2], each.at) > each.width / 2 + 0.6 for each in text.windows):
                mesh.block(foot - along / 2, (along, out, room.height * UP), Material.DRESSED)


def _turret(mesh: MeshBuilder, foot: Floats, radius: float, top: float) -> None:
    profile = ((radius, 0), (radius, top - 1.3), (radius + 0.3, top - 0.9), (radius + 0.3, top))
    mesh.lathe(foot, (*profile, (0, top)), Material.ASHLAR, 16)
    for angle in np.linspace(0, math.tau, round(radius * 4.5), endpoint=False):
        out = np.array([math.cos(angle), math.sin(angle), 0])
        side = np.cross(UP, out) * 0.8
        corner = foot + out * (radius - 0.1) - side / 2 + top * UP
        mesh.block(corner, (side, out * 0.35, 0.8 * UP), Material.ASHLAR)


def _spire(mesh: MeshBuilder, spire: schema.Spire, valley: float) -> None:
    foot, radius = np.array([*spire.at, valley]), spire.radius
    top = spire.height - valley
    _turret(mesh, foot, radius, top)
    if spire.roof:
        cone = (
            (radius + 0.8, top + 0.7),
            (0.55 * radius, top + 1.2 * radius),
            (0, top + 3 * radius),
        )
        mesh.lathe(foot, ((0, top + 0.7), *cone), Material.BRICK, 16, _SLATE)
    for window in range(7):
        out = np.array([math.cos(2.4 * window + radius), math.sin(2.4 * window + radius), 0])
        sill = foot + out * radius + (top - 4 - 1.3 * window) * UP
        _lancet(mesh, sill, out, 0.5, 1.5, _LAMPLIGHT if window % 2 else _DARK)


def _lancet(
    mesh: MeshBuilder, sill: Floats, out: Floats, width: float, height: float, tint: ArrayLike
) -> None:
    """It faces out, so from within the room the real window is clear."""
    corners = sill + 0.1 * out + _LANCET @ (np.cross(UP, out) * width, UP * height)
    mesh.polygon(corners, Material.GLOW, tint)
