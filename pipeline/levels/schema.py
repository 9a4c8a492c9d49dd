"""What a map file may say. Lengths are in metres, and angles in degrees left of north (+Y)."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from pipeline.files import Table

VERSION = 1
MAX_THINGS = 20_000
MAX_ROOMS = 10_000

Coordinate = Annotated[float, Meta(ge=-500, le=500)]
Length = Annotated[float, Meta(ge=0.05, le=100)]
Height = Annotated[float, Meta(ge=0, le=100)]
Angle = Annotated[float, Meta(ge=-360, le=360)]
Point = tuple[Coordinate, Coordinate]
Surface = Literal[
    "ashlar",
    "flagstone",
    "cobble",
    "brick",
    "dressed",
    "wood",
    "fieldstone",
    "tile",
    "turf",
    "water",
]
Name = Annotated[str, Meta(min_length=1, max_length=80)]
Colour = Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$")]
Count = Annotated[int, Meta(ge=1, le=100)]


class Thing(Table, frozen=True, tag_field="kind", tag=str.lower, kw_only=True):
    at: Point
    grid: tuple[Count, Count] = (1, 1)
    """How many to place along x and along y."""
    step: Point = (2, 2)


class Start(Thing, frozen=True):
    facing: Angle = 0


class Checkpoint(Thing, frozen=True):
    fire: Name
    facing: Angle = 0


class Post(Thing, frozen=True):
    fire: Name
    facing: Angle = 0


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


_Standing = Start | Checkpoint | Post | Brazier | Pillar | Tower | Rubble
AnyThing = _Standing | Torch | Banner | Ivy | Gate | Prop
KINDS = tuple(kind.__name__.lower() for kind in get_args(AnyThing) if kind is not Prop)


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
    ground: Surface = "flagstone"
    walls: Surface = "ashlar"
    ceiling: Surface = "brick"
    doors: tuple[Door, ...] = ()
    windows: tuple[Window, ...] = ()
    things: tuple[AnyThing, ...] = ()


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
    version: int = VERSION
