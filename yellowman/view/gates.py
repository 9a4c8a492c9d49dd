"""Moves portcullises and doors."""

import numpy as np
from panda3d.core import LMatrix4f, LVector3f, NodePath

from yellowman.arrays import Bools, Ints
from yellowman.world.level import Leaves

OPENING_SECONDS = 1.6


class MovingGates:
    def __init__(self, leaves: Leaves, nodes: list[NodePath]) -> None:
        self._leaves, self._nodes = leaves, nodes
        self._progress = np.zeros(len(nodes))

    @property
    def opaque(self) -> Ints:
        """The gates that are doors, and shut."""
        return self._leaves.gate[(self._leaves.travel[:, 1] != 0) & (self._progress == 0)]

    def move(self, is_open: Bools, seconds: float) -> None:
        wanted, most = is_open[self._leaves.gate], seconds / OPENING_SECONDS if seconds else 1
        # A gate shuts only when a game goes back to a checkpoint, and then at once.
        progress = np.minimum(wanted, self._progress + most)
        for leaf in np.flatnonzero(progress != self._progress):
            share = progress[leaf] * (2 - progress[leaf])
            rise, turn = self._leaves.travel[leaf] * share
            hinge = LVector3f(*self._leaves.hinge[leaf])
            self._nodes[leaf].set_mat(
                LMatrix4f.translate_mat(-hinge)
                * LMatrix4f.rotate_mat(np.degrees(turn), LVector3f.up())
                * LMatrix4f.translate_mat(hinge + LVector3f(0, 0, rise))
            )
        self._progress = progress
