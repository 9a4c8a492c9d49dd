"""The real mix, recorded by OpenAL's wave driver."""

import sys
from typing import get_args

import numpy as np
import pytest
import soundfile

from yellowman.games.keep.events import EventKind
from yellowman.sounds import SOUNDS

_PLAY = """
import sys, time
import numpy as np
from yellowman.settings import Settings
from yellowman.view.sound import Sound

sound = Sound(Settings(sound=sys.argv[1] == "on"))
# He faces west, so north is on his right.
sound.listen(np.array([10.0, 0, 0]), np.pi / 2)
sound.update(0)
for north in (4, -4, 20):
    sound.play("hit", np.array([10.0, north, 0]))
    time.sleep(1.1 if sys.argv[1] == "on" else 0.1)
"""
_LOOP = """
import time
from yellowman.settings import Settings
from yellowman.view.sound import Sound

sound = Sound(Settings())
for frame in range(80):
    sound.hold("wind", 1)
    sound.update(1)
    if not frame:
        voice = sound._voices["wind"][0]
        voice.set_time(voice.length() - 1)
        voice.play()
    time.sleep(0.05)
"""
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's OpenAL Soft")


def recording(python, assets, folder, switch, script=_PLAY):
    config = folder / "alsoft.conf"
    config.write_text(f"[general]\nchannels = stereo\n[wave]\nfile = {folder / 'mix.wav'}\n")
    python("-c", script, switch, env={**assets, "ALSOFT_CONF": config, "ALSOFT_DRIVERS": "wave"})
    return soundfile.read(folder / "mix.wav")


@linux
def test_a_sound_comes_from_its_side_and_fades_with_distance(python, assets, tmp_path):
    mix, rate = recording(python, assets, tmp_path, "on")
    heard = np.flatnonzero(np.abs(mix).max(axis=1) > 0.01)
    parts = np.split(mix[heard], np.flatnonzero(np.diff(heard) > 0.4 * rate) + 1)
    right, left, far = (np.abs(part).max(axis=0) for part in parts)
    assert right[1] > 3 * right[0] and left[0] > 3 * left[1]
    assert far[1] / right[1] == pytest.approx(SOUNDS["hit"].reach / 20, rel=0.2)


@linux
def test_a_long_loop_which_is_streamed_sounds_on_past_its_end(python, assets, tmp_path):
    mix, rate = recording(python, assets, tmp_path, "on", _LOOP)
    tenths = np.abs(mix[int(0.5 * rate) : int(3.5 * rate)]).reshape(30, -1).max(axis=1)
    assert tenths.min() > 0.2 * np.median(tenths) > 0


@linux
def test_sound_off_is_silent(python, assets, tmp_path):
    mix, rate = recording(python, assets, tmp_path, "off")
    assert len(mix) > 0.2 * rate and np.abs(mix).max() < 1e-3


def test_no_sound_device_is_no_error(python, assets):
    assert python("-c", _PLAY, "off", env={**assets, "ALSOFT_DRIVERS": "none"}).stderr == ""


def test_every_event_of_the_keep_has_a_sound():
    assert set(get_args(EventKind)) <= set(SOUNDS)
