"""What a map of cubes may say. It is light to import."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from msgspec import Meta

from pipeline.files import Table
from yellowman.world.cladding import Cladding
from yellowman.world.things import Colour, Name, Start, Thing

MOST_SLICES, MOST_ACROSS = 32, 64
COMPASS = ("north", "west", "south", "east")
"""Each is a quarter turn left of the one before."""
TEXTURES = {each.name.lower(): each for each in Cladding if each < Cladding.STEPS}


class CubeText(Table, frozen=True):
    """A soft cube vanishes when shot, and a hard one never. Bars stop only characters."""

    cube: Literal["air", "soft", "hard", "bars", "stairs"]
    texture: Annotated[str, Meta(extra={"choices": "textures"})] | None = None
    up: Literal["north", "west", "south", "east"] = "north"
    """The way that stairs climb."""


class LampText(Table, frozen=True):
    """A light in a cube of air."""

    lamp: Colour
    size: Annotated[float, Meta(ge=0.1, le=3)] = 0.9
    """How bright it is."""


class GridText(Table, frozen=True):
    slices: Annotated[list[str], Meta(min_length=1, max_length=MOST_SLICES)]
    """The lowest first, each with north at the top."""
    name: Name = "The dungeon"
    """It is shown as the level starts."""
    sky: bool = False
    """Whether the top slice is open to the sky."""
    legend: dict[str, Any] = {}  # noqa: RUF012


Meaning = CubeText | LampText | Thing
AIR = CubeText("air")
_LEGEND: dict[str, Meaning] = {
    ".": AIR,
    "#": CubeText("hard"),
    "o": CubeText("soft"),
    "=": CubeText("bars"),
    "^": CubeText("stairs", up="north"),
    "<": CubeText("stairs", up="west"),
    "v": CubeText("stairs", up="south"),
    ">": CubeText("stairs", up="east"),
    "*": LampText("#9fe8ff"),
    "@": Start(at=(0, 0)),
}


def default_legend(kinds: Iterable[type[Thing]]) -> dict[str, Meaning]:
    """What each character means in a game that has these kinds, unless the map says else."""
    symbols = {getattr(kind, "symbol", ""): kind for kind in kinds}
    return _LEGEND | {symbol: kind(at=(0, 0)) for symbol, kind in symbols.items() if symbol}


def split_rows(typed: str) -> list[str]:
    """The rows of one slice, from the north."""
    return [row.strip() for row in typed.splitlines() if row.strip()]
