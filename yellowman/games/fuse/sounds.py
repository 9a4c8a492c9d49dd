"""What two players hear from one pair of speakers: each bomb's doings come from its own side."""

import math

import numpy as np

from yellowman.arrays import Floats
from yellowman.games.fuse.events import Event
from yellowman.games.fuse.rules import Contest
from yellowman.games.fuse.scene import FuseScene
from yellowman.view.sound import Sound

_WIDEST = math.radians(65)
"""Short of either speaker, so that both players hear everything."""
_TOGETHER = 3.0
"""Metres. Bombs that are nearer than this hear much the same, which then comes from the middle."""


def heard_at(position: Floats, listeners: Floats) -> Floats:
    """Where to put a sound, for an ear at the origin that faces +Y.

    It is as far off as it is from the nearer of the listeners (2, 3), and towards that one's side.
    """
    left, right = np.linalg.norm(listeners - position, axis=1)
    angle = _WIDEST * (left - right) / max(left + right, _TOGETHER)
    return max(1.0, min(left, right)) * np.array([math.sin(angle), math.cos(angle), 0.0])


class FuseSounds:
    def __init__(self, game: Contest, sound: Sound) -> None:
        self._game, self._sound = game, sound

    def follow(self, events: list[Event]) -> None:
        for event in events:
            ending = "lost" if self._game.is_defeat else "won"
            name = ending if event.kind == "over" else event.kind
            self._sound.play(f"fuse-{name}", self._place(event.position))

    def update(self, scene: FuseScene, seconds: float) -> None:
        game, sound = self._game, self._sound
        sound.listen(np.zeros(3), 0.0)
        sound.hold("fuse-garden", 1.0)
        if not game.steps or game.outcome != "unfinished":
            return
        for foot in scene.footsteps:
            sound.play("fuse-step", self._place(foot))
        is_burning = False
        for seat, bomb in enumerate(game.round.bombs):
            if bomb.is_alive and bomb.fuse is not None:
                is_burning = True
                sound.hold("fuse-sizzle", 1.0, seat, self._place(bomb.feet))
        # It makes way for the countdown and the verdict.
        if game.phase == "play":
            sound.hold(*(("fuse-chase", 1.0) if is_burning else ("fuse-theme", 0.6)))

    def _place(self, position: Floats) -> Floats:
        return heard_at(position, np.array([bomb.feet for bomb in self._game.round.bombs]))
