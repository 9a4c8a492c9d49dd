"""A repertoire and a crowd's state, laid out for the kernel."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yellowman.animation.table import (
    GAIT,
    HOLD,
    MOTION_ADVERBS,
    ONCE,
    RETURN,
    STEP_EVENTS,
    Repertoire,
    pose_width,
)
from yellowman.animation.weights import EXTRA_FEATURES, embed
from yellowman.arrays import Floats, Ints
from yellowman.lanes import aligned_zeros, padded

Records = NDArray[np.void]
Record = Any

NOTHING, STAY = -1, -2
FINISHED_EVENT = 2
MOST_EVENTS = 63
PROBES = 7
"""Where the ground is asked for: each foot's heel, toe and way ahead, then the root."""

_VERB = np.dtype(
    [
        *((name, "i4") for name in ("examples", "segments", "points", "first_row", "then")),
        *((name, "?") for name in ("gait", "loops", "airborne")),
        ("fade", "f8"),
    ],
    align=True,
)
_LEG = np.dtype(
    [
        *((name, "i4") for name in ("hip", "knee", "ankle", "toes")),
        *((name, "f4", 3) for name in ("socket", "thigh", "shin", "hinge", "ball", "forward")),
        *((name, "f4") for name in ("ball_height", "length")),
    ],
    align=True,
)
_PLAYER = np.dtype(
    [
        # Written by the caller: what to play next, and on the upper body.
        *((name, "i4") for name in ("asked", "asked_layer")),
        *((name, "i4") for name in ("verb", "layer", "last_loop", "last")),
        *((name, "?") for name in ("started", "restart", "restart_layer")),
        ("planted", "i1", 2),
        *((name, "f8") for name in ("time", "layer_time", "faded", "fade", "last_dt")),
        # When it was last posed: how long ago, its place, and its facing with the half angle's.
        *((name, "f8") for name in ("owed", "x", "y", "z", "facing", "sine", "cosine")),
        ("interval", "f8"),
        ("carried", "f8", 3),  # Where its matrices have it.
        ("velocity", "f4", 3),
        ("leg_time", "f8", 2),
        ("events", "u8"),
    ],
    align=True,
)
STANCE_WIDTH = 48


class Tables(NamedTuple):
    """Read-only. Every verb's arrays are padded to one size and use one list of adverbs."""

    verbs: Records
    limits: Floats
    """(verbs, 2, adverbs)"""
    scales: Floats
    """(verbs, features)"""
    centres: Floats
    """(verbs, features, examples)"""
    solutions: Floats
    """(verbs, examples + features + 1, examples)"""
    timing: Floats
    """(verbs, 3 + segments, examples): two stance shares, speed, then log durations."""
    key_events: Ints
    """(verbs, segments): the event bit set at the end of each, or NOTHING."""
    controls: Floats
    """(rows, channels)"""
    parents: Ints
    """(joints,), in which the root's parent is one past the last joint."""
    offsets: Floats
    rest: Floats
    upper_body: Ints
    """The joints that a layer replaces, the waist first."""
    legs: Records
    carrier: int
    size: float


class State(NamedTuple):
    """A row for each character."""

    players: Records
    stances: Floats
    """(count, STANCE_WIDTH): what `feet` remembers."""
    position: Floats
    facing: Floats
    asked: Floats
    """(count, adverbs)"""
    adverbs: Floats
    """(count, 2, adverbs): the smoothed values and their rates."""
    history: Floats
    """(count, 4, channels): the last two poses, then a transition's offset and its rate."""
    ground: Floats
    """(count, PROBES)"""
    matrices: Floats
    """(count, 12 joints), padded."""


def adverb_names(repertoire: Repertoire) -> tuple[str, ...]:
    named = (name for verb in repertoire.verbs for name in verb.adverbs)
    return tuple(dict.fromkeys((*MOTION_ADVERBS, *named)))


def event_names(repertoire: Repertoire) -> tuple[str, ...]:
    named = (name for verb in repertoire.verbs for name in verb.keytimes if name)
    return tuple(dict.fromkeys((*STEP_EVENTS, "finished", *named)))


def pack(repertoire: Repertoire) -> Tables:
    skeleton, body, verbs = repertoire.skeleton, repertoire.body, repertoire.verbs
    adverbs, events = adverb_names(repertoire), event_names(repertoire)
    follows = {RETURN: NOTHING, HOLD: STAY} | {verb.name: n for n, verb in enumerate(verbs)}
    features = len(adverbs) + EXTRA_FEATURES
    most, segments = np.max([verb.durations.shape for verb in verbs], axis=0)
    records = np.zeros(len(verbs), _VERB)
    limits = np.zeros((len(verbs), 2, len(adverbs)))
    scales = np.zeros((len(verbs), features))
    centres = aligned_zeros(len(verbs), features, most)
    solutions = aligned_zeros(len(verbs), padded(most) + features + 1, most)
    timing = aligned_zeros(len(verbs), 3 + segments, most)
    key_events = np.full((len(verbs), segments), NOTHING, np.int32)
    rows = [verb.controls.reshape(-1, pose_width(len(skeleton))) for verb in verbs]
    for n, verb in enumerate(verbs):
        count, own_segments, points, _ = verb.controls.shape
        first_row = sum(map(len, rows[:n]))
        flags = verb.kind == GAIT, verb.kind != ONCE, verb.airborne
        records[n] = (count, own_segments, points, first_row, follows[verb.then], *flags, verb.fade)
        columns = np.array([adverbs.index(name) for name in verb.adverbs])
        own_features = np.append(columns, len(adverbs) + np.arange(EXTRA_FEATURES))
        limits[n][:, columns] = verb.limits
        scales[n, own_features] = verb.scales
        centres[n][own_features, :count] = embed(verb.examples, verb.scales).T
        bases = np.append(np.arange(count), padded(most) + np.append(own_features, features))
        solutions[n][bases, :count] = verb.solution
        own_timing = np.column_stack([verb.stances, verb.examples[:, 0], np.log(verb.durations)])
        timing[n, : 3 + own_segments, :count] = own_timing.T
        key_events[n, :own_segments] = [events.index(k) if k else NOTHING for k in verb.keytimes]

    rest = skeleton.rest_positions
    legs = np.zeros(len(body.legs), _LEG)
    for side, (hip, knee, ankle, toes) in enumerate(body.legs):
        socket, thigh, shin = np.diff(rest[[body.carrier, hip, knee, ankle]], axis=0)
        length = np.linalg.norm(thigh) + np.linalg.norm(shin)
        foot = body.hinges[side], body.balls[side], body.forwards[side], body.ball_heights[side]
        legs[side] = (hip, knee, ankle, toes, socket, thigh, shin, *foot, length)
    parents = np.where(skeleton.parents < 0, len(skeleton), skeleton.parents).astype(np.int32)
    upper_body = np.array(skeleton.subtree(body.waist) if body.waist >= 0 else [], np.int32)
    controls = aligned_zeros(sum(map(len, rows)), pose_width(len(skeleton)))
    np.concatenate(rows, out=controls[:, : pose_width(len(skeleton))])
    return Tables(
        *(records, limits, scales, centres, solutions, timing, key_events, controls, parents),
        *(
            np.array(skeleton.offsets, np.float32, order="C"),
            np.array(rest, np.float32, order="C"),
            upper_body,
        ),
        *(legs, int(body.carrier), float(body.size)),
    )


def new_state(tables: Tables, count: int) -> State:
    players = np.zeros(count, _PLAYER)
    players["asked_layer"] = players["layer"] = NOTHING
    adverbs, joints = tables.limits.shape[2], len(tables.parents)
    return State(
        players,
        aligned_zeros(count, STANCE_WIDTH),
        np.zeros((count, 3)),
        np.zeros(count),
        np.zeros((count, adverbs)),
        np.zeros((count, 2, adverbs)),
        aligned_zeros(count, 4, pose_width(joints)),
        np.zeros((count, PROBES)),
        aligned_zeros(count, 12 * joints),
    )
