import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from yellowman.world.pairs import near_pairs, spread


def test_spread_lists_what_each_owner_has():
    place, index = spread(np.array([0, 2, 2, 5]), np.array([2, 1, 0, 2]))
    assert place.tolist() == [0, 0, 0, 2, 2, 3, 3, 3]
    assert index.tolist() == [2, 3, 4, 0, 1, 2, 3, 4]


@given(st.integers(0, 99), st.integers(0, 400), st.tuples(*[st.sampled_from([1, 8, 300])] * 3))
def test_each_near_pair_is_found_once(seed, count, extent):
    random = np.random.default_rng(seed)
    low = random.integers(0, extent, (count + 200, 3)) * 0.5
    boxes = np.c_[low, low + random.choice([0, 0.5, 1, 90], low.shape, p=[0.1, 0.5, 0.38, 0.02])]
    a, b = boxes[:count], boxes[count:]
    near = ((a[:, None, :3] <= b[:, 3:] + 0.5) & (b[:, :3] <= a[:, None, 3:] + 0.5)).all(axis=2)
    times = np.zeros(near.shape, int)
    for pairs in near_pairs(a, b, 0.5):
        np.add.at(times, pairs, 1)
    assert (times == near).all()
