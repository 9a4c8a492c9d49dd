"""Plays the sounds, placed in 3D. With no sound device, Panda3D's silent stand-ins take over."""

import atexit
import math
import os
import random
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from panda3d.core import AudioManager, AudioSound, load_prc_file_data

from yellowman.arrays import Floats
from yellowman.directions import UP, direction
from yellowman.paths import assets_folder
from yellowman.settings import Settings
from yellowman.sounds import SOUNDS, game_of, sound_file
from yellowman.view.resources import panda_path
from yellowman.world.play import Event

_SETTINGS = """
audio-library-name p3openal_audio
audio-preload-threshold 700000
notify-level-audio fatal
"""
_DETUNE = 0.06
_FADE_SECONDS = 0.5


class Sound:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._manager = settings, _open_device()
        atexit.register(self._manager.shutdown)
        self._random = random.Random(0)
        self._ear: Floats = np.zeros(3)
        self._voices = {name: self._load(name) for name in SOUNDS if not game_of(name)}
        self._game = ""
        self._wanted: dict[tuple[str, int], float] = {}
        self._levels: dict[tuple[str, int], float] = {}

    def load(self, game: str) -> None:
        """Take up one game's own sounds, and let those of the last go."""
        if game == self._game:
            return
        for name in SOUNDS:
            if game_of(name) == game:
                self._voices[name] = self._load(name)
            elif game_of(name):
                for voice in self._voices.pop(name, ()):
                    voice.stop()
        self._levels = {
            place: each for place, each in self._levels.items() if not game_of(place[0])
        }
        self._wanted.clear()
        self._game = game
        self._manager.clear_cache()

    def listen(self, position: Floats, yaw: float, axes: Floats | None = None) -> None:
        """`axes` (2, 3) are ahead and up, for one who is not upright."""
        self._ear = position
        ahead, up = (direction(yaw), UP) if axes is None else axes
        facts = np.concatenate([position, np.zeros(3), ahead, up])
        self._manager.audio_3d_set_listener_attributes(*facts)

    def play(self, name: str, position: Floats | None = None) -> None:
        """The next of its takes, never twice at quite the same pitch if it has a place."""
        voices = self._voices[name]
        voices.rotate()
        if position is not None and SOUNDS[name].reach:
            _place(voices[0], position)
            voices[0].set_play_rate(1 + self._random.uniform(-_DETUNE, _DETUNE))
        voices[0].set_volume(self._gain(name))
        voices[0].play()

    def play_events(self, events: Sequence[Event[Any]]) -> None:
        """Each kind has the game's own sound of its name, or else the common one, if any."""
        for kind in dict.fromkeys(event.kind for event in events):
            name = own if (own := f"{self._game}-{kind}") in SOUNDS else kind
            if name in SOUNDS:
                positions = np.array([event.position for event in events if event.kind == kind])
                self.play_nearest(name, positions, min(2, SOUNDS[name].voices))

    def play_nearest(self, name: str, positions: Floats, most: int) -> None:
        """Of hundreds (N, 3) at once, a few say it all."""
        for index in self.nearest(positions, most):
            self.play(name, positions[index])

    def nearest(self, positions: Floats, most: int) -> list[int]:
        return np.argsort(np.square(positions - self._ear).sum(axis=1))[:most].tolist()

    def hold(self, name: str, level: float, voice: int = 0, position: Floats | None = None) -> None:
        """Keep a loop sounding for this frame. One that is not held fades away."""
        self._wanted[name, voice] = level
        if position is not None:
            _place(self._voices[name][voice], position)

    def update(self, seconds: float) -> None:
        settings = self._settings
        self._manager.set_volume(settings.sound * _loudness(settings.volume))
        for place in self._levels | self._wanted:
            voice, wanted = self._voices[place[0]][place[1]], self._wanted.get(place, 0.0)
            is_starting = place not in self._levels
            level = wanted + (self._levels.get(place, 0.0) - wanted) * math.exp(
                -seconds / _FADE_SECONDS
            )
            self._levels[place] = level
            voice.set_volume(level * self._gain(place[0]))
            if is_starting:
                # Voices of one loop start apart, or they would ring like a pipe.
                voice.set_time(voice.length() * place[1] / len(self._voices[place[0]]))
                voice.play()
            elif not wanted and level < 0.003:
                voice.stop()
                del self._levels[place]
        self._wanted.clear()
        self._manager.update()

    def _gain(self, name: str) -> float:
        mixing = SOUNDS[name]
        return mixing.gain * (_loudness(self._settings.music_volume) if mixing.is_music else 1)

    def _load(self, name: str) -> deque[AudioSound]:
        mixing, voices = SOUNDS[name], deque[AudioSound]()
        for take in list(range(mixing.takes)) * mixing.voices:
            path = panda_path(assets_folder() / sound_file(name, take))
            voices.append(self._manager.get_sound(path, positional=bool(mixing.reach)))
            voices[-1].set_loop(mixing.loops)
            voices[-1].set_3d_min_distance(mixing.reach or 1)
        return voices


def _open_device() -> AudioManager:
    """With no device, ALSA and OpenAL write a page of errors that Panda3D cannot turn off."""
    load_prc_file_data("sound", _SETTINGS)
    errors = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        return AudioManager.create_AudioManager()
    finally:
        os.dup2(errors, 2)
        os.close(errors)


def _place(voice: AudioSound, position: Floats) -> None:
    x, y, z = position
    voice.set_3d_attributes(x, y, z, 0, 0, 0)


def _loudness(percent: int) -> float:
    """The gain at which a sound seems about this share as loud."""
    return (percent / 100) ** 1.66
