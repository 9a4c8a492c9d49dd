import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from pipeline.motion import rotations as rot
from yellowman.animation.kinematics import reach

seeds = st.integers(0, 2**32 - 1)


@given(seeds)
def test_quaternions_agree_with_scipy(seed):
    a, b = Rotation.random(2, seed)
    vector = np.random.default_rng(seed).normal(size=3)
    assert np.allclose(
        rot.rotate(rot.multiply(a.as_quat(), b.as_quat()), vector), (a * b).apply(vector)
    )
    assert np.allclose(rot.to_vector(a.as_quat()), a.as_rotvec())


@given(seeds, st.floats(0.35, 1.3), st.floats(-0.1, 2.5))
def test_a_limb_reaches_its_target_bending_only_the_right_way(seed, distance, bend):
    anyhow, direction = Rotation.random(2, seed)
    upper, hinge = anyhow.apply([(0, 0, -0.5), (-1, 0, 0)])
    lower = Rotation.from_rotvec(hinge * bend).apply(0.8 * upper)
    target = direction.apply((0, 0, distance))
    first, second = reach(*map(tuple, (upper, lower, hinge, target)))
    thigh, shin = rot.rotate(first, upper), rot.rotate(second, lower)
    assert np.allclose(thigh + shin, target * min(1, 0.9 / distance), atol=1e-5)
    assert np.cross(thigh, shin) @ rot.rotate(first, hinge) > -1e-6
