"""A map file to a level: the room graph, the mesh and its light."""

from collections.abc import Callable
from functools import partial, reduce
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from pipeline.files import read_toml_text
from pipeline.levels import fronts, ornament, schema
from pipeline.levels.blaming import about
from pipeline.levels.drafting import Draft, check_play, furnish, lay_out
from pipeline.levels.faults import Faults
from pipeline.levels.grid import grid_level, read_grid
from pipeline.levels.layout import Passage
from pipeline.levels.ornament import seeded
from pipeline.levels.props import linear
from pipeline.levels.remembering import Pieces, faces_key
from pipeline.levels.seabed import seabed
from pipeline.levels.skyline import skyline
from pipeline.levels.source import Source, parse_source, read_source
from yellowman.arrays import Floats
from yellowman.directions import UP
from yellowman.world import masonry
from yellowman.world.level import Level, Places, bare_level, save_level
from yellowman.world.lighting import FIRES_A_VERTEX, MOON, Light, bake
from yellowman.world.mesh import NO_MESH, Mesh, MeshBuilder
from yellowman.world.plan import Material, Room
from yellowman.world.polygons import Plane
from yellowman.world.queries import cast
from yellowman.world.rooms import Rooms
from yellowman.world.surface import NO_SURFACE, build_surface

_COARSE = ("normal", "tangent", "tint")
_STONE = (
    Material.ASHLAR,
    Material.FLAGSTONE,
    Material.COBBLE,
    Material.BRICK,
    Material.DRESSED,
    Material.FIELDSTONE,
)
_EVEN_GLOOM = 0.5
_PIECES = Pieces()


class Scenery(NamedTuple):
    """A level that lacks only what is slow to work out."""

    level: Level
    light: Callable[[], Light]

    def lit(self) -> Level:
        level = self.level
        light = Light._make(each.astype(np.float16) for each in self.light())
        mesh = _halved(level.mesh)
        surface = build_surface(mesh) if level.look.shots else NO_SURFACE
        return level._replace(mesh=mesh, light=light, surface=surface)

    def unlit(self) -> Level:
        """For looking at. Nothing in it stops a shot."""
        return evenly_lit(self.level._replace(mesh=_halved(self.level.mesh)))


def write_level(out: Path, source: Path) -> None:
    save_level(out, compile_map(source))


def compile_map(path: Path) -> Level:
    return compile_text(read_toml_text(path), path)


def compile_text(text: str, path: Path) -> Level:
    """`path` names the map in a refusal and finds its props. It is not read."""
    source, faults = parse_source(text, path), Faults()
    with about(path, source.text):
        if source.is_grid:
            grid = read_grid(source, faults)
            assert grid is not None
            return grid_level(grid)
        return build_scenery(_draft(source), faults).lit()


def draft_map(path: Path) -> Draft:
    source = read_source(path)
    with about(path, source.text):
        return _draft(source)


def _draft(source: Source) -> Draft:
    plan = lay_out(source, faults := Faults())
    assert plan is not None
    check_play(source, draft := furnish(source, plan, faults), faults)
    return draft


def build_scenery(draft: Draft, faults: Faults) -> Scenery:
    """Once for a draft, since it adds to the draft's mesh."""
    if not draft.look.sea:
        return _build_rooms(draft)
    mesh, daylight = seabed(draft.shapes, draft.furnisher, draft.look, faults)
    names = [room.name for room in draft.shapes]
    level = bare_level(draft.rooms, names, draft.start, draft.things, draft.look)
    return Scenery(level._replace(mesh=mesh), daylight)


def evenly_lit(level: Level) -> Level:
    """Every vertex is open to the sky and sees no fire, and the gloom is enough to see by."""
    count, look = len(level.mesh.position), level.look
    fires = np.zeros((3, 0 if look.sea else count, FIRES_A_VERTEX), np.float16)
    light = Light._make([*fires, np.ones((count, 3), np.float16)])
    if not look.sea:
        look = replace(look, gloom=tuple(max(each, _EVEN_GLOOM) for each in look.gloom))
    return level._replace(light=light, look=look)


def _halved(mesh: Mesh) -> Mesh:
    """Half precision is plenty for all but positions, and halves what the game holds."""
    return mesh._replace(**{name: getattr(mesh, name).astype(np.float16) for name in _COARSE})


def _build_rooms(draft: Draft) -> Scenery:
    castle = draft.look.castle
    mesh, rooms, shapes = draft.furnisher.mesh, draft.rooms, draft.shapes
    stairs = np.zeros((len(shapes), 2))
    for mesh.room, (text, room) in enumerate(zip(draft.texts, shapes, strict=False)):
        left_out = [(each.edge, each.frame) for each in draft.frontages[mesh.room]]
        style = text.stairs, text.pavement, text.bays, castle, repr(left_out)
        build = partial(_build_room, rooms, text, room, left_out, castle)
        stairs[mesh.room] = _PIECES.add(mesh, (room, faces_key(rooms, mesh.room), style), build)
    for index, (arch, inner, outer, _) in enumerate(draft.passages, len(draft.texts)):
        mesh.room = index
        build_arch = partial(_build_passage, rooms, arch, outer is None)
        _PIECES.add(mesh, (arch, faces_key(rooms, index)), build_arch)
        for end, owner in enumerate((inner, outer)):
            if owner is not None:
                mesh.room = owner
                _PIECES.add(mesh, (arch, end), partial(_frame, arch, end))

    scenery = _weathered(mesh.finish(), draft)
    names, beams = np.array([room.name for room in shapes]), _moonbeams(rooms, draft.passages)
    places = Places(names, draft.start, beams, draft.checkpoints, stairs)
    outside = skyline(draft.texts, shapes, rooms, draft.spires) if castle else NO_MESH
    level = draft.level._replace(places=places, mesh=scenery, skyline=outside)
    return Scenery(level, partial(bake, rooms, scenery, draft.fires))


def _build_room(
    rooms: Rooms,
    text: schema.RoomText,
    room: Room,
    left_out: list[tuple[int, list[Plane]]],
    castle: bool,
    mesh: MeshBuilder,
) -> tuple[float, float]:
    """Returns its lowest step and their riser."""
    masonry.surfaces(mesh, rooms, not text.stairs, left_out)
    if text.pavement:
        fronts.pave(mesh, rooms, room, text.pavement)
    if castle:
        masonry.trim_walls(mesh, rooms, room, seeded(room.name))
    stairs = masonry.steps(mesh, room) if text.stairs else (0.0, 0.0)
    if text.bays and not text.vault:
        masonry.beams(mesh, room, text.bays)
    if castle and text.sky and not text.stairs:
        ornament.weeds(mesh, room, seeded(room.name))
    return stairs


def _build_passage(rooms: Rooms, arch: Room, is_window: bool, mesh: MeshBuilder) -> None:
    masonry.surfaces(mesh, rooms)
    if is_window:
        ornament.tracery(mesh, arch)


def _frame(arch: Room, end: int, mesh: MeshBuilder) -> None:
    masonry.archway(mesh, arch, end, seeded(arch.name))


def _moonbeams(rooms: Rooms, passages: list[Passage]) -> Floats:
    beams = []
    for window, inner, outer, _ in passages:
        if outer is None and MOON[:2] @ window.axis > 0.3:
            sill = np.array([*np.mean(window.outline[:2], axis=0), window.floor])
            enters = sill + (window.height + window.rise) / 2 * UP
            lands = cast(rooms, inner, enters, -40 * MOON).position[0]
            beams.append([*enters, *lands, np.ptp(window.arch()[:, 0]) * 0.85])
    return np.reshape(beams, (-1, 7))


def _weathered(mesh: Mesh, draft: Draft) -> Mesh:
    """Each room's tint, stains that hide how a texture repeats, and moss low on the walls."""
    random = seeded("stains")
    waves = zip(random.normal(0, 0.6, (3, 16)).T, random.uniform(0, 7, 16), strict=True)
    sines = (np.sin((mesh.position @ way + phase).astype(np.float32)) / 2 for way, phase in waves)
    stain, damp = (reduce(np.add, islice(sines, 8)) for _ in range(2))
    floor = draft.rooms.planes[draft.rooms.first_plane[mesh.room]]
    height = (mesh.position * floor[:, :3]).sum(axis=1) + floor[:, 3]
    moss = np.clip(0.3 * damp + 0.55 - 0.3 * height - 0.45 * mesh.normal[:, 2], 0, 1)[:, None]
    moss *= draft.look.castle
    owners = [*draft.texts, *(draft.texts[passage.inner] for passage in draft.passages)]
    dye = np.array([linear(text.tint) for text in owners])[mesh.room]
    wear = np.where(np.isin(mesh.texel[:, 2:], _STONE), dye * (1 - moss * (0.5, 0.36, 0.6)), 1) * (
        1 + 0.11 * stain[:, None]
    )
    return mesh._replace(tint=(mesh.tint * wear).astype(np.float32))
