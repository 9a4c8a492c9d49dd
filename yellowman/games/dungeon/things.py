"""What a dungeon's map may place. A `symbol` stands for its kind unless the legend says else."""

from collections.abc import Sequence
from typing import Annotated, ClassVar

from msgspec import Meta

from yellowman.errors import UserError
from yellowman.world.things import Person, Placed, Thing

BATTERIES = 9


class Battery(Thing, frozen=True):
    symbol: ClassVar = "b"


class Chest(Thing, frozen=True):
    symbol: ClassVar = "$"


class Guard(Person, frozen=True):
    symbol: ClassVar = "G"


class Teleporter(Thing, frozen=True):
    symbol: ClassVar = "T"
    is_fixed: ClassVar = True


class Crate(Thing, frozen=True):
    symbol: ClassVar = "c"
    is_fixed: ClassVar = True
    solid: ClassVar = (1.5, 0.5)
    """Its width and height: low enough to jump under a ceiling."""


class Hint(Thing, frozen=True, kw_only=True):
    """It is shown to a player within two cubes of it."""

    text: Annotated[str, Meta(min_length=1, max_length=120)]


KINDS = (Battery, Chest, Guard, Teleporter, Crate, Hint)


def check(placed: Sequence[Placed[Thing]]) -> None:
    for kind, many, wanted in ((Battery, "batteries", BATTERIES), (Teleporter, "teleporters", 1)):
        count = sum(isinstance(each.thing, kind) for each in placed)
        if count != wanted:
            cause = f"has the wrong number of {many}: {count}."
            raise UserError(f"{cause} Type {wanted} in its `slices`, as `{kind.symbol}`.")
