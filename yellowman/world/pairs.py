"""Finding what is near what, for whole arrays at once."""

from collections.abc import Iterator

import numpy as np

from yellowman.arrays import Floats, Ints

_BLOCK = 128**2
"""So many pairs are quicker to try than to narrow down."""


def spread(first: Ints, owners: Ints) -> tuple[Ints, Ints]:
    """All that some owners have, where owner i has the indices first[i]:first[i + 1].

    Returns, for each item in turn, its owner's place in `owners`, and its index.
    """
    starts = first[owners]
    counts = first[owners + 1] - starts
    place = np.repeat(np.arange(len(owners)), counts)
    return place, np.arange(len(place)) + (starts - np.cumsum(counts) + counts)[place]


def near_pairs(boxes: Floats, others: Floats, margin: float) -> Iterator[tuple[Ints, Ints]]:
    """Which of `boxes` (N, 6) come within `margin` of which `others` (M, 6), a batch at a time.

    Space is halved until few are left in each part, so the time grows with the pairs found.
    """
    lows, highs = (boxes[:, :3], others[:, :3]), (boxes[:, 3:] + margin, others[:, 3:] + margin)
    parts = [(np.arange(len(boxes)), np.arange(len(others)), np.full(3, -np.inf))]
    while parts:
        a, b, corner = parts.pop()
        low_a, high_a, low_b, high_b = lows[0][a], highs[0][a], lows[1][b], highs[1][b]
        if len(a) * len(b) > _BLOCK:
            cut = np.median(np.r_[low_a, low_b], axis=0) + 2 * margin
            before, after = (low_a < cut, low_b < cut), (high_a >= cut, high_b >= cut)
            left = sum(ours.sum(axis=0) * theirs.sum(axis=0) for ours, theirs in (before, after))
            axis = int(np.argmin(left))
            if np.min(left) < 0.9 * len(a) * len(b):
                onward = np.where(np.arange(3) == axis, np.maximum(cut, corner), corner)
                parts.append((a[after[0][:, axis]], b[after[1][:, axis]], onward))
                parts.append((a[before[0][:, axis]], b[before[1][:, axis]], corner))
                continue
        rows = _BLOCK // (len(b) + 1) + 1
        for first in range(0, len(a), rows):
            some = slice(first, first + rows)
            near = np.ones((len(a[some]), len(b)), bool)
            for axis in range(3):
                start = np.maximum(low_a[some, axis, None], low_b[:, axis])
                end = np.minimum(high_a[some, axis, None], high_b[:, axis])
                # Two that straddle a cut belong to the part in which their overlap starts.
                near &= (start <= end) & (start >= corner[axis])
            i, j = np.nonzero(near)
            yield a[some][i], b[j]


def overlap(boxes: Floats, others: Floats) -> Floats:
    """(N, 3): by how much each box (N, 6) overlaps its other, along each axis."""
    return np.minimum(boxes[:, 3:], others[:, 3:]) - np.maximum(boxes[:, :3], others[:, :3])
