"""A map file to a level: the room graph, the mesh and its light."""

import zlib
from pathlib import Path

import numpy as np
from numpy.random import Generator

from pipeline.levels import layout
from pipeline.levels.furniture import Furnisher
from pipeline.levels.layout import Passage, RoomError
from yellowman.arrays import Floats
from yellowman.errors import UserError
from yellowman.world import masonry
from yellowman.world.level import Level, Places, save_level
from yellowman.world.lighting import MAX_FIRES, MOON, Fires, bake
from yellowman.world.mesh import UP, Mesh, MeshBuilder
from yellowman.world.plan import Room
from yellowman.world.queries import cast, floor_heights
from yellowman.world.rooms import NOWHERE, Rooms, build_rooms
from yellowman.world.walkers import HEIGHT, RADIUS


def write_level(out: Path, source: Path) -> None:
    save_level(out, compile_map(source))


def compile_map(path: Path) -> Level:
    try:
        return _compile(path)
    except UserError as error:
        raise UserError(error.cause, path, error.line) from error


def _compile(path: Path) -> Level:
    texts = layout.read_rooms(path)
    typed = [layout.shape_room(text) for text in texts]
    layout.check_spacing(typed)
    passages = layout.passages(texts, typed)
    shapes = typed + [passage.room for passage in passages]
    layout.check_spacing(shapes)

    mesh, bare = MeshBuilder(), build_rooms(shapes)
    furnisher = Furnisher(mesh)
    for mesh.room, (text, room) in enumerate(zip(texts, typed, strict=True)):
        for thing in text.things:
            furnisher.place(thing, room, _random(thing.at))
        furnisher.props += masonry.parapets(bare, mesh.room, room)
        if text.bays:
            furnisher.props += masonry.ribs(mesh, room, text.bays)
        if text.sky:
            furnisher.weeds(room, _random(room.name))
    rooms = build_rooms(shapes, furnisher.props)
    start = _start(furnisher, rooms, shapes)
    fires = _fires(furnisher)

    for mesh.room, room in enumerate(shapes):
        masonry.surfaces(mesh, rooms)
        if mesh.room < len(typed):
            masonry.trim_walls(mesh, rooms, room, _random(room.name))
    for passage in passages:
        for end, owner in enumerate((passage.inner, passage.outer)):
            if owner is None:
                furnisher.tracery(passage.room)
            else:
                mesh.room = owner
                masonry.archway(mesh, passage.room, end, _random(passage.room.name))

    scenery = _weathered(mesh.finish(), rooms)
    places = Places(np.array([room.name for room in shapes]), start, _moonbeams(rooms, passages))
    return Level(rooms, places, fires, scenery, bake(rooms, scenery, fires))


def _random(name: object) -> Generator:
    """Seeded by the thing itself, so that an edit elsewhere in the map leaves it as it was."""
    return np.random.default_rng(zlib.crc32(ascii(name).encode()))


def _start(furnisher: Furnisher, rooms: Rooms, shapes: list[Room]) -> Floats:
    """Where the player starts, which must have room for him and lead to every other room."""
    if len(furnisher.starts) != 1:
        example = '{ kind = "start", at = [0, 0] }'
        raise UserError(f"has {len(furnisher.starts)} starts. List one under `things`: {example}.")
    room, start = furnisher.starts[0]
    index = shapes.index(room)
    waist = np.r_[start[:2], start[2] + HEIGHT / 2, 1]
    held = rooms.props[slice(*rooms.first_prop[index : index + 2])]
    around = np.array([(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0), (0, 0, HEIGHT / 2 / RADIUS)])
    blocked = cast(rooms, index, waist[:3], around * RADIUS).share.min() < 1
    knee = waist - (0, 0, HEIGHT / 2 - 0.1, 0)
    if blocked or any((rooms.planes_of(prop) @ knee).max() < RADIUS for prop in held):
        needs = f"He needs {2 * RADIUS:g} m by {HEIGHT:g} m, clear of walls and things."
        raise RoomError(room.name, f"has no space for the start at {layout.show(start)}. {needs}")

    reached, waiting = {index, NOWHERE}, [index]
    while waiting:
        fresh = set(rooms.beyond[rooms.faces_of(waiting.pop())].tolist()) - reached
        reached |= fresh
        waiting += fresh
    for other in sorted(set(range(len(shapes))) - reached):
        remedy = "Let it share an edge with a room that is, or give it a door."
        raise RoomError(shapes[other].name, f"is not joined to the start. {remedy}")
    return start


def _fires(furnisher: Furnisher) -> Fires:
    rows = furnisher.fires
    if len(rows) > MAX_FIRES:
        raise UserError(f"has {len(rows)} braziers and torches. Keep to {MAX_FIRES}.")
    position, size, lit, room = zip(*rows, strict=True) if rows else [()] * 4
    return Fires(
        np.reshape(position, (-1, 3)), np.array(size), np.array(lit, bool), np.array(room, np.int64)
    )


def _moonbeams(rooms: Rooms, passages: list[Passage]) -> Floats:
    beams = []
    for window, inner, outer in passages:
        if outer is None and MOON[:2] @ window.axis > 0.3:
            for share in (0.25, 0.5, 0.75):
                sill = np.array([*np.mean(window.outline[:2], axis=0), window.floor])
                enters = sill + (window.height + window.rise) * share * UP
                lands = cast(rooms, inner, enters, -40 * MOON).position[0]
                beams.append([*enters, *lands, np.ptp(window.arch()[:, 0]) * 0.7])
    return np.reshape(beams, (-1, 7))


def _weathered(mesh: Mesh, rooms: Rooms) -> Mesh:
    """Stains larger than a texture, to hide that it repeats, and moss low on the walls."""
    random = _random("stains")
    waves = np.sin(mesh.position @ random.normal(0, 0.7, (3, 16)) + random.uniform(0, 7, 16))
    stain, damp = waves[:, :8].sum(axis=1) / 2, waves[:, 8:].sum(axis=1) / 2
    height = mesh.position[:, 2] - floor_heights(rooms, mesh.position + mesh.normal * 0.05)
    moss = np.clip(0.3 * damp + 0.55 - 0.3 * height - 0.45 * mesh.normal[:, 2], 0, 1)[:, None]
    tint = mesh.tint * (1 + 0.1 * stain[:, None]) * (1 - moss * (0.5, 0.36, 0.6))
    return mesh._replace(tint=tint.astype(np.float32))
