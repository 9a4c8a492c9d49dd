"""Each game survives random input, with no exception, escape or growth in memory."""

import json
from functools import cache

import numpy as np
import pytest

from tests.yellowman.games import random_play
from yellowman.games.game import NAMES
from yellowman.paths import SOURCES

HOUR, SAMPLE = 3600, 15
ALLOWED = 1.0
"""Megabytes, by which bounded caches may differ."""


@pytest.fixture(scope="module")
def played(python, assets):
    @cache
    def play(seconds, *names, leak=0):
        env = assets | random_play.ENVIRONMENT
        done = python("-m", random_play.__name__, seconds, 0, leak, *names, env=env, cwd=SOURCES)
        assert not done.stderr
        return json.loads(done.stdout)

    return play


def growth(readings):
    """Megabytes from the first half, once it has warmed up, to the last quarter, in like levels."""
    if readings[0][1] is None:
        pytest.skip("measuring memory needs glibc 2.33")
    level, used = np.transpose(readings)
    share = np.arange(len(used)) / len(used)
    early, late = (share >= 0.1) & (share < 0.5), share >= 0.75
    return max(
        np.median(used[late & (level == each)]) - np.median(used[early & (level == each)])
        for each in set(level[early]) & set(level[late])
    )


@pytest.mark.slow
@pytest.mark.soak
@pytest.mark.parametrize("name", NAMES)
def test_it_survives_an_hour_of_random_input(played, soak, name):
    found = (played(HOUR, name) if soak else played(SAMPLE, *NAMES))[name]
    tally = found["tally"]
    assert tally["seconds at random"] and tally["bodies"]
    assert not found["late kernels"]
    if soak:
        grown = growth(found["readings"])
        print(f"\n{name}: {grown:+.2f} MB, {tally}")
        assert tally["won"] and tally["lost"] and grown < ALLOWED


@pytest.mark.slow
@pytest.mark.soak
def test_a_leak_of_three_megabytes_an_hour_would_show(played, soak):
    """The sample loses as much in less time."""
    seconds, names = (HOUR, ["fuse"]) if soak else (SAMPLE, NAMES)
    runs = played(seconds, *names), played(seconds, "fuse", leak=3)
    sound, leaking = (growth(run["fuse"]["readings"]) for run in runs)
    assert leaking > ALLOWED + max(0, sound)
