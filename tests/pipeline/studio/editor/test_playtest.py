"""Playing an unsaved map in the real window, and having the bot try it."""

import json
import os
import signal
import time
from contextlib import closing
from multiprocessing import active_children

import pytest

from pipeline.studio.editor import NEEDS

pytest.importorskip("PySide6.QtWidgets", reason=f"Qt cannot load. {NEEDS}", exc_type=ImportError)

from PySide6.QtWidgets import QApplication

from pipeline.studio.editor.assets import Assets
from pipeline.studio.editor.playtest import Playtest
from tests.seat import xdotool
from tests.sketches import template
from yellowman.games.game import NAMES

pytestmark = pytest.mark.slow

DOOMED = 'game = "dungeon"\nslices = ' + json.dumps(["@G"])
"""It has no batteries or teleporter, and the guard catches him until the game is lost."""


class Editor:
    def __init__(self, playtest):
        self.playtest, self.words, self.trials, self.ends = playtest, [], [], 0
        playtest.said.connect(self.words.append)
        playtest.tried.connect(self.trials.append)
        playtest.ended.connect(lambda: setattr(self, "ends", self.ends + 1))

    def wait(self, is_so, meanwhile=lambda: None):
        deadline = time.monotonic() + 240
        while not is_so():
            assert time.monotonic() < deadline, self.words
            meanwhile()
            time.sleep(0.02)
            QApplication.processEvents()

    def play(self, text, spot=None):
        self.ends = 0
        self.playtest.play(text, spot)
        self.wait(lambda: self.ends or self.words[-1].startswith("Playing. F5"))
        assert not self.ends, self.words
        xdotool("search --sync --name Yellow.Man windowfocus")


@pytest.fixture
def editor(assets, tmp_path, monkeypatch):
    """Nothing may be written beside the map, or into the settings."""
    for name, value in {**assets, "YELLOWMAN_CONFIG": tmp_path, "ALSOFT_DRIVERS": "null"}.items():
        monkeypatch.setenv(name, str(value))
    _ = QApplication.instance() or QApplication(["test", "-platform", "offscreen"])
    others = set(active_children())
    with (
        closing(Assets()) as build,
        closing(Playtest(tmp_path / "my café.toml", build)) as playtest,
    ):
        yield Editor(playtest)
    assert not list(tmp_path.iterdir()) and set(active_children()) <= others


@pytest.mark.soak
def test_it_plays_from_the_cursor_and_f5_or_an_ending_comes_back(
    editor, display, monkeypatch, soak
):
    for name, value in display.items():
        monkeypatch.setenv(name, value)
    for game in NAMES if soak else ["keep"]:
        editor.play(template(game), (6, 13, 0))
        xdotool("key F5")
        editor.wait(lambda: editor.ends)
        assert editor.words[-1].startswith("Played: ")
        assert game != "keep" or "0 of 1 braziers" in editor.words[-1]  # He was past the gate.
    if soak:
        editor.play(DOOMED)
        editor.wait(lambda: editor.ends, lambda: xdotool("key Return sleep 0.3"))
        assert editor.words[-1].startswith("Lost: ")


def test_a_refusal_and_a_crash_are_told_and_a_second_trial_cancels_the_first(editor):
    playtest, others = editor.playtest, set(active_children())
    playtest.play("[[room", None)
    editor.wait(lambda: editor.ends)
    assert editor.words[-1].startswith("This map cannot be played yet.")

    playtest.try_bot(template("keep"))
    for child in set(active_children()) - others:
        os.kill(child.pid, signal.SIGTERM)
    editor.wait(lambda: editor.ends == 2)
    assert editor.words[-1].startswith("The bot stopped unexpectedly")

    playtest.try_bot(template("reef"))
    playtest.try_bot(template("keep"))
    editor.wait(lambda: editor.ends == 3)
    ((outcome, seconds, trail),) = editor.trials
    assert outcome == "won" and 2 < seconds < 60 and "2 of 2 braziers" in editor.words[-1]
    assert trail[0] == pytest.approx((6, 2, 0), abs=0.01) and len(trail) > 5
