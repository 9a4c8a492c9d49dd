"""What we compute ourselves to spare an import agrees with SciPy and NumPy."""

import io
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from pipeline.formats.numbers import rows_text
from pipeline.motion import rotations as rot
from pipeline.motion.banded import BandedLeastSquares
from pipeline.motion.signals import smooth


@pytest.mark.parametrize("axes", ["".join(order) for order in permutations("XYZ")])
def test_euler_angles(axes):
    turns = Rotation.random(200, rng=0)
    np.testing.assert_allclose(rot.to_euler(turns.as_quat(), axes), turns.as_euler(axes), atol=1e-9)
    tilts = [side * (np.pi / 2 - gap) for side in (1, -1) for gap in (0, 1e-9, 1e-7, 1e-5)]
    locked = rot.from_euler(np.array([(0.4, tilt, -2.0) for tilt in tilts]), axes)
    assert rot.angle_between(rot.from_euler(rot.to_euler(locked, axes), axes), locked).max() < 1e-6


@given(st.integers(1, 40), st.floats(0.001, 0.5))
def test_the_blur(frames, seconds):
    values = np.random.default_rng(frames).normal(size=(frames, 2, 3))
    wanted = gaussian_filter1d(values, seconds / 0.02, 0, mode="nearest")
    np.testing.assert_allclose(smooth(values, seconds, 0.02), wanted, atol=1e-12)


@pytest.mark.parametrize("frames", [1, 2, 3, 30])
def test_banded_least_squares(frames):
    random, problem, rows, targets = np.random.default_rng(0), BandedLeastSquares(frames, 2), [], []
    for terms in ([(0, 0, 1.0)], [(0, 1, 0.5)], [(0, 0, 1.0), (1, 1, -2.0), (2, 0, 3.0)]):
        target = random.normal(size=max(frames - terms[-1][0], 0))
        problem.add(terms, target, 1.0)
        targets += [*target]
        for frame in range(len(target)):
            rows.append(np.zeros(2 * frames))
            for later, unknown, factor in terms:
                rows[-1][2 * (frame + later) + unknown] = factor
    np.testing.assert_allclose(problem.solve().ravel(), np.linalg.lstsq(rows, targets)[0])


@given(arrays(float, (3, 4), elements=st.floats(-1e8, 1e8)))
def test_rows_as_text(rows):
    wanted = io.BytesIO()
    np.savetxt(wanted, rows.round(6) + 0.0, "%.6f")
    assert rows_text(rows) == wanted.getvalue()
