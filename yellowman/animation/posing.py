"""The one kernel that takes a whole crowd from adverbs to skinning matrices.

Characters choose and sample their verbs one at a time, which branches. They wait in a batch, and
sixteen at once have their feet placed and their joints turned into matrices, which does not.
"""

import math
from typing import NamedTuple

import numpy as np

from yellowman.algebra import (
    add,
    dot,
    normalise,
    put_quaternion,
    put_vector,
    quaternion_at,
    rotate,
    scale,
    vector_at,
)
from yellowman.animation.feet import (
    CLIMBED,
    CUES,
    DT,
    HEIGHTS,
    IN_GAIT,
    NEXT_PROBES,
    SETTLED,
    TRAVEL,
    stand,
)
from yellowman.animation.graph import play, wants_change
from yellowman.animation.kinematics import place_joint
from yellowman.animation.packing import PROBES, STANCE_WIDTH, Record, State, Tables
from yellowman.animation.root import follow_adverbs, measure_travel, move_root
from yellowman.animation.sampling import (
    Blend,
    blend_verb,
    get_quaternion,
    get_vector,
    set_quaternion,
)
from yellowman.animation.table import CARRIER, JOINTS, VELOCITY
from yellowman.arrays import Floats, Ints
from yellowman.jit import inline, kernel
from yellowman.lanes import LANES, LaneArray, aligned_row, as_lanes, gather, prefetch, scatter

# More cues: the sine and cosine of half the facing, and the root's place in the world.
_FACING, _ROOT, _ALL_CUES = CUES, CUES + 2, CUES + 5
_GOLDEN = (math.sqrt(5) - 1) / 2
_zeros = kernel(aligned_row)


class Step(NamedTuple):
    dt: float
    response: float
    root_motion: bool
    has_ground: bool
    clock: float
    """Seconds since the first update."""


class _Batch(NamedTuple):
    """Up to sixteen characters. The last five arrays have a lane for each."""

    who: Ints
    in_order: Ints
    poses: Floats
    """(17, channels): a row for each, and one to spare."""
    cues: Floats
    pose: Floats
    stance: Floats
    world: Floats
    """(2, joints + 1, 4 × 16): rotations and positions. The last row is the root's parent."""
    matrices: Floats


@kernel
def pose_crowd(
    tables: Tables,
    state: State,
    first: int,
    stop: int,
    dt: float,
    response: float,
    root_motion: bool,
    has_ground: bool,
    clock: float,
) -> None:
    """Move on the characters from `first` to `stop`. No other character's state is touched."""
    width, joints = tables.controls.shape[1], len(tables.parents)
    batch = _Batch(
        np.empty(LANES, np.int64),
        np.arange(LANES),
        _zeros((LANES + 1) * width).reshape(-1, width),
        _zeros(_ALL_CUES * LANES),
        _zeros(width * LANES),
        _zeros(STANCE_WIDTH * LANES),
        _zeros(2 * (joints + 1) * 4 * LANES).reshape(2, -1, 4 * LANES),
        _zeros(state.matrices.shape[1] * LANES),
    )
    step = Step(dt, response, root_motion, has_ground, clock)
    _pose_each(tables, state, first, stop, step, _new_blend(tables), batch)


@kernel
def example_weights(tables: Tables, verb: int, adverbs: Floats) -> Floats:
    blend = _new_blend(tables)
    blend_verb(tables, verb, adverbs, blend)
    return blend.weights[: tables.verbs[verb]["examples"]].copy()


@kernel
def find_probes(state: State, size: float) -> Floats:
    """(count, PROBES, 3): where in the world the ground's height is wanted."""
    probes = np.empty((len(state.players), PROBES, 3))
    for who in range(len(probes)):
        player, now = state.players[who], vector_at(state.position, who)
        then = (player["x"], player["y"], player["z"])
        away = max(abs(now[0] - then[0]), abs(now[1] - then[1]), abs(now[2] - then[2]))
        facing = (0.0, 0.0, player["sine"], player["cosine"])
        for probe in range(PROBES):
            x, y, _ = get_vector(state.stances[who], NEXT_PROBES + 2 * min(probe, PROBES - 2))
            place = add(then, rotate(facing, (x, y, 0.0)))
            if probe == PROBES - 1:
                ahead = player["velocity"][0], player["velocity"][1], 0.0
                place = add(now, rotate(facing, scale(ahead, player["last_dt"])))
            # Those who are new, or were put somewhere else, have not said where their feet are.
            put_vector(probes[who], probe, place if player["started"] and away < size else now)
    return probes


@kernel
def all_within(position: Floats, facing: Floats, limit: float) -> bool:
    """Whether each character's numbers sum to under `limit` in size. NumPy takes far longer."""
    fits = True
    for who in range(len(facing)):
        x, y, z = vector_at(position, who)
        fits &= abs(x) + abs(y) + abs(z) + abs(facing[who]) < limit
    return fits


@kernel
def _new_blend(tables: Tables) -> Blend:
    examples = tables.solutions.shape[2]
    return Blend(
        np.zeros(tables.limits.shape[2]),
        _zeros(tables.solutions.shape[1]),
        _zeros(examples),
        np.zeros(examples + 2, np.uint32),
        np.zeros(tables.timing.shape[1]),
        _zeros(tables.controls.shape[1]),
        np.zeros(2),
    )


@inline
def _pose_each(
    tables: Tables, state: State, first: int, stop: int, step: Step, blend: Blend, batch: _Batch
) -> None:
    """The loop is here, where no references are counted, and not in the kernel itself."""
    waiting = 0
    for who in range(first, stop):
        player = state.players[who]
        player["owed"] += step.dt
        player["events"] = 0
        due = _is_due(player, who, step.clock)
        if due:
            # In a large crowd these have left the cache since the last update.
            prefetch(state.history[who, player["last"] ^ 1])
            prefetch(state.stances[who])
            prefetch(state.matrices[who])
            pose, spare, seconds = batch.poses[waiting], batch.poses[LANES], player["owed"]
            follow_adverbs(tables, state, who, step.response, step.root_motion, seconds)
            adverbs = state.adverbs[who, 0]
            play(tables, player, adverbs, state.history[who], seconds, blend, spare, pose)
            for axis in range(3):
                player["velocity"][axis] = pose[VELOCITY + axis]
        grounded = step.has_ground and not tables.verbs[player["verb"]]["airborne"]
        if step.root_motion:
            move_root(state, who, step.dt)
            if grounded:
                state.position[who, 2] = state.ground[who, PROBES - 1]
        if due:
            _cue(tables, state, who, step.root_motion, grounded, batch.cues[waiting::LANES])
            player["started"], player["owed"] = True, 0.0
            batch.who[waiting] = who
            waiting += 1
        else:
            _carry(tables, player, state.position[who], state.matrices[who])
        for axis in range(3):
            player["carried"][axis] = state.position[who, axis]
        if waiting == LANES or (waiting and who == stop - 1):
            _finish(tables, state, waiting, batch)
            waiting = 0


@inline
def _is_due(player: Record, who: int, clock: float) -> bool:
    """Each has its turn at its own point of an interval, so that every update has a like share."""
    may_wait = player["interval"] > player["owed"]  # Not if it is NaN.
    if not may_wait or not player["started"] or wants_change(player):
        return True
    turns = clock / player["interval"] + who * _GOLDEN
    return (turns - math.floor(turns)) * player["interval"] < player["owed"]


@inline
def _carry(tables: Tables, player: Record, position: Floats, matrices: Floats) -> None:
    """Between its poses, a character still moves with its root."""
    for axis in range(3):
        shift = np.float32(position[axis] - player["carried"][axis])
        if shift:
            for joint in range(len(tables.parents)):
                matrices[12 * joint + 4 * axis + 3] += shift


@inline
def _cue(
    tables: Tables, state: State, who: int, root_motion: bool, grounded: bool, cues: Floats
) -> None:
    """Tell the feet what has happened since the last pose. `cues` is this character's lane."""
    player, (x, y, z) = state.players[who], vector_at(state.position, who)
    travel = measure_travel(tables, state, who, root_motion)
    cues[SETTLED], cues[TRAVEL], cues[TRAVEL + 1], cues[TRAVEL + 2], cues[TRAVEL + 3] = travel
    cues[DT], cues[IN_GAIT] = player["owed"], tables.verbs[player["verb"]]["gait"]
    cues[CLIMBED] = z - player["z"] if grounded and travel[0] else 0.0
    player["z"] = z
    for probe in range(PROBES - 1):
        cues[HEIGHTS + probe] = state.ground[who, probe] - z if grounded else 0.0
    cues[_FACING], cues[_FACING + 1] = player["sine"], player["cosine"]
    cues[_ROOT], cues[_ROOT + 1], cues[_ROOT + 2] = x, y, z


@inline
def _finish(tables: Tables, state: State, count: int, batch: _Batch) -> None:
    """Lanes past `count` work on leftovers, and their results are dropped."""
    cues, pose, stance = as_lanes(batch.cues), as_lanes(batch.pose), as_lanes(batch.stance)
    who, matrices = batch.who[:count], as_lanes(batch.matrices)
    gather(batch.poses, batch.in_order[:count], pose)
    if len(tables.legs):
        gather(state.stances, who, stance)
        stand(tables, cues, stance, pose)
        scatter(stance, who, state.stances)
    _skin(tables, cues, pose, as_lanes(batch.world), matrices)
    scatter(matrices, who, state.matrices)


@inline
def _skin(
    tables: Tables, cues: LaneArray, pose: LaneArray, world: LaneArray, matrices: LaneArray
) -> None:
    """Fill `matrices` (12 joints,), from the rest pose's model space to the world."""
    rotations, positions, joints = world[0], world[1], len(tables.parents)
    put_quaternion(rotations, joints, (0.0, 0.0, cues[_FACING], cues[_FACING + 1]))
    for joint in range(joints):
        moved = scale(get_vector(pose, CARRIER), joint == tables.carrier)
        local = normalise(get_quaternion(pose, JOINTS + 4 * joint))
        offset = add(vector_at(tables.offsets, joint), moved)
        place_joint(joint, tables.parents[joint], local, offset, rotations, positions)
    for joint in range(joints):
        x, y, z, w = quaternion_at(rotations, joint)
        rows = (
            (1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)),
            (2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)),
            (2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)),
        )
        rest = vector_at(tables.rest, joint)
        for axis in range(3):
            # The root's place comes last, so that far from the origin it is rounded only once.
            shift = positions[joint, axis] - dot(rows[axis], rest)
            a, b, c = rows[axis]
            set_quaternion(matrices, 12 * joint + 4 * axis, (a, b, c, shift + cues[_ROOT + axis]))
