"""Where the compass points, and the nearest battery calls from."""

import numpy as np

from yellowman.arrays import Floats
from yellowman.games.dungeon.rules import Dungeon


def goal(game: Dungeon) -> Floats:
    """The nearest battery, or the teleporter if none is left."""
    loot = game.floor.loot
    left = loot.position[loot.present & ~loot.is_chest]
    if not len(left):
        return game.floor.teleporter
    nearest: Floats = left[np.linalg.norm(left - game.eye, axis=1).argmin()]
    return nearest
