"""Curves shared by the animator and by the pipeline that fits tables for it."""

from typing import Any

import numpy as np

from yellowman.algebra import ease
from yellowman.jit import inline


@inline
def spline_basis(t: Any) -> tuple[Any, Any, Any, Any]:
    """The weights of four control points of a uniform cubic B-spline, `t` through their span."""
    rest = 1 - t
    return (
        rest * rest * rest / 6,
        (4 - t * t * (6 - 3 * t)) / 6,
        (4 - rest * rest * (6 - 3 * rest)) / 6,
        t * t * t / 6,
    )


@inline
def arc(right: Any, forward: Any, turn: Any, seconds: Any) -> tuple[Any, Any, Any, Any]:
    """Where a steady velocity and turn (radians a second) lead, from the origin facing +Y.

    Returns x, y, and the sine and cosine of half the angle turned.
    """
    half = 0.5 * turn * seconds + 1e-12
    sine, cosine = np.sin(half), np.cos(half)
    chord = seconds * sine / half
    x, y = right * cosine - forward * sine, right * sine + forward * cosine
    return chord * x, chord * y, sine, cosine


@inline
def footprint_lead(phase: Any, leg_time: Any, stance: Any) -> Any:
    """How far ahead in time, in cycles, the root will be (or was) over a foot's print.

    `phase` is the share of the cycle since that foot struck, and `leg_time` runs from 0 to 1 in
    its stance and from 1 to 2 in its swing. A foot is stored relative to the root at that other
    time. So in stance it stands still, whatever the speed, turn and blend.
    """
    return 0.5 * stance + ease(leg_time, 1.0, 2.0) - phase


@inline
def spring(value: Any, rate: Any, goal: Any, omega: float, dt: Any) -> tuple[Any, Any]:
    """A step of a critically damped spring, stable for any `dt`. Returns the value and rate."""
    x = omega * dt
    decay = 1 / (1 + x * (1 + x * (0.5 + x / 6)))
    gap = value - goal
    push = (rate + omega * gap) * dt
    return goal + (gap + push) * decay, (rate - omega * push) * decay
