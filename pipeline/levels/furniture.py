"""The things that a map places: their triangles, their solids, their fires and their marks."""

import math
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from pipeline.levels import ornament, schema
from pipeline.levels.faults import Faults, RoomError
from pipeline.levels.fronts import Frontage
from pipeline.levels.layout import nearest_wall, show
from pipeline.levels.ornament import seeded
from pipeline.levels.props import Props, linear, moved_flames, prism
from yellowman.arrays import Floats
from yellowman.directions import UP, turned
from yellowman.errors import UserError
from yellowman.world import masonry
from yellowman.world.lighting import LAMP_HEIGHT, MAX_FIRES, Fires
from yellowman.world.look import Look
from yellowman.world.mesh import MeshBuilder
from yellowman.world.plan import Material, Point, Prop, Room, circle
from yellowman.world.polygons import distance
from yellowman.world.things import Placed, Thing, kind_name

MAX_VERTICES = 3_000_000
_FLOORING, _WALLING = 0.15, 2.4
"""A prop lower than the first is part of the floor. One solid up to the second is like a wall."""
_ON_THE_EDGE = 1e-6
"""A thing may stand where two rooms meet."""


class _Fire(NamedTuple):
    position: Floats
    size: float
    lit: bool
    room: int
    leader: str | None
    colour: Floats | None = None
    """A lamp's. A flame has none of its own."""
    cone: float = -1.0


class Furnisher:
    def __init__(
        self, mesh: MeshBuilder, library: Props, look: Look, faults: Faults | None = None
    ) -> None:
        self.mesh, self.library, self._look = mesh, library, look
        self._faults, self._has_too_many_fires = faults or Faults(), False
        self.props: list[Prop] = []
        self.marks: list[Placed[Thing]] = []
        """The things that have no scenery: people, and the game's own kinds."""
        self.braziers: dict[str, int] = {}
        """The fire of each that has a name."""
        self._fires: list[_Fire] = []

    def place(self, thing: Thing, room: Room) -> None:
        """Put a thing, or a grid of them, in `mesh.room`. A grid ends at its first fault."""
        kind = thing.name if isinstance(thing, schema.Prop) else kind_name(type(thing))
        for column, row in product(*map(range, thing.grid)):
            at = (thing.at[0] + column * thing.step[0], thing.at[1] + row * thing.step[1])
            if not self._try(partial(self._place, replace(thing, at=at), room), kind, at, room):
                self._faults.lose_thing(kind, getattr(thing, "name", None))
                return

    def line(self, frontage: Frontage, room: Room) -> None:
        """Put props in place of a wall of `mesh.room`."""
        for name, matrix, foot in frontage.props:
            if not self._try(partial(self.stamp, name, room, matrix, foot), name, foot, room):
                return

    def _try(self, place: Callable[[], None], kind: str, at: Point | Floats, room: Room) -> bool:
        """Whether it could be placed."""
        if self.mesh.count > MAX_VERTICES:
            return False
        props, fires = len(self.props), len(self._fires)
        try:
            place()
        except UserError as error:
            fault = error
            if not (error.path or isinstance(error, RoomError)):
                fault = RoomError(room.name, f"has a {kind} at {show(at)} that {error}")
            self._faults.add(fault, room.name, at)
        else:
            if self.mesh.count > MAX_VERTICES:
                cause = f"has over {MAX_VERTICES:,} vertices. Place fewer things."
                self._faults.add(UserError(cause), room.name, at)
            if len(self._fires) <= MAX_FIRES:
                return True
            if not self._has_too_many_fires:
                cause = f"has over {MAX_FIRES} braziers, other flames and lamps. Put some out."
                self._faults.add(UserError(cause), room.name, at)
            self._has_too_many_fires = True
        del self.props[props:], self._fires[fires:]
        self.braziers = {name: fire for name, fire in self.braziers.items() if fire < fires}
        return False

    def brazier(self, name: str | None, asker: str, at: Point | Floats) -> int | None:
        """The fire of that name, if any, which something in the room `asker` waits for."""
        if name and name not in self.braziers and name not in self._faults.lost_names:
            known = ", ".join(map(repr, self.braziers)) or "none"
            remedy = f"Choose another `fire`, or give a brazier that `name`. Named are: {known}."
            what = f"something at {show(at)} that waits for the fire {name!r}"
            cause = f"has {what}, and there is none. {remedy}"
            self._faults.add(RoomError(asker, cause, at))
        return self.braziers.get(name or "")

    def fires(self, names: list[str]) -> Fires:
        rows, flame = self._fires, self._look.fire
        awaited = [self.brazier(fire.leader, names[fire.room], fire.position) for fire in rows]
        leaders = [index if fire is None else fire for index, fire in enumerate(awaited)]
        return Fires(
            np.reshape([fire.position for fire in rows], (-1, 3)),
            np.array([fire.size for fire in rows]),
            np.array([fire.lit for fire in rows], bool),
            np.array([fire.room for fire in rows], np.int64),
            np.array(leaders, np.int64),
            np.reshape([flame if fire.colour is None else fire.colour for fire in rows], (-1, 3)),
            np.array([fire.cone for fire in rows]),
            np.array([fire.colour is None for fire in rows], bool),
        )

    def _place(self, thing: Thing, room: Room) -> None:
        mesh, random = self.mesh, seeded(thing.at)
        hangs = isinstance(thing, schema.Prop) and self.library.model(thing.name).on_wall
        if hangs or isinstance(thing, schema.Hanging):
            _, foot, inward = nearest_wall(room, thing.at)
        elif room.inset(*thing.at) > -_ON_THE_EDGE:
            foot, inward = np.array([*thing.at, room.floor_at(*thing.at)]), np.array([0, 1.0, 0])
        else:
            raise UserError("is outside its outline. Move it inside.")
        outward = turned(math.atan2(-inward[0], inward[1]))
        match thing:
            case schema.Prop():
                matrix = outward @ turned(math.radians(thing.facing)) * thing.scale
                self.stamp(thing.name, room, matrix, foot + thing.lift * UP, thing.fire)
            case schema.Brazier():
                self._brazier(thing, room, foot + thing.lift * UP)
            case schema.Torch():
                self.stamp("torch", room, outward, foot + thing.height * UP, thing.fire)
            case schema.Pillar():
                shape = thing.radius, thing.height, thing.broken
                self.props.append(masonry.column(mesh, foot, *shape))
                for _ in range(4 * thing.broken):
                    jag = random.normal(0, 0.25 * thing.radius, 3) + (thing.height - 0.1) * UP
                    ornament.stone(mesh, foot + jag, 0.62 * thing.radius, random)
            case schema.Tower():
                ornament.tower(mesh, foot, thing.radius, thing.height, random)
                self._solid(foot, thing.radius + 0.15, thing.height, 16)
            case schema.Rubble():
                ornament.rubble(mesh, room, foot, thing.radius, random)
                self._solid(foot, 0.5 * thing.radius, 0.4, 6)
            case schema.Banner():
                top, length = foot + thing.height * UP, min(3.6, thing.height * 0.6)
                with mesh.fading():
                    ornament.banner(mesh, top, inward, length, linear(thing.colour), random)
            case schema.Ivy():
                with mesh.fading():
                    ornament.ivy(mesh, foot, inward, thing.height, random)
            case schema.Gate():
                ornament.false_gate(mesh, foot, inward, thing.width, random)
            case _:
                self.marks.append(Placed(thing, mesh.room, foot))

    def stamp(
        self, name: str, room: Room, matrix: Floats, foot: Floats, leader: str | None = None
    ) -> None:
        model = self.library.model(name)
        materials = model.mesh.texel[:, 2].astype(int)
        for lacking in materials[self._look.layers()[materials] < 0][:1]:
            cause = f"is made of {Material(lacking).name.lower()}, which {self._look.game} lacks."
            raise UserError(f"{cause} Use one of {', '.join(self._look.materials)}.")
        solids = [prism(points @ matrix.T + foot) for points in model.solids]
        is_floor = np.ptp(model.mesh.position @ matrix[2]) < _FLOORING
        is_wall = any(solid.top - foot[2] > _WALLING for solid in solids)
        with self.mesh.fading(not (is_floor or is_wall or self._look.shots)):
            self.mesh.stamp(model.mesh, matrix, foot)
        self.props += solids
        for flame in moved_flames(model.flames, matrix, foot):
            fire = _Fire(flame[:3], flame[3], True, self.mesh.room, leader)
            if math.isnan(flame[7]):
                self._kindle(room, fire)
            elif all(distance(bound, tuple(fire.position)) > 0 for bound in room.bounds):
                under = fire.position - LAMP_HEIGHT * fire.size * UP
                self._fires.append(fire._replace(position=under, colour=flame[4:7], cone=flame[7]))
            else:
                raise UserError("has a lamp outside the room. Move it inside.")

    def _brazier(self, brazier: schema.Brazier, room: Room, foot: Floats) -> None:
        if brazier.plinth:
            self.props.append(masonry.column(self.mesh, foot, 0.42 * brazier.scale, brazier.plinth))
            foot = foot + brazier.plinth * UP
        self.stamp("brazier", room, np.eye(3) * brazier.scale, foot)
        self._solid(foot, 0.5 * brazier.scale, 0.98 * brazier.scale, 8)
        if brazier.name in self.braziers:
            raise UserError(f"is the second named {brazier.name!r}. Give each its own name.")
        if brazier.name:
            self.braziers[brazier.name] = len(self._fires)
        coals = foot + brazier.scale * UP
        self._kindle(room, _Fire(coals, brazier.scale, brazier.lit, self.mesh.room, None))

    def _kindle(self, room: Room, fire: _Fire) -> None:
        if any(distance(bound, tuple(fire.position + fire.size * UP)) < 0 for bound in room.bounds):
            raise UserError("has no room for its flame. Put it lower.")
        self._fires.append(fire)

    def _solid(self, foot: Floats, radius: float, height: float, sides: int) -> None:
        outline = circle((foot[0], foot[1]), radius, sides)
        self.props.append(Prop(outline, foot[2] - 0.5, foot[2] + height))
