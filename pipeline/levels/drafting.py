"""Checks a map of rooms, in stages from the quickest: its layout, its things, and its game."""

import math
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from pipeline.levels import fronts, gates, layout, schema, spacing
from pipeline.levels.faults import Faults, RoomError
from pipeline.levels.furniture import Furnisher
from pipeline.levels.layout import Passage
from pipeline.levels.props import Props
from pipeline.levels.source import Source
from yellowman.arrays import Floats
from yellowman.directions import UP
from yellowman.errors import UserError
from yellowman.world import masonry
from yellowman.world.level import Gates, Leaves, Level, Posts, bare_level
from yellowman.world.lighting import Fires
from yellowman.world.look import Look
from yellowman.world.mesh import Mesh, MeshBuilder
from yellowman.world.plan import Room
from yellowman.world.queries import cast
from yellowman.world.rooms import Rooms, with_props
from yellowman.world.things import (
    Flaw,
    Person,
    Placed,
    Start,
    Thing,
    Things,
    kind_name,
    pack_things,
)
from yellowman.world.walkers import HEIGHT, RADIUS
from yellowman.world.waypoints import standing_places


class Layout(NamedTuple):
    """A map's rooms, joined but empty."""

    texts: list[schema.RoomText]
    shapes: list[Room]
    """A room for each text, and then one for each passage."""
    passages: list[Passage]
    rooms: Rooms
    spires: tuple[schema.Spire, ...]


class Draft(NamedTuple):
    """All of a map that has passed its checks, before its walls are built and lit."""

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
    furniture: Mesh

    @property
    def level(self) -> Level:
        """As a game's checks get it: with no light, and only the things in its mesh."""
        names = [room.name for room in self.shapes]
        bare = bare_level(self.rooms, names, self.start, self.things, self.look)
        return bare._replace(
            places=bare.places._replace(checkpoints=self.checkpoints),
            fires=self.fires,
            mesh=self.furniture,
            gates=self.gates,
            leaves=self.leaves,
            posts=self.posts,
        )


def lay_out(source: Source, faults: Faults) -> Layout | None:
    """None if no room is left."""
    texts, spires = layout.read_rooms(source, faults)
    if sum(math.prod(thing.grid) for text in texts for thing in text.things) > schema.MAX_THINGS:
        faults.add(UserError(f"places over {schema.MAX_THINGS:,} things. Make its grids smaller."))
        faults.lose_way(None)
        texts = [_without_grids(text, faults) for text in texts]
    if sum(len(text.doors) + len(text.windows) for text in texts) > schema.MAX_OPENINGS:
        raise UserError(f"has over {schema.MAX_OPENINGS:,} doors and windows. Split the map.")
    shaped = [pair for text in texts if (pair := layout.shape_room(text, faults))]
    if not shaped:
        return None
    rooms, left_out = spacing.join([room for _, room in shaped], faults)
    for index in sorted(left_out, reverse=True):
        layout.lose_room(shaped.pop(index)[0], faults)
    texts, typed = [text for text, _ in shaped], [room for _, room in shaped]
    if passages := layout.passages(texts, typed, rooms, faults):
        faults.owners |= {each.room.name: typed[each.inner].name for each in passages}
        rooms, left_out = spacing.join(typed + [each.room for each in passages], faults)
        for index in sorted(left_out, reverse=True):
            faults.lose_way(passages.pop(index - len(typed)).room.outline)
    built = {(each.inner, each.text) for each in passages}
    texts = [
        replace(text, windows=tuple(each for each in text.windows if (index, each) in built))
        for index, text in enumerate(texts)
    ]
    return Layout(texts, typed + [each.room for each in passages], passages, rooms, spires)


def _without_grids(text: schema.RoomText, faults: Faults) -> schema.RoomText:
    for thing in text.things:
        faults.lose_thing(kind_name(type(thing)), getattr(thing, "name", None))
    return replace(text, things=tuple(thing for thing in text.things if thing.grid == (1, 1)))


def furnish(source: Source, plan: Layout, faults: Faults) -> Draft:
    texts, shapes, passages, bare, spires = plan
    mesh, names = MeshBuilder(), [room.name for room in shapes]
    library = Props(source.path, list(map(kind_name, source.kinds)))
    furnisher, fronted = Furnisher(mesh, library, source.look, faults), []
    for mesh.room, (text, room) in enumerate(zip(texts, shapes, strict=False)):
        fronted.append(list(fronts.frontages(text, room, bare, mesh.room, library, faults)))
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
        (index, passage, fire)
        for index, passage in enumerate(passages, len(texts))
        if isinstance(door := passage.text, schema.Door)
        and (fire := furnisher.brazier(door.fire, names[passage.inner], door.at)) is not None
    ]
    hung, leaves = gates.hang(mesh, shut)

    first = _start(furnisher.marks, names, faults)
    start = np.r_[first.position, first.facing] if first else _some_start(rooms, shapes)
    checkpoints, waiting = np.tile(start, (len(fires.size), 1)), []
    for mark in furnisher.marks:
        thing, place = mark.thing, np.r_[mark.position, mark.facing]
        if isinstance(thing, Person):
            _check_space(mark, rooms, names[mark.room], faults)
        if isinstance(thing, schema.Checkpoint | schema.Post):
            if (fire := furnisher.brazier(thing.fire, names[mark.room], thing.at)) is None:
                continue
            if isinstance(thing, schema.Post):
                waiting.append((*place, mark.room, fire))
            else:
                checkpoints[fire] = place
    table = np.reshape(waiting, (-1, 6))
    home, waker = table[:, 4:].T.astype(np.int64, order="C")
    posts = Posts(table[:, :3].copy(), home, table[:, 3].copy(), waker)
    if first:
        gates.check_order(rooms, names, first.room, hung, fires, faults)
    kinds = source.own_kinds
    own = [mark for mark in furnisher.marks if isinstance(mark.thing, kinds)]
    for flaw in source.check(own, faults):
        _refuse(flaw, names, faults)
    play = hung, leaves, posts, start, checkpoints, spires, pack_things(own), source.look
    return Draft(texts, shapes, passages, furnisher, rooms, fires, *play, fronted, mesh.finish())


def check_play(source: Source, draft: Draft, faults: Faults) -> None:
    """Let the game refuse rooms that it could not play in."""
    for flaw in source.check_level(draft.level, faults):
        _refuse(flaw, [room.name for room in draft.shapes], faults)


def _refuse(flaw: Flaw, names: list[str], faults: Faults) -> None:
    room = None if flaw.room is None else names[flaw.room]
    faults.add(UserError(flaw.cause), room, flaw.position)


def _start(marks: list[Placed[Thing]], names: list[str], faults: Faults) -> Placed[Thing] | None:
    starts = [mark for mark in marks if isinstance(mark.thing, Start)]
    cause = f"has {len(starts)} starts. Place exactly one thing of the kind `start`."
    for extra in starts[1:]:
        faults.add(UserError(cause), names[extra.room], extra.position)
    if not starts and not faults.lacks(["start"]):
        faults.add(UserError(cause))
        faults.lose_thing("start")
    return starts[0] if starts else None


def _some_start(rooms: Rooms, shapes: list[Room]) -> Floats:
    """For a map that has none: near the middle of the first room that has space."""
    for index, room in enumerate(shapes):
        middle = np.mean(room.outline, axis=0)
        plan = middle + np.multiply.outer((0, 0.4, 0.7), room.outline - middle).reshape(-1, 2)
        if len(free := standing_places(rooms, index, plan)):
            return np.r_[free[0], 0]
    x, y = np.mean(shapes[0].outline, axis=0)
    return np.array([x, y, shapes[0].floor_at(x, y), 0])


def _check_space(mark: Placed[Thing], rooms: Rooms, name: str, faults: Faults) -> None:
    waist = np.r_[mark.position + HEIGHT / 2 * UP, 1]
    held = rooms.props[slice(*rooms.first_prop[mark.room : mark.room + 2])]
    around = np.array([(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0), (0, 0, HEIGHT / 2 / RADIUS)])
    blocked = cast(rooms, mark.room, waist[:3], around * RADIUS).share.min() < 1
    knee = waist - (0, 0, HEIGHT / 2 - 0.1, 0)
    if blocked or any((rooms.planes_of(prop) @ knee).max() < RADIUS for prop in held):
        kind = kind_name(type(mark.thing))
        needs = f"It needs {2 * RADIUS:g} m by {HEIGHT:g} m, clear of walls and things."
        cause = f"has no space for the {kind} at {layout.show(mark.position)}. {needs}"
        faults.add(RoomError(name, cause, mark.position))
        faults.lose_thing(kind)
