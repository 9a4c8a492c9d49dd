"""The sounds and the lettering, as built."""

import numpy as np
import pytest
import soundfile
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from pipeline.media.font import write_font
from pipeline.media.sounds import write_sound
from yellowman.bindings import ACTIONS, LABELS
from yellowman.sounds import SOUNDS, sound_file


@pytest.mark.parametrize("name", SOUNDS)
def test_a_sound_neither_clips_nor_clicks(assets, name):
    signal, _ = soundfile.read(assets["YELLOWMAN_ASSETS"] / sound_file(name, 0), always_2d=True)
    assert 0.8 < np.abs(signal).max() < 0.95 and abs(signal.mean()) < 0.005
    # OpenAL places only mono sounds.
    assert signal.shape[1] == 1 or not SOUNDS[name].reach
    if SOUNDS[name].loops:
        seam = np.diff(np.concatenate([signal[-200:], signal[:200]]), 2, axis=0)
        assert np.abs(seam[198:200]).max() < 4 * seam.std() + 1e-4
    else:
        assert np.abs(signal[[0, -1]]).max() < 0.005


def test_sounds_and_font_are_the_same_bytes_every_time_and_takes_differ(assets, tmp_path):
    folder = assets["YELLOWMAN_ASSETS"]
    write_sound(tmp_path / "step.wav", "step", "1")
    takes = [(folder / sound_file("step", take)).read_bytes() for take in (0, 1)]
    assert takes[0] != takes[1] == (tmp_path / "step.wav").read_bytes()
    write_font(tmp_path / "font.ttf")
    assert (tmp_path / "font.ttf").read_bytes() == (folder / "lettering.ttf").read_bytes()


def test_the_font_has_every_label_and_sets_accents_clear_of_their_letters(assets):
    path = assets["YELLOWMAN_ASSETS"] / "lettering.ttf"
    labels = [
        *LABELS["key"].values(),
        *LABELS["pad"].values(),
        *(a.title for a in ACTIONS.values()),
    ]
    assert set(map(ord, "".join(labels) + "àçéîñößüÅČőę")) <= set(TTFont(path).getBestCmap())
    for letter, parts in (("e", 1), ("é", 2), ("É", 2), ("ï", 2), ("Ž", 2)):
        picture = Image.new("L", (120, 160))
        ImageDraw.Draw(picture).text((20, 10), letter, 255, ImageFont.truetype(path, 100))
        has_ink = (np.asarray(picture) > 128).any(axis=1).astype(int)
        assert (np.diff(has_ink) == 1).sum() == parts
