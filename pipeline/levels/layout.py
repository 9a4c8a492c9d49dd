"""Turns a map's text into rooms, and refuses those that cannot be built."""

import math
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache, partial
from types import GenericAlias
from typing import NamedTuple, cast

import msgspec
import numpy as np
from msgspec import structs

from pipeline.levels.faults import Faults, RoomError, TypingError, convert_rest, valid
from pipeline.levels.schema import Door, MapText, Opening, Prop, Ramp, RoomText, Spire, Window
from pipeline.levels.source import Source
from pipeline.mistakes.values import Mistake
from yellowman.arrays import Floats
from yellowman.world.look import Look
from yellowman.world.plan import Material, Point, Room, rectangle
from yellowman.world.polygons import Polygon, distance, flipped
from yellowman.world.queries import locate
from yellowman.world.rooms import TOUCHING, Rooms
from yellowman.world.things import Point as TypedPoint
from yellowman.world.things import kind_name

PARAPET = 0.9
THICKEST_WALL, _WINDOW_DEPTH = 4.0, 0.6
WIDEST_GAP = 0.1
"""Walls that face each other this closely were meant to meet."""
_SHAPING = {"name", "outline", "floor", "height", "vault", "sky"}
"""Without one of these keys, a room would not be where it was meant to be."""


class Passage(NamedTuple):
    """The small room that a door or a window makes in the thickness of a wall."""

    room: Room
    inner: int
    outer: int | None
    """The rooms at its two ends. A window has only one."""
    text: Opening


class WallPoint(NamedTuple):
    edge: int
    point: Floats
    """On the floor."""
    inward: Floats


def read_rooms(source: Source, faults: Faults) -> tuple[list[RoomText], tuple[Spire, ...]]:
    def blame(mistake: Mistake, _: object) -> bool:
        faults.add(TypingError(str(mistake), *mistake.address))
        return mistake.address[0] != "room"

    if not (whole := convert_rest(source.table, MapText, blame, ["spires"])):
        return [], ()
    if not (source.look.sea or source.look.materials):
        cause = f"has rooms, and a map of the game {source.look.game!r} is made of cubes."
        raise TypingError(f"{cause} Type it as `slices`, or change its `game`.", "game")
    listed = GenericAlias(tuple, (source.thing_type(Prop), ...))
    form = msgspec.defstruct("Room", [("things", listed, ())], bases=(RoomText,), frozen=True)
    kinds = [kind_name(kind) for kind in source.kinds]
    texts: dict[str, RoomText] = {}
    for number, table in enumerate(whole.room, 1):
        if isinstance(things := table.get("things"), list):
            table["things"] = [_tagged(thing, kinds) for thing in things]
        if not (text := _read_room(table, number, cast(type[RoomText], form), kinds, faults)):
            continue
        if text.name not in texts:
            texts[text.name] = _with_materials(text, source.look, faults)
        else:
            cause = "is there twice. Give each room its own name."
            error = RoomError(text.name, cause, np.mean(text.outline, axis=0))
            error.address = "room", number - 1, "name"
            faults.add(error)
            lose_room(text, faults)
    return list(texts.values()), whole.spires


def lose_room(text: RoomText, faults: Faults) -> None:
    faults.lose_way(text.outline)
    for thing in text.things:
        faults.lose_thing(kind_name(type(thing)), getattr(thing, "name", None))


def _read_room(
    table: dict[str, object], number: int, form: type[RoomText], kinds: list[str], faults: Faults
) -> RoomText | None:
    name = str(table.get("name", f"number {number}"))
    outline = valid(table.get("outline"), list[TypedPoint])

    def lose(things: object) -> None:
        for thing in things if isinstance(things, list) else [things]:
            entry = thing if isinstance(thing, dict) else {}
            for kind in [entry["kind"]] if "kind" in entry else kinds:
                faults.lose_thing(kind, entry.get("name"))

    def blame(mistake: Mistake, value: object) -> bool:
        at = valid(value.get("at"), TypedPoint) if isinstance(value, dict) else None
        error = RoomError(name, f"cannot be read: {mistake}", at)
        error.address = "room", number - 1, *mistake.address
        faults.add(error)
        meant = get_close_matches(str(mistake.address[0]), RoomText.__struct_fields__, 1, 0.7)
        if meant == ["things"]:
            lose(value)
        elif meant == ["doors"]:
            faults.lose_way([at] if at else outline)
        return not _SHAPING.intersection(meant)

    if not (text := convert_rest(table, form, blame, ("things", "doors", "windows", "fronts"))):
        faults.lose_way(outline)
        lose(table.get("things", []))
    return text


def _with_materials(text: RoomText, look: Look, faults: Faults) -> RoomText:
    """Any that the game lacks gives way to its first."""
    known = [each.name.lower() for each in Material] if look.sea else look.materials
    chosen = {"ground": text.ground, "walls": text.walls}
    if not text.sky and text.ceiling != "sky":
        chosen["ceiling"] = text.ceiling
    if text.pavement and "paving" not in known:
        remedy = 'Take it out, or put game = "alley" at the top of the map.'
        cause = f"has a `pavement`, and this game has no paving. {remedy}"
        faults.add(RoomError(text.name, cause, key="pavement"))
        text = structs.replace(text, pavement=0)
    for key, name in chosen.items():
        if (name.lower() if look.sea else name) not in known:
            remedy = f"Use one of {', '.join(look.materials)}."
            faults.add(RoomError(text.name, f"has {name!r} as `{key}`. {remedy}", key=key))
            text = structs.replace(text, **{key: look.materials[0]})
    return text


def _tagged(thing: object, kinds: list[str]) -> object:
    """A kind that is not built in is the name of a prop."""
    if isinstance(thing, dict) and "kind" in thing and thing["kind"] not in kinds:
        return {**thing, "kind": "prop", "name": thing["kind"]}
    return thing


def shape_room(text: RoomText, faults: Faults) -> tuple[RoomText, Room] | None:
    """Its text without any key that is at fault, and its shape. None if it can have none."""
    with faults.noting():
        outline = _convex_outline(text)
        for is_wrong, key, none, cause in (
            (text.sky and text.vault, "vault", None, "both `sky` and `vault`. Choose one."),
            (
                text.sky and text.bays,
                "bays",
                0,
                "`bays` but no roof for their ribs. Take one away.",
            ),
            (
                text.parapets and not (text.sky or text.ceiling == "sky"),
                "parapets",
                (),
                "`parapets` under a roof. Take them away, or set `sky`.",
            ),
            (
                text.stairs and not any(_floor(text)[1]),
                "stairs",
                False,
                "`stairs` on a level floor. Give `floor` a start and an end.",
            ),
        ):
            if is_wrong:
                faults.add(RoomError(text.name, f"has {cause}", key=key))
                text = structs.replace(text, **{key: none})
        return text, _shape(text, outline, faults)
    lose_room(text, faults)
    return None


def _shape(text: RoomText, outline: tuple[Point, ...], faults: Faults) -> Room:
    floor, slope = _floor(text)
    edges = np.roll(outline, -1, axis=0) - outline
    longest = edges[np.hypot(*edges.T).round(6).argmax()]
    axis = np.array(slope) if any(slope) else longest
    ceiling = "sky" if text.sky else text.ceiling
    shape = Room(
        outline,
        text.name,
        floor,
        slope,
        text.height,
        "sky" if text.sky else "vault" if text.vault else "flat",
        text.vault or 0.0,
        tuple((axis / np.hypot(*axis)).tolist()),
        materials=tuple(Material[name.upper()] for name in (text.ground, text.walls, ceiling)),
    )
    low_walls = []
    for at in text.parapets:
        with faults.noting():
            low_walls.append((nearest_wall(shape, at).edge, PARAPET))
    return _known(replace(shape, low_walls=tuple(low_walls)))


@lru_cache(2000)
def _known(room: Room) -> Room:
    """The same room from before an edit, if there was one: its sides are already worked out."""
    return room


def nearest_wall(room: Room, at: Point) -> WallPoint:
    starts, ends = np.array(room.edges).transpose(1, 0, 2)
    ways = ends - starts
    shares = np.clip(((at - starts) * ways).sum(axis=1) / (ways * ways).sum(axis=1), 0, 1)
    points = starts + ways * shares[:, None]
    edge = int(np.hypot(*(points - at).T).argmin())
    if math.dist(points[edge], at) > 1:
        cause = f"has no wall within 1 m of {show(at)}. Move that onto a wall."
        raise RoomError(room.name, cause, at)
    point = np.array([*points[edge], room.floor_at(*points[edge])])
    return WallPoint(edge, point, np.array(room.walls[edge][:3]))


def passages(
    texts: list[RoomText], rooms: list[Room], graph: Rooms, faults: Faults
) -> list[Passage]:
    made, lost = [], []
    for index, text in enumerate(texts):
        for opening in (*text.doors, *text.windows):
            passage = None
            with faults.noting(at=opening.at):
                passage = _passage(graph, rooms, index, opening, faults)
            if passage:
                made.append(passage)
            elif isinstance(opening, Door):
                lost.append([opening.at, *text.outline])
    for points in lost:
        faults.lose_way(points)
    return made


def floor_corners(room: Room) -> Floats:
    """(N, 3)"""
    return np.array([(*at, room.floor_at(*at)) for at in room.outline])


def show(point: Point | Floats) -> str:
    return f"({round(point[0], 2) + 0.0:g}, {round(point[1], 2) + 0.0:g})"


def _convex_outline(text: RoomText) -> tuple[Point, ...]:
    """Anticlockwise, without repeated corners or those on a straight line."""
    typed, refusal = np.array(text.outline, float), partial(RoomError, text.name, key="outline")
    corners = typed[np.hypot(*(typed - np.roll(typed, 1, axis=0)).T) > TOUCHING]
    into, out = corners - np.roll(corners, 1, axis=0), np.roll(corners, -1, axis=0) - corners
    turns = np.arctan2(into[:, 0] * out[:, 1] - into[:, 1] * out[:, 0], (into * out).sum(axis=1))
    bent = np.abs(turns) * np.minimum(np.hypot(*into.T), np.hypot(*out.T)) > TOUCHING
    if bent.sum() < 3 or np.abs(turns).max() > math.pi - 1e-6:
        raise refusal("is flat or doubles back. List its corners once, in order.")
    if not math.isclose(abs(turns.sum()), math.tau):
        raise refusal("crosses itself. List its corners in order around the room.")
    way = 1 if turns.sum() > 0 else -1
    for corner in corners[bent & (turns * way < 0)]:
        raise refusal(f"is not convex at {show(corner)}. Split it into two rooms there.", corner)
    return tuple(map(tuple, corners[bent][::way].tolist()))


def _floor(text: RoomText) -> tuple[float, Point]:
    if not isinstance(text.floor, Ramp):
        return text.floor, (0.0, 0.0)
    start, (x, y, rise) = text.floor.start, np.subtract(text.floor.end, text.floor.start).tolist()
    if abs(rise) >= 3 * math.hypot(x, y):
        cause = "has a floor steeper than 3 in 1. Move `start` and `end` apart."
        raise RoomError(text.name, cause, key="floor")
    slope = x * rise / (x * x + y * y), y * rise / (x * x + y * y)
    return start[2] - slope[0] * start[0] - slope[1] * start[1], slope


def _passage(
    graph: Rooms, rooms: list[Room], inner: int, opening: Opening, faults: Faults
) -> Passage | None:
    """None if it may lead to a room that was left out."""
    room, kind = rooms[inner], type(opening).__name__.lower()
    _, point, inward = nearest_wall(room, opening.at)
    what = f"has a {kind} at {show(opening.at)}"
    sill = float(point[2]) + opening.sill
    outer, depth = None, _WINDOW_DEPTH
    if not isinstance(opening, Window):
        steps = np.arange(0.02, THICKEST_WALL, 0.02)
        middle = (point[0], point[1], sill + min(1.0, opening.height / 2))
        behind = locate(graph, middle - np.outer(steps, inward))
        outer = next((int(found) for found in behind if found >= 0), None)
        if outer is None:
            if faults.lacks_way_near(opening.at, opening.at, THICKEST_WALL):
                return None
            cause = f"{what} with no room within {THICKEST_WALL:g} m behind it at that height."
            raise RoomError(room.name, f"{cause} Move it, or make it one of the `windows`.")
        far = min(rooms[outer].walls, key=lambda wall: float(inward @ wall[:3]))
        depth = -distance(far, tuple(point))
        if inward @ far[:3] > -1 + 1e-7 or depth < WIDEST_GAP:
            cause = f"{what} into {rooms[outer].name!r}, which needs two parallel walls"
            raise RoomError(room.name, f"{cause} at least {WIDEST_GAP} m apart. Move one of them.")
    axis = (-float(inward[0]), -float(inward[1]))
    rise = min(0.7 * opening.width, 0.5 * opening.height)
    centre = point - inward * depth / 2
    outline = rectangle(
        (centre[0], centre[1]), (opening.width, depth), math.atan2(-axis[0], axis[1])
    )
    shape = Room(
        outline,
        f"{room.name}, {kind} at {show(opening.at)}",
        floor=sill,
        height=opening.height - rise,
        roof="vault",
        rise=rise,
        axis=axis,
        low_walls=((2, 0.0),) if outer is None else (),
        materials=(Material.DRESSED, Material.ASHLAR, Material.DRESSED),
    )
    shape = _known(shape)
    for end, index in ((1, inner), (3, outer)):
        if index is not None and not _fits(shape.sides[end], rooms[index]):
            cause = f"{what} that does not fit the wall of {rooms[index].name!r}."
            raise RoomError(room.name, f"{cause} Move it, or lower its `height` or `width`.")
    return Passage(shape, inner, outer, opening)


def _fits(arch: Polygon, room: Room) -> bool:
    """Whether an opening is under the room's ceiling and between its corners."""
    lid = [flipped(room.level(room.height))] if room.roof == "sky" else []
    bounds = room.bounds[1:] + lid
    return all(distance(bound, corner) > -2 * TOUCHING for bound in bounds for corner in arch)
