"""What a map file may say. Lengths are in metres, and angles in degrees left of north (+Y)."""

from typing import Annotated, Literal

from msgspec import Meta

from pipeline.files import Table
from yellowman.world.things import Angle, Colour, Coordinate, Name, Person, Point, Thing

VERSION = 1
MAX_THINGS = 20_000
MAX_ROOMS = 10_000

Length = Annotated[float, Meta(ge=0.05, le=100)]
Height = Annotated[float, Meta(ge=0, le=100)]


class Checkpoint(Person, frozen=True):
    fire: Name


class Post(Person, frozen=True):
    fire: Name


class Prop(Thing, frozen=True):
    """Any `kind` that is not built in names a file in props/."""

    name: Name
    facing: Angle = 0
    scale: Annotated[float, Meta(ge=0.05, le=20)] = 1
    lift: Height = 0
    fire: Name | None = None
    """Its flames wait for this brazier."""


class Brazier(Thing, frozen=True):
    name: Name | None = None
    lit: bool = False
    plinth: Height = 0
    """The height of the pedestal that it stands on."""
    lift: Height = 0
    """How far above the floor it is, to stand on some other thing."""
    scale: Annotated[float, Meta(ge=0.5, le=3)] = 1


class Pillar(Thing, frozen=True):
    height: Length = 3
    radius: Length = 0.35
    broken: bool = False


class Tower(Thing, frozen=True):
    height: Annotated[float, Meta(ge=3, le=100)] = 11
    radius: Annotated[float, Meta(ge=1, le=20)] = 2.2


class Rubble(Thing, frozen=True):
    radius: Annotated[float, Meta(ge=0.2, le=5)] = 1


class Hanging(Thing, frozen=True):
    """A thing on the wall nearest to `at`."""


class Torch(Hanging, frozen=True):
    height: Length = 2.2
    fire: Name | None = None


class Banner(Hanging, frozen=True):
    height: Length = 5
    colour: Colour = "#8c2226"


class Ivy(Hanging, frozen=True):
    height: Annotated[float, Meta(ge=0.5, le=20)] = 5


class Gate(Hanging, frozen=True):
    """A closed pair of doors, for show."""

    width: Annotated[float, Meta(ge=0.8, le=10)] = 3


class Opening(Table, frozen=True):
    """An arch through the wall nearest to `at`."""

    at: Point
    width: Annotated[float, Meta(ge=0.3, le=20)] = 2
    height: Length = 2.8
    """From the sill to the point of the arch."""
    sill: Height = 0


class Door(Opening, frozen=True):
    """It leads to the room behind the wall."""

    fire: Name | None = None
    """It is shut until this brazier burns."""
    gate: Literal["portcullis", "doors"] = "portcullis"


class Window(Opening, frozen=True):
    """It is open to the night."""

    width: Annotated[float, Meta(ge=0.3, le=20)] = 1.1
    height: Length = 1.7
    sill: Height = 1.1


class Ramp(Table, frozen=True):
    """A floor that passes through two points, each (x, y, height), and is level across them."""

    start: tuple[Coordinate, Coordinate, Coordinate]
    end: tuple[Coordinate, Coordinate, Coordinate]


CASTLE_KINDS = (Checkpoint, Post, Brazier, Pillar, Tower, Rubble, Torch, Banner, Ivy, Gate)


class Front(Table, frozen=True):
    """Props that stand side by side, from the left, in place of a wall."""

    props: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=100)]
    at: Point | None = None
    """On one unbroken stretch of wall. Without it, they take all that no other front has."""


class RoomText(Table, frozen=True):
    name: Name
    outline: Annotated[list[Point], Meta(min_length=3, max_length=64)]
    floor: Coordinate | Ramp = 0
    height: Length = 3
    vault: Length | None = None
    bays: Annotated[int, Meta(ge=0, le=100)] = 0
    sky: bool = False
    stairs: bool = False
    tint: Colour = "#ffffff"
    parapets: tuple[Point, ...] = ()
    ground: str = "flagstone"
    walls: str = "ashlar"
    ceiling: str = "brick"
    """If it is "sky", the room is open to the weather, and still hides what is round a corner."""
    fronts: tuple[Front, ...] = ()
    pavement: Annotated[float, Meta(ge=0, le=20)] = 0
    """Its width."""
    doors: tuple[Door, ...] = ()
    windows: tuple[Window, ...] = ()
    things: tuple[Thing, ...] = ()
    """Each of a kind that the map's game has."""


class Spire(Table, frozen=True):
    """A tower outside the rooms, which is only seen."""

    at: Point
    height: Length = 25
    radius: Annotated[float, Meta(ge=1, le=20)] = 3.5
    roof: bool = True


class MapText(Table, frozen=True):
    room: Annotated[list[dict[str, object]], Meta(min_length=1, max_length=MAX_ROOMS)]
    """Each is a `RoomText`, converted by itself so that an error can give its name."""
    spires: Annotated[tuple[Spire, ...], Meta(max_length=100)] = ()
