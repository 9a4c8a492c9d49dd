"""From adverbs to a weight for each example: a linear fit plus radial basis functions."""

import math
from typing import Any

import numpy as np

from yellowman.animation.table import HEADING, SPEED
from yellowman.arrays import Floats
from yellowman.jit import inline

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
    bases: Floats,
    weights: Floats,
) -> None:
    """Fill `weights` (examples,), which sum to 1. `bases` is scratch, as long as `solution`."""
    count, width = len(weights), len(scales)
    features = bases[count : count + width]
    _place(adverbs, scales, features)
    bases[count + width] = 1.0
    for example in range(count):
        squared = 0.0
        for feature in range(width):
            squared += (features[feature] - centres[example, feature]) ** 2
        bases[example] = radial_basis(squared)
        weights[example] = 0.0
    for basis in range(count + width + 1):
        value, row = np.float32(bases[basis]), solution[basis]
        for example in range(count):
            weights[example] += value * row[example]

    # Shrinking every weight a little drops the many tiny ones, and with no step as they go.
    positive = negative = 0.0
    for example in range(count):
        weight = weights[example]
        weight = math.copysign(max(abs(weight) - _NEGLIGIBLE, 0.0), weight)
        positive += max(weight, 0.0)
        negative += max(-weight, 0.0)
        weights[example] = weight
    # Negative weight is extrapolation: allow a little, then hold.
    allowed = min(negative, _MOST_NEGATIVE)
    up, down = (1 + allowed) / positive, allowed / max(negative, 1e-9)
    for example in range(count):
        weights[example] *= up if weights[example] > 0 else down
