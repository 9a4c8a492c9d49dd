"""Plays one verb: its weights, its clock and its pose."""

import math
from typing import NamedTuple

import numpy as np

from yellowman.algebra import Quaternion, Vector, multiply, rotate
from yellowman.animation.curves import arc, footprint_lead, spline_basis
from yellowman.animation.packing import FINISHED_EVENT, NOTHING, Tables
from yellowman.animation.table import (
    BALL,
    CARRIER,
    FOOT,
    HEADING,
    LEG_WIDTH,
    SPEED,
    TURN,
    VELOCITY,
)
from yellowman.animation.weights import find_weights
from yellowman.arrays import Floats
from yellowman.jit import inline

STANDING = 0.08
"""Below this speed, for its size, a gait makes no footsteps."""


class Blend(NamedTuple):
    """Scratch that holds one verb's blend for one character."""

    adverbs: Floats
    """(adverbs,) within the verb's limits."""
    bases: Floats
    weights: Floats
    timing: Floats
    """Two stance shares, the examples' speed, then each segment's seconds."""


@inline
def get_quaternion(pose: Floats, at: int) -> Quaternion:
    return float(pose[at]), float(pose[at + 1]), float(pose[at + 2]), float(pose[at + 3])


@inline
def get_vector(pose: Floats, at: int) -> Vector:
    return float(pose[at]), float(pose[at + 1]), float(pose[at + 2])


@inline
def set_quaternion(pose: Floats, at: int, q: Quaternion) -> None:
    pose[at], pose[at + 1], pose[at + 2], pose[at + 3] = q


@inline
def blend_verb(tables: Tables, verb: int, adverbs: Floats, blend: Blend) -> None:
    record, limits, timing = tables.verbs[verb], tables.limits[verb], blend.timing
    for adverb in range(len(adverbs)):
        value = adverbs[adverb]
        if adverb == HEADING:
            value -= 360 * math.floor(value / 360 + 0.5)
        blend.adverbs[adverb] = min(max(value, limits[0, adverb]), limits[1, adverb])
    weights = blend.weights[: record["examples"]]
    scales, centres = tables.scales[verb], tables.centres[verb]
    find_weights(blend.adverbs, scales, centres, tables.solutions[verb], blend.bases, weights)
    for column in range(3 + record["segments"]):
        total = 0.0
        for example in range(len(weights)):
            total += weights[example] * tables.timing[verb, example, column]
        timing[column] = total
    # Where no blend is fast enough, as sideways at a sprint, the steps quicken instead.
    slack = 0.3 * tables.size
    hurry = max((blend.adverbs[SPEED] + slack) / (1.1 * max(timing[2], 0.0) + slack), 1.0)
    for side in range(2):
        timing[side] = min(max(timing[side], 0.08), 0.9)
    for segment in range(record["segments"]):
        # Durations are blended as logarithms, so none is ever negative and time never reverses.
        timing[3 + segment] = math.exp(timing[3 + segment]) / hurry


@inline
def advance(tables: Tables, verb: int, blend: Blend, time: float, dt: float) -> tuple[float, int]:
    """Generic `time`, which counts segments, after `dt` seconds; and the event bits it passed."""
    record, events = tables.verbs[verb], 0
    while time < record["segments"]:
        segment = int(time)
        seconds = blend.timing[3 + segment]
        if dt < (segment + 1 - time) * seconds:
            time += dt / seconds
            if time < segment + 1:
                break
            time, dt = segment + 1.0, 0.0
        dt -= (segment + 1 - time) * seconds
        time = segment + 1.0
        if tables.key_events[verb, segment] != NOTHING:
            events |= 1 << tables.key_events[verb, segment]
        if time == record["segments"]:
            if record["loops"]:
                time = 0.0
            else:
                events |= 1 << FINISHED_EVENT
    if record["gait"] and blend.adverbs[SPEED] < STANDING * tables.size:
        events = 0
    return time, events


@inline
def sample_channels(
    tables: Tables, verb: int, blend: Blend, time: float, first: int, stop: int, pose: Floats
) -> None:
    """The weighted sum of the examples' splines at a generic time, for a range of channels."""
    record = tables.verbs[verb]
    segment = min(int(time), record["segments"] - 1)
    along = (time - segment) * (record["points"] - 3)
    span = min(int(along), record["points"] - 4)
    basis = spline_basis(along - span)
    out = pose[first:stop]
    for channel in range(len(out)):
        out[channel] = 0.0
    for example in range(record["examples"]):
        weight = blend.weights[example]
        if weight != 0.0:
            row = record["first_row"] + (example * record["segments"] + segment) * record["points"]
            row += span
            a, b = tables.controls[row, first:stop], tables.controls[row + 1, first:stop]
            c, d = tables.controls[row + 2, first:stop], tables.controls[row + 3, first:stop]
            wa, wb = np.float32(weight * basis[0]), np.float32(weight * basis[1])
            wc, wd = np.float32(weight * basis[2]), np.float32(weight * basis[3])
            for channel in range(len(out)):
                out[channel] += (
                    wa * a[channel] + wb * b[channel] + wc * c[channel] + wd * d[channel]
                )


@inline
def root_velocity(adverbs: Floats) -> Vector:
    """Rightwards and forwards in m/s, and the turn in radians a second."""
    angle, speed = math.radians(adverbs[HEADING]), adverbs[SPEED]
    return -speed * math.sin(angle), speed * math.cos(angle), math.radians(adverbs[TURN])


@inline
def sample_verb(
    tables: Tables, verb: int, blend: Blend, time: float, leg_times: Floats, pose: Floats
) -> None:
    """Fill `pose` in the root's space. A gait also moves `leg_times` (2,) on, and never back.

    Each leg of a gait is warped on its own strike and toe-off. That lets a walk, whose stances
    overlap, blend with a run, whose stances do not.
    """
    gait = tables.verbs[verb]["gait"]
    sample_channels(tables, verb, blend, time, CARRIER if gait else 0, len(pose), pose)
    if not gait:
        return
    right, forward, turn = root_velocity(blend.adverbs)
    pose[VELOCITY], pose[VELOCITY + 1], pose[VELOCITY + 2] = right, forward, turn
    first_step, second_step = blend.timing[3], blend.timing[4]
    cycle = first_step + second_step
    elapsed = time * first_step if time < 1 else first_step + (time - 1) * second_step
    for side in range(2):
        phase, stance = (elapsed - side * first_step) / cycle, blend.timing[side]
        phase += phase < 0
        leg_time = phase / stance if phase < stance else 1 + (phase - stance) / (1 - stance)
        if 0 < leg_times[side] - leg_time < 0.5:
            leg_time = leg_times[side]
        leg_times[side] = leg_time
        at = side * LEG_WIDTH
        sample_channels(tables, verb, blend, leg_time, at, at + LEG_WIDTH, pose)
        x, y, sine, cosine = arc(
            right, forward, turn, cycle * footprint_lead(phase, leg_time, stance)
        )
        yaw = (0.0, 0.0, sine, cosine)
        ball = rotate(yaw, get_vector(pose, at + BALL))
        pose[at + BALL], pose[at + BALL + 1] = ball[0] + x, ball[1] + y
        set_quaternion(pose, at + FOOT, multiply(yaw, get_quaternion(pose, at + FOOT)))
