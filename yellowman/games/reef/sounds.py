"""What is heard on the reef."""

from typing import Protocol

import numpy as np

from yellowman.arrays import Floats
from yellowman.games.reef.events import Event
from yellowman.games.reef.rules import LOW_AIR, Reef
from yellowman.games.reef.things import SURFACE
from yellowman.sounds import SOUNDS
from yellowman.view.sound import Sound

_WEAK = 0.3
"""With less health than this, she hears her heart."""
_MENACE = 16.0
"""Metres from which a hunter's music swells."""


class _Seen(Protocol):
    eye: tuple[Floats, float]


class ReefSounds:
    def __init__(self, game: Reef, sound: Sound) -> None:
        self._game, self._sound = game, sound

    def follow(self, events: list[Event]) -> None:
        self._sound.play_events(events)

    def update(self, scene: _Seen, seconds: float) -> None:
        game, sound, her = self._game, self._sound, self._game.swimmer
        is_playing = game.steps > 0 and game.outcome == "unfinished"
        # In play the camera rolls and dives with her, and so do the ears.
        sound.listen(*scene.eye, her.axes[1:] if is_playing else None)
        is_above = scene.eye[0][2] > SURFACE or (is_playing and her.is_surfaced)
        sound.hold("reef-surf" if is_above else "reef-water", 1.0)
        if not is_playing:
            return
        creatures = game.creatures
        hunters = creatures.position[creatures.is_chasing & (creatures.frozen <= 0)]
        self._hold_nearest("reef-wake", hunters)
        if not is_above:
            self._hold_nearest("reef-vent", game.bubbles.vents)
        if len(hunters):
            gap = float(np.linalg.norm(hunters - her.position, axis=1).min())
            sound.hold("reef-chase", max(1 - gap / _MENACE, 0) * 0.65 + 0.35)
        else:
            sound.hold("reef-theme", 0.45)
        if (peril := 1 - min(game.air / LOW_AIR, game.health / _WEAK)) > 0:
            sound.hold("reef-heart", 0.4 + 0.6 * peril)

    def _hold_nearest(self, name: str, positions: Floats) -> None:
        # In their own order, so that two which pass each other keep their voices.
        for voice, index in enumerate(sorted(self._sound.nearest(positions, SOUNDS[name].voices))):
            self._sound.hold(name, 1.0, voice, positions[index])
