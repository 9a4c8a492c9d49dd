"""The one kernel that takes a whole crowd from adverbs to skinning matrices."""

import math
from typing import NamedTuple

import numpy as np

from yellowman.algebra import (
    Quaternion,
    Vector,
    add,
    normalise,
    put_quaternion,
    put_vector,
    quaternion_at,
    rotate,
    scale,
    subtract,
    vector_at,
)
from yellowman.animation.curves import arc, ease, spring
from yellowman.animation.feet import Travel, bend_legs, fit_to_ground, hold_foot
from yellowman.animation.graph import keeps_pace, play
from yellowman.animation.kinematics import place_joint
from yellowman.animation.packing import PROBES, Record, State, Tables
from yellowman.animation.sampling import Blend, blend_verb, get_quaternion, get_vector
from yellowman.animation.table import CARRIER, HEADING, JOINTS, SPEED, VELOCITY
from yellowman.arrays import Floats
from yellowman.jit import inline, kernel

_TELEPORT = 1.5  # Metres, for its size, beyond what the verb would travel in one update.
_QUICKEST = 5.0  # m/s², for its size, that its own legs can accelerate a body.
_RISE_STIFFNESS = 14.0


class _Scratch(NamedTuple):
    blend: Blend
    pose: Floats
    spare: Floats
    rotations: Floats
    """(joints + 1, 4) in the world; the last row is the root's parent."""
    positions: Floats


@kernel
def pose_crowd(
    tables: Tables, state: State, dt: float, response: float, root_motion: bool, has_ground: bool
) -> None:
    poses = np.zeros((2, tables.controls.shape[1]), np.float32)
    world = np.empty((2, len(tables.parents) + 1, 4))
    scratch = _Scratch(_new_blend(tables), poses[0], poses[1], world[0], world[1])
    _pose_each(tables, state, dt, response, root_motion, has_ground, scratch)


@kernel
def example_weights(tables: Tables, verb: int, adverbs: Floats) -> Floats:
    blend = _new_blend(tables)
    blend_verb(tables, verb, adverbs, blend)
    return blend.weights[: tables.verbs[verb]["examples"]]


@kernel
def _new_blend(tables: Tables) -> Blend:
    return Blend(
        np.zeros(tables.limits.shape[2]),
        np.zeros(tables.solutions.shape[1]),
        np.zeros(tables.solutions.shape[2], np.float32),
        np.zeros(tables.timing.shape[2]),
    )


@inline
def _pose_each(
    tables: Tables,
    state: State,
    dt: float,
    response: float,
    root_motion: bool,
    has_ground: bool,
    scratch: _Scratch,
) -> None:
    """The loop is here, where no references are counted, and not in the kernel itself."""
    for who in range(len(state.players)):
        player, adverbs = state.players[who], state.adverbs[who, 0]
        _follow_adverbs(tables, state, who, response, root_motion, dt)
        play(
            tables,
            player,
            adverbs,
            state.history[who],
            dt,
            scratch.blend,
            scratch.spare,
            scratch.pose,
        )
        travel = _move_root(tables, state, who, root_motion, dt, scratch.pose)
        half = 0.5 * state.facing[who]
        facing = (0.0, 0.0, math.sin(half), math.cos(half))
        grounded = has_ground and not tables.verbs[player["verb"]]["airborne"]
        if grounded and root_motion:
            state.position[who, 2] = state.ground[who, PROBES - 1]
        _stand(tables, state, who, facing, travel, grounded, dt, scratch.pose)
        player["started"] = True
        _skin(tables, facing, vector_at(state.position, who), scratch, state.matrices[who])


@inline
def _stand(
    tables: Tables,
    state: State,
    who: int,
    facing: Quaternion,
    travel: Travel,
    grounded: bool,
    dt: float,
    pose: Floats,
) -> None:
    """Put the feet on the ground, and say where to look for it next time."""
    player, feet, position = state.players[who], state.feet[who], state.position[who]
    root = get_vector(position, 0)
    climbed = position[2] - player["z"] if grounded and player["started"] else 0.0
    player["z"] = position[2]
    ahead = (float(pose[VELOCITY]) * dt, float(pose[VELOCITY + 1]) * dt, 0.0)
    put_vector(state.probes[who], PROBES - 1, add(root, rotate(facing, ahead)))
    if len(tables.legs):
        for side in range(2):
            velocity = hold_foot(tables, side, player, feet, travel, dt, pose)
            feet[side]["ground"] -= climbed
            heights = subtract(get_vector(state.ground[who], 3 * side), (root[2], root[2], root[2]))
            heights = scale(heights, 1.0 if grounded else 0.0)
            probes = fit_to_ground(tables, side, feet[side], heights, velocity, dt, pose)
            for probe in range(3):
                point = add(root, rotate(facing, probes[probe]))
                put_vector(state.probes[who], 3 * side + probe, point)
        _raise_body(player, feet[0], feet[1], climbed, dt, pose)
        bend_legs(tables, player, feet, dt, pose)


@inline
def _follow_adverbs(
    tables: Tables, state: State, who: int, response: float, root_motion: bool, dt: float
) -> None:
    """Each covers 90% of a change in `response` seconds, or as fast as legs can manage."""
    player, values, rates = state.players[who], state.adverbs[who, 0], state.adverbs[who, 1]
    for adverb in range(len(values)):
        goal = state.asked[who, adverb]
        if adverb == SPEED:
            goal = max(goal, 0.0) if keeps_pace(tables, player) else 0.0
        elif adverb == HEADING:
            goal += 360 * math.floor((values[adverb] - goal) / 360 + 0.5)
        if not player["started"] or response <= 0:
            values[adverb], rates[adverb] = goal, 0.0
            continue
        if root_motion and (adverb == SPEED or adverb == HEADING):  # noqa: SIM109
            # Chasing a goal that is never far ahead, a spring keeps to a top rate.
            most = _QUICKEST * tables.size * response / 2
            if adverb == HEADING:
                most = math.degrees(most / max(values[SPEED], 1e-6))
            goal = min(max(goal, values[adverb] - most), values[adverb] + most)
        values[adverb], rates[adverb] = spring(
            values[adverb], rates[adverb], goal, 3.9 / response, dt
        )


@inline
def _move_root(
    tables: Tables, state: State, who: int, root_motion: bool, dt: float, pose: Floats
) -> Travel:
    """Applies root motion, and finds how the root has moved over the floor, whoever moved it."""
    player, position = state.players[who], state.position[who]
    right, forward, turn = get_vector(pose, VELOCITY)
    meant_x, meant_y, _, _ = arc(right, forward, turn, dt)
    sine, cosine = math.sin(state.facing[who]), math.cos(state.facing[who])
    east, north = position[0] - player["x"], position[1] - player["y"]
    x, y = cosine * east + sine * north, cosine * north - sine * east
    angle = state.facing[who] - player["facing"]
    meant = math.sqrt(meant_x * meant_x + meant_y * meant_y)
    moved = math.sqrt(x * x + y * y)
    if moved > meant + _TELEPORT * tables.size or not player["started"]:
        player["started"], x, y, angle, moved = False, 0.0, 0.0, 0.0, 0.0
    if root_motion:
        position[0] += cosine * meant_x - sine * meant_y
        position[1] += sine * meant_x + cosine * meant_y
        state.facing[who] += turn * dt
        share = 1.0
    else:
        # A character that is not moved at all walks in place, as if on a treadmill.
        share = ease(moved / (meant + 1e-9), 0.5, 0.1)
    player["x"], player["y"], player["facing"] = position[0], position[1], state.facing[who]
    if not player["started"]:
        return 0.0, 0.0, 0.0, 1.0
    if root_motion or angle == 0:
        angle += share * turn * dt
    return x + share * meant_x, y + share * meant_y, math.sin(angle), math.cos(angle)


@inline
def _raise_body(
    player: Record, left: Record, right: Record, climbed: float, dt: float, pose: Floats
) -> None:
    """The pelvis follows the ground under the feet smoothly, even where the root jumps a stair."""
    goal = 0.5 * (left["ground"] + right["ground"])
    lag = (left["ground_rate"] + right["ground_rate"]) * 0.5 / _RISE_STIFFNESS
    rise, rate = spring(
        player["rise"] - climbed, player["rise_rate"], goal + lag, _RISE_STIFFNESS, dt
    )
    player["rise"], player["rise_rate"] = rise, rate
    pose[CARRIER + 2] += rise


@inline
def _skin(
    tables: Tables, facing: Quaternion, root: Vector, scratch: _Scratch, matrices: Floats
) -> None:
    """Fill `matrices` (joints, 3, 4), from the rest pose's model space to the world."""
    pose, rotations, positions = scratch.pose, scratch.rotations, scratch.positions
    joints = len(tables.parents)
    put_quaternion(rotations, joints, facing)
    put_vector(positions, joints, root)
    for joint in range(joints):
        offset = vector_at(tables.offsets, joint)
        if joint == tables.carrier:
            offset = add(offset, get_vector(pose, CARRIER))
        local = normalise(get_quaternion(pose, JOINTS + 4 * joint))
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
            a, b, c = rows[axis]
            matrices[joint, axis, 0], matrices[joint, axis, 1], matrices[joint, axis, 2] = a, b, c
            matrices[joint, axis, 3] = (
                positions[joint, axis] - a * rest[0] - b * rest[1] - c * rest[2]
            )
