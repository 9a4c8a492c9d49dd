import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from panda3d.core import NodePath

from yellowman.animation.attitudes import angles_of, attitude, placed

ANGLE = st.floats(-3.1, 3.1)


@given(ANGLE, ANGLE, ANGLE)
def test_an_attitude_is_how_panda3d_turns_a_node_and_its_angles_give_it_back(yaw, pitch, roll):
    node, axes = NodePath("turned"), attitude(yaw, pitch, roll)
    node.set_hpr(*np.degrees([yaw, pitch, roll]))
    assert axes == pytest.approx(np.array(node.get_mat())[:3, :3], abs=1e-5)
    assert attitude(*angles_of(axes)) == pytest.approx(axes, abs=1e-6)


def test_placing_turns_scales_and_moves_every_joint():
    posed = np.tile(np.eye(3, 4, dtype=np.float32), (1, 2, 1, 1))
    posed[0, 1, :, 3] = 0, 1, 0  # The second joint is a metre ahead.
    matrices = placed(posed, np.array([(5.0, 0, 0)]), 2 * attitude([0.0], np.pi / 2))
    assert matrices[0] @ (0, 0, 1, 1) == pytest.approx(np.array([(5, -2, 0), (5, -2, 2)]), abs=1e-6)
