"""Two listeners at one pair of speakers."""

from typing import get_args

import numpy as np
from pytest import approx

from yellowman.games.fuse.events import Kind
from yellowman.games.fuse.sounds import heard_at
from yellowman.sounds import SOUNDS

APART = np.array([(30.0, 0, 0), (0, 0, 0)])
"""The left player's bomb is on the right of the maze."""


def test_each_bomb_is_heard_close_by_on_its_own_players_side():
    left, right = (heard_at(feet, APART) for feet in APART)
    assert left[0] < -0.8 and right[0] > 0.8
    assert np.linalg.norm([left, right], axis=1) == approx(1)


def test_what_is_between_them_or_beside_both_comes_from_the_middle():
    assert heard_at(APART.mean(axis=0), APART) == approx((0, 15, 0))
    together = APART / 60
    assert abs(heard_at(together[0], together)[0]) < 0.25


def test_every_event_has_a_sound():
    names = {*get_args(Kind), "won", "lost"} - {"over"}
    assert {f"fuse-{name}" for name in names} <= set(SOUNDS)
