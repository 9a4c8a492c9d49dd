"""A map file to a level: the room graph, the mesh and its light."""

import math
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from pipeline.levels import fronts, gates, layout, ornament, schema, spacing
from pipeline.levels.furniture import Furnisher
from pipeline.levels.grid import compile_grid
from pipeline.levels.layout import Passage, RoomError
from pipeline.levels.ornament import seeded
from pipeline.levels.props import Props, linear
from pipeline.levels.seabed import seabed
from pipeline.levels.skyline import skyline
from pipeline.levels.source import Source, about, read_source
from yellowman.arrays import Floats
from yellowman.errors import UserError
from yellowman.world import masonry
from yellowman.world.cubes import Cubes
from yellowman.world.level import Gates, Leaves, Level, Places, Posts, bare_level, save_level
from yellowman.world.lighting import MOON, Fires, Light, bake
from yellowman.world.look import Look
from yellowman.world.mesh import NO_MESH, UP, Mesh, MeshBuilder
from yellowman.world.plan import Material, Room
from yellowman.world.queries import cast
from yellowman.world.rooms import Rooms, with_props
from yellowman.world.surface import NO_SURFACE, build_surface
from yellowman.world.things import Person, Placed, Start, Thing, Things, kind_name, pack_things
from yellowman.world.walkers import HEIGHT, RADIUS

_COARSE = ("normal", "tangent", "tint")
_STONE = (
    Material.ASHLAR,
    Material.FLAGSTONE,
    Material.COBBLE,
    Material.BRICK,
    Material.DRESSED,
    Material.FIELDSTONE,
)


class Draft(NamedTuple):
    """A map that has passed every check, before its walls are built and lit."""

    texts: list[schema.RoomText]
    shapes: list[Room]
    """A room for each text, and then one for each passage."""
    passages: list[Passage]
    furnisher: Furnisher
    rooms: Rooms
    fires: Fires
    gates: Gates
    leaves: Leaves
    posts: Posts
    start: Floats
    checkpoints: Floats
    spires: tuple[schema.Spire, ...]
    things: Things
    look: Look
    frontages: list[list[fronts.Frontage]]
    """For each text."""


def write_level(out: Path, source: Path) -> None:
    save_level(out, compile_map(source))


def compile_map(path: Path) -> Level:
    source = read_source(path)
    with about(path):
        if source.is_grid:
            return compile_grid(source)
        return (_compile_sea if source.look.sea else _compile_rooms)(_draft(source))


def _compile_sea(draft: Draft) -> Level:
    mesh, light = seabed(draft.shapes, draft.furnisher, draft.look)
    names = [room.name for room in draft.shapes]
    level = bare_level(draft.rooms, names, draft.start, draft.things, draft.look)
    return level._replace(mesh=_halved(mesh), light=light)


def _halved(mesh: Mesh) -> Mesh:
    """Half precision is plenty for all but positions, and halves what the game holds."""
    return mesh._replace(**{name: getattr(mesh, name).astype(np.float16) for name in _COARSE})


def _compile_rooms(draft: Draft) -> Level:
    castle = draft.look.castle
    mesh, rooms, shapes = draft.furnisher.mesh, draft.rooms, draft.shapes
    stairs = np.zeros((len(shapes), 2))
    for mesh.room, (text, room) in enumerate(zip(draft.texts, shapes, strict=False)):
        left_out = [(each.edge, each.frame) for each in draft.frontages[mesh.room]]
        masonry.surfaces(mesh, rooms, not text.stairs, left_out)
        if text.pavement:
            fronts.pave(mesh, rooms, room, text.pavement)
        if castle:
            masonry.trim_walls(mesh, rooms, room, seeded(room.name))
        if text.stairs:
            stairs[mesh.room] = masonry.steps(mesh, room)
        if text.bays and not text.vault:
            masonry.beams(mesh, room, text.bays)
        if castle and text.sky and not text.stairs:
            ornament.weeds(mesh, room, seeded(room.name))
    for index, passage in enumerate(draft.passages, len(draft.texts)):
        mesh.room = index
        masonry.surfaces(mesh, rooms)
        if passage.outer is None:
            ornament.tracery(mesh, passage.room)
        for end, owner in enumerate((passage.inner, passage.outer)):
            if owner is not None:
                mesh.room = owner
                masonry.archway(mesh, passage.room, end, seeded(passage.room.name))

    scenery = _weathered(mesh.finish(), draft)
    names, beams = np.array([room.name for room in shapes]), _moonbeams(rooms, draft.passages)
    places = Places(names, draft.start, beams, draft.checkpoints, stairs)
    light = Light._make(each.astype(np.float16) for each in bake(rooms, scenery, draft.fires))
    scenery = _halved(scenery)
    outside = skyline(draft.texts, shapes, rooms, draft.spires) if castle else NO_MESH
    surface = build_surface(scenery) if draft.look.shots else NO_SURFACE
    play = draft.gates, draft.leaves, draft.posts
    own = draft.things, Cubes.none(), draft.look
    return Level(rooms, places, draft.fires, scenery, light, *play, outside, surface, *own)


def draft_map(path: Path) -> Draft:
    with about(path):
        return _draft(read_source(path))


def _draft(source: Source) -> Draft:
    whole = msgspec.convert(source.table, schema.MapText)
    texts = layout.read_rooms(whole, source)
    if sum(math.prod(thing.grid) for text in texts for thing in text.things) > schema.MAX_THINGS:
        raise UserError(f"places over {schema.MAX_THINGS:,} things. Make its grids smaller.")
    typed = [layout.shape_room(text) for text in texts]
    bare = spacing.join(typed)
    passages = layout.passages(texts, typed, bare)
    shapes = typed + [passage.room for passage in passages]
    bare = spacing.join(shapes) if passages else bare
    names = [room.name for room in shapes]

    mesh = MeshBuilder()
    furnisher = Furnisher(mesh, Props(source.path, list(map(kind_name, source.kinds))), source.look)
    fronted = []
    for mesh.room, (text, room) in enumerate(zip(texts, typed, strict=True)):
        fronted.append(list(fronts.frontages(text, room, bare, mesh.room, furnisher.library)))
        for frontage in fronted[-1]:
            furnisher.line(frontage, room)
        for thing in text.things:
            furnisher.place(thing, room)
        if source.look.castle:
            furnisher.props += masonry.parapets(bare, mesh.room, room)
        if text.bays and text.vault:
            furnisher.props += masonry.ribs(mesh, room, text.bays)
    rooms, fires = with_props(bare, furnisher.props), furnisher.fires(names)
    shut = [
        (index, passage, furnisher.brazier(passage.text.fire, names[index]))
        for index, passage in enumerate(passages, len(typed))
        if isinstance(passage.text, schema.Door) and passage.text.fire
    ]
    hung, leaves = gates.hang(mesh, shut)

    starts = [mark for mark in furnisher.marks if isinstance(mark.thing, Start)]
    if len(starts) != 1:
        example = '{ kind = "start", at = [0, 0] }'
        raise UserError(f"has {len(starts)} starts. List one under `things`: {example}.")
    start = np.r_[starts[0].position, starts[0].facing]
    checkpoints, waiting = np.tile(start, (len(fires.size), 1)), []
    for mark in furnisher.marks:
        place = np.r_[mark.position, mark.facing]
        if isinstance(mark.thing, Person):
            _check_space(mark, rooms, names[mark.room])
        if isinstance(mark.thing, schema.Checkpoint):
            checkpoints[furnisher.brazier(mark.thing.fire, names[mark.room])] = place
        elif isinstance(mark.thing, schema.Post):
            fire = furnisher.brazier(mark.thing.fire, names[mark.room])
            waiting.append((*place, mark.room, fire))
    table = np.reshape(waiting, (-1, 6))
    home, waker = table[:, 4:].T.astype(np.int64, order="C")
    posts = Posts(table[:, :3].copy(), home, table[:, 3].copy(), waker)
    gates.check_order(rooms, names, starts[0].room, hung, fires)
    kinds = source.own_kinds
    own = [mark for mark in furnisher.marks if isinstance(mark.thing, kinds)]
    source.check(own)
    things = pack_things(own)
    source.check_level(bare_level(rooms, names, start, things, source.look))
    play = hung, leaves, posts, start, checkpoints, whole.spires, things
    return Draft(texts, shapes, passages, furnisher, rooms, fires, *play, source.look, fronted)


def _check_space(mark: Placed[Thing], rooms: Rooms, name: str) -> None:
    waist = np.r_[mark.position + HEIGHT / 2 * UP, 1]
    held = rooms.props[slice(*rooms.first_prop[mark.room : mark.room + 2])]
    around = np.array([(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0), (0, 0, HEIGHT / 2 / RADIUS)])
    blocked = cast(rooms, mark.room, waist[:3], around * RADIUS).share.min() < 1
    knee = waist - (0, 0, HEIGHT / 2 - 0.1, 0)
    if blocked or any((rooms.planes_of(prop) @ knee).max() < RADIUS for prop in held):
        what = f"the {kind_name(type(mark.thing))} at {layout.show(mark.position)}"
        needs = f"It needs {2 * RADIUS:g} m by {HEIGHT:g} m, clear of walls and things."
        raise RoomError(name, f"has no space for {what}. {needs}")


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
