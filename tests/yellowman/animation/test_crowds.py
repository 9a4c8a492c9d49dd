import numpy as np
import pytest

from tests.yellowman.animation.playing import DT, events, moving


def test_each_of_a_crowd_moves_as_it_would_alone(repertoire):
    speeds = np.linspace(0, 4, 37)
    crowd = moving(repertoire, speeds, count=37, turn=20)
    crowd.play("throw", speeds > 3)
    events(crowd, 1.5)
    for who in (6, 16, 36):
        alone = moving(repertoire, speeds[who], turn=20)
        alone.play("throw" if who == 36 else "move")
        events(alone, 1.5)
        assert np.array_equal(alone.matrices[0], crowd.matrices[who])


def test_scatter_gives_each_its_own_phase(repertoire):
    crowd = moving(repertoire, 1.4, count=50)
    crowd.scatter()
    crowd.update(0)
    assert len(set(crowd.joint_position("LeftFoot")[:, 1].round(3))) > 40


def test_threads_change_nothing(repertoire):
    crowds = [moving(repertoire, np.linspace(0, 4, 1603), count=1603) for _ in range(2)]
    for crowd, threads in zip(crowds, (1, 3), strict=True):
        crowd.threads = threads
        crowd.scatter()
        events(crowd, 0.3)
    assert crowds[0].position[1:, 1].all()
    assert np.array_equal(crowds[0].matrices, crowds[1].matrices)


@pytest.mark.parametrize("interval", [1 / 30, 1 / 8])
def test_one_that_is_seldom_posed_keeps_its_pace_and_its_steps(repertoire, interval):
    crowd = moving(repertoire, 2.0, count=2, turn=30)
    crowd.pose_interval = 0, interval
    steps, poses, last = np.zeros(2), 0, None
    for _ in range(300):
        crowd.update(DT)
        steps += crowd.happened("left_step")
        assert np.ptp(crowd.position, axis=0).max() < 1e-4
        assert np.ptp(crowd.joint_position("Hips"), axis=0).max() < 0.1
        turns = crowd.matrices[1, :, :, :3].copy()
        if not np.array_equal(turns, last):
            poses += 1
            assert np.ptp(crowd.joint_position("LeftHand"), axis=0).max() < 0.02
        last = turns
    assert poses == pytest.approx(5 / interval, rel=0.1)
    assert steps[0] > 4
    assert steps[0] - steps[1] in (0, 1)


def test_those_seldom_posed_take_turns(repertoire):
    crowd = moving(repertoire, 2.0, count=400)
    crowd.pose_interval = 4 * DT
    crowd.update(DT)
    for _ in range(12):
        before = crowd.matrices[..., :3].copy()
        crowd.update(DT)
        assert 90 < (before != crowd.matrices[..., :3]).any(axis=(1, 2, 3)).sum() < 110


def test_a_new_verb_does_not_wait_for_its_turn(repertoire):
    crowd = moving(repertoire, 2.0, count=20)
    crowd.pose_interval = 5
    events(crowd, 0.1)
    crowd.play("die")
    crowd.update(DT)
    assert crowd.playing("die").all()
