"""What a map of the game places: the ground on which each round's maze is grown."""

from collections.abc import Sequence
from typing import Literal

from yellowman.errors import UserError
from yellowman.world.things import Placed, Thing


class Hedges(Thing, frozen=True):
    """A square of 3 m cells about `at`. Keep that much of its room level, and clear of props."""

    cells: Literal[7, 9, 11, 13, 15, 17] = 13
    """Along each side."""


KINDS = (Hedges,)


def check(placed: Sequence[Placed[Thing]]) -> None:
    if len(placed) != 1:
        example = '{ kind = "hedges", at = [0, 0] }'
        raise UserError(f"has {len(placed)} mazes. List one under `things`: {example}.")
