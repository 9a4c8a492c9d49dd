"""First-aid boxes. They turn a little off the ground, and are shot at as they are drawn."""

import math

import numpy as np

from yellowman.animation.hits import Strike
from yellowman.arrays import Floats
from yellowman.directions import UP, direction, rightward
from yellowman.games.alley.cast import load_figure
from yellowman.games.alley.things import Aid
from yellowman.paths import assets_folder
from yellowman.world.level import Level
from yellowman.world.things import places_of

_REACH = 1.2


class Boxes:
    def __init__(self, level: Level) -> None:
        placed = level.things.of(Aid)
        self.asset, self._shape = load_figure(assets_folder() / "first_aid.bam")
        self.feet, self.room = places_of(placed)
        self.is_left = np.ones(len(placed), bool)

    def nearest(self, point: Floats, within: float = _REACH) -> int | None:
        """Of those that are left."""
        away = np.where(self.is_left, np.linalg.norm(self.feet - point, axis=1), np.inf)
        return int(away.argmin()) if away.min(initial=np.inf) < within else None

    def matrices(self, time: float) -> Floats:
        """(N, 1, 3, 4)"""
        matrices = np.zeros((len(self.feet), 1, 3, 4))
        matrices[..., :3] = np.transpose([rightward(time), direction(time), UP])
        matrices[:, 0, :, 3] = self.feet + (0.3 + 0.04 * math.sin(2 * time)) * UP
        return matrices

    def strike(self, time: float, start: Floats, way: Floats, limit: float) -> Strike | None:
        return self._shape.strike(self.matrices(time)[self.is_left], start, way, limit)
