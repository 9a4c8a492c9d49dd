"""One half of the split screen: a stage, and its own copies of all that stands in the maze."""

import math

import numpy as np

from yellowman.arrays import Bools, Floats
from yellowman.directions import UP, turned
from yellowman.games.fuse.bomb import Bomb
from yellowman.games.fuse.effects import HOVERING
from yellowman.games.fuse.poses import Pose
from yellowman.games.fuse.rules import Contest
from yellowman.view.asset import Asset
from yellowman.view.models import Models
from yellowman.view.stage import Stage
from yellowman.view.throng import LACQUER, METAL, Likenesses, Style

_STYLE = Style(gloss=0.2, fill=0.12)
_TILT = np.array([(0.87, 0, 0.5), (0, 1, 0), (-0.5, 0, 0.87)])
"""Of a thing that hovers, waiting to be picked up."""


class _Figures(Likenesses):
    """Posed by the scene, in the level's one room."""

    def __init__(self, stage: Stage, asset: Asset, count: int, room: int) -> None:
        super().__init__(stage, asset, count, _STYLE)
        self._rooms, self._ground = np.full(count, room), np.tile(UP, (count, 1))
        self.glow[:] = 1

    def draw(self, matrices: Floats, feet: Floats, wanted: Bools, seconds: float) -> None:
        detail = self.choose(feet, wanted, self._rooms)
        self.show(seconds, detail, matrices, feet, self._rooms, self._ground, self._stage.lamps)


class Cast:
    """Where everything is in one frame, for both halves to draw."""

    def __init__(
        self, contest: Contest, bombs: list[Bomb], poses: list[Pose], feet: Floats, clock: float
    ) -> None:
        play, centres = contest.round, contest.garden.centres
        alive = np.array([bomb.is_alive for bomb in bombs])
        self.bombs = np.array([pose.matrices for pose in poses]), feet, np.ones(2, bool)
        self.clock, self.items = clock, []
        """The matches, and then the scissors. Each lists the bombs' two, and then those laid."""
        hands = zip(*(pose.held() for pose in poses), strict=True)
        has_match = [bomb.has_match or bomb.swing is not None for bomb in bombs]
        has = has_match, [bomb.has_scissors for bomb in bombs]
        lots = (play.maze.matches, play.matches, -0.4), (play.maze.scissors, play.scissors, -0.1)
        for held, carried, (laid, lying, middle) in zip(hands, has, lots, strict=True):
            hovering = np.zeros((len(laid), 3, 4))
            hovering[..., :3] = turn = 1.25 * turned(1.8 * clock) @ _TILT
            lift = (HOVERING + 0.1 * math.sin(2.4 * clock)) * UP + middle * turn[:, 2]
            hovering[..., 3] = centres[laid] + lift
            # What is held has its shadow under the ground, since its bomb has one already.
            places = np.r_[feet - 0.1 * UP, centres[laid]]
            wanted = np.r_[alive & carried, np.isin(laid, lying)]
            self.items.append((np.r_[np.array(held), hovering][:, None], places, wanted))


class Half:
    def __init__(self, contest: Contest, stage: Stage, assets: list[Asset]) -> None:
        """`assets` are the bomb, the match and the scissors."""
        self._contest, self.stage, options = contest, stage, contest.options
        counts = 2, 2 + options.matches, 2 + options.scissors
        self.bombs, *self._items = (
            _Figures(stage, asset, count, contest.garden.room)
            for asset, count in zip(assets, counts, strict=True)
        )
        self._detonators = Models(stage, "detonator", 2, _STYLE)
        for painted in (self.bombs, self._detonators):
            painted.dyes[:, 0] = [paint.colour[:3] for paint in contest.paints]

    def set_detail(self, detail: int) -> None:
        """Only the highest is polished."""
        self.stage.set_detail(detail)
        paints = [METAL if paint.is_metal else LACQUER for paint in self._contest.paints]
        for figures in (self.bombs, self._detonators, *self._items):
            figures.finish[:, 1] = METAL * (detail == 2)
        for painted in (self.bombs, self._detonators):
            painted.finish[:, 0] = np.multiply(paints, detail == 2)

    def draw(self, cast: Cast, seconds: float) -> None:
        """Call after the stage's `look`."""
        play, garden, detonators = self._contest.round, self._contest.garden, self._detonators
        self.bombs.draw(*cast.bombs, seconds)
        for figures, item in zip(self._items, cast.items, strict=True):
            figures.draw(*item, seconds)
        handle, balloon = detonators.joints("Handle", "Balloon")
        detonators.joint_size[:, handle] = np.where(play.pushed, 0.3, 1)
        detonators.joint_size[:, balloon] = np.where(play.pushed, 1e-3, 1)  # It pops.
        detonators.joint_turn[:, balloon] = 0.8 * cast.clock
        feet = garden.centres[list(play.maze.detonators)]
        detonators.draw(feet, np.full(2, garden.room), np.ones(2, bool), seconds)
