"""From adverbs to a weight for each example: a linear fit plus radial basis functions."""

import math
from typing import Any

import numpy as np

from yellowman.animation.table import HEADING, SPEED
from yellowman.arrays import Floats
from yellowman.jit import inline
from yellowman.lanes import LANES, as_lanes, spread, total

EXTRA_FEATURES = 2
"""Heading wraps round and means nothing at rest, so sideways and backward speed stand for it."""

_ROUNDING = 0.08
_MOST_NEGATIVE = 0.3
_NEGLIGIBLE = 0.012


@inline
def radial_basis(squared_distance: Any) -> Any:
    """A cone with a rounded tip. It has no radius to tune, and does not overshoot in gaps."""
    return np.sqrt(squared_distance + _ROUNDING * _ROUNDING)


@inline
def _place(adverbs: Floats, scales: Floats, features: Floats) -> None:
    count = len(adverbs)
    for adverb in range(count):
        features[adverb] = adverbs[adverb] * scales[adverb]
    angle = math.radians(adverbs[HEADING])
    features[count] = adverbs[SPEED] * math.sin(angle) * scales[count]
    features[count + 1] = adverbs[SPEED] * (1 - math.cos(angle)) * scales[count + 1]


def embed(examples: Floats, scales: Floats) -> Floats:
    """(examples, features) from (examples, adverbs)."""
    features = np.empty((len(examples), len(scales)))
    for adverbs, row in zip(examples, features, strict=True):
        _place(adverbs, scales, row)
    return features


@inline
def find_weights(
    adverbs: Floats,
    scales: Floats,
    centres: Floats,
    solution: Floats,
    count: int,
    bases: Floats,
    weights: Floats,
) -> None:
    """Fill the first `count` of `weights`, which sum to 1, sixteen examples at a time.

    `centres` is (features, examples) and `solution` (examples + features + 1, examples), both
    padded with zeros. `bases` is scratch, as long as `solution`.
    """
    width, parts = len(scales), (count + LANES - 1) // LANES
    features = bases[centres.shape[1] :]
    _place(adverbs, scales, features)
    features[width] = 1.0
    radial, middles, solved = as_lanes(bases), as_lanes(centres), as_lanes(solution)
    for part in range(parts):
        squared = spread(0.0)
        for feature in range(width):
            gap = features[feature] - middles[feature, part]
            squared += gap * gap
        radial[part] = radial_basis(squared)

    out, positive, negative = as_lanes(weights), spread(0.0), spread(0.0)
    for part in range(parts):
        weight = spread(0.0)
        for feature in range(width + 1):
            weight += features[feature] * solved[centres.shape[1] + feature, part]
        for example in range(count):
            weight += bases[example] * solved[example, part]
        # Shrinking every weight a little drops the many tiny ones, and with no step as they go.
        weight -= np.minimum(np.maximum(weight, -_NEGLIGIBLE), _NEGLIGIBLE)
        positive += np.maximum(weight, 0.0)
        negative += np.maximum(-weight, 0.0)
        out[part] = weight
    # Negative weight is extrapolation: allow a little, then hold.
    below = total(negative)
    allowed = min(below, _MOST_NEGATIVE)
    up, down = (1 + allowed) / total(positive), allowed / max(below, 1e-9)
    for part in range(parts):
        out[part] *= np.where(out[part] > 0, up, down)
