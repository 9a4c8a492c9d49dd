import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from yellowman.animation.animator import Animator
from yellowman.animation.builds import Builds
from yellowman.view.asset import load_asset


@pytest.fixture(scope="module")
def clerk(characters):
    asset = load_asset(characters / "clerk.bam")
    return asset.repertoire(), asset.hit_shape()


def posed(repertoire, verb, places):
    animator = Animator(repertoire, len(places))
    animator.position = places
    animator.play(verb)
    animator.update(0.1)
    return animator


def test_the_nearest_in_front_and_within_the_limit_is_struck(clerk):
    repertoire, shape = clerk
    matrices = posed(repertoire, "idle", [(0, 9, 0), (0, -3, 0), (0, 4, 0)]).matrices
    strike = shape.strike(matrices, (0, 0, 1.7), (0, 7, 0))
    assert (strike.who, strike.joint) == (2, "Head") and 3.8 < strike.distance < 4
    assert strike.position == pytest.approx((0, strike.distance, 1.7)) and strike.normal[1] < -0.5
    assert shape.strike(matrices, (0, 0, 1.7), (0, 1, 0), limit=3.7) is None
    assert shape.strike(matrices[:0], (0, 0, 1.7), (0, 1, 0)) is None


def test_the_shape_follows_the_pose(clerk):
    repertoire, shape = clerk
    raised, idle = (posed(repertoire, verb, [(0, 0, 0)]) for verb in ("surrender", "idle"))
    start = raised.joint_position("LeftHand")[0] + np.array([0, 5, 0.06])
    assert shape.strike(raised.matrices, start, (0, -1, 0)).joint == "LeftHand"
    assert shape.strike(idle.matrices, start, (0, -1, 0)) is None


@given(st.tuples(*[st.floats(-1, 1)] * 3).filter(lambda way: np.linalg.norm(way) > 0.01))
def test_no_ray_at_his_middle_slips_through(clerk, way):
    repertoire, shape = clerk
    animator = posed(repertoire, "idle", [(0, 0, 0)])
    start = animator.joint_position("Chest")[0] - 5 * np.divide(way, np.linalg.norm(way))
    assert shape.strike(animator.matrices, start, way).distance < 5


@pytest.mark.parametrize("way", [(0, 0, 0), (0, np.nan, 1)])
def test_a_ray_with_no_direction_is_refused(clerk, way):
    with pytest.raises(ValueError, match="ray"):
        clerk[1].strike(np.zeros((0, 21, 3, 4)), (0, 0, 0), way)


def test_a_stout_man_is_a_wider_target_and_feet_do_not_slide_at_any_size(clerk):
    repertoire, shape = clerk
    animator = Animator(repertoire, 3)
    builds, toes = Builds(animator, size=(0.8, 1.2, 1.2), girth=(1, 1, 1.4)), []
    animator.play("move")
    toe = repertoire.skeleton.names.index("LeftToes")
    for step in range(300):
        builds.move(np.tile((0, step / 60, 0), (3, 1)), 0, np.ones(3))
        animator.update(1 / 60)
        toes.append(builds.matrices()[:, toe] @ (*repertoire.skeleton.rest_positions[toe], 1))
    speeds = 60 * np.abs(np.diff(np.array(toes)[100:, :, 1], axis=0))
    assert (np.percentile(speeds, 35, axis=0) < 0.02).all()
    thin, stout = (shape.strike(builds.matrices([who]), (0, 9, 1.4), (0, -1, 0)) for who in (1, 2))
    assert stout.distance < thin.distance - 0.04
