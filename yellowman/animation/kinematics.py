"""Forward kinematics and two-bone IK, shared by the animator and the pipeline."""

import numpy as np

from yellowman.algebra import (
    TINY,
    Quaternion,
    Vector,
    add,
    between,
    cross,
    dot,
    multiply,
    put_quaternion,
    put_vector,
    quaternion_at,
    rotate,
    scale,
    subtract,
    vector_at,
)
from yellowman.arrays import Floats, Ints
from yellowman.jit import inline


@inline
def place_joint(
    joint: int, parent: int, local: Quaternion, offset: Vector, rotations: Floats, positions: Floats
) -> None:
    """Fill one row of `rotations` (joints, 4) and `positions` (joints, 3+) from its parent's."""
    if parent < 0:
        put_quaternion(rotations, joint, local)
        put_vector(positions, joint, offset)
    else:
        above = quaternion_at(rotations, parent)
        put_quaternion(rotations, joint, multiply(above, local))
        put_vector(positions, joint, add(vector_at(positions, parent), rotate(above, offset)))


@inline
def forward(
    parents: Ints, offsets: Floats, local: Floats, rotations: Floats, positions: Floats
) -> None:
    """Pose a skeleton: `offsets` (joints, 3) and `local` (joints, 4) are in each parent's space."""
    for joint in range(len(parents)):
        turn, offset = quaternion_at(local, joint), vector_at(offsets, joint)
        place_joint(joint, parents[joint], turn, offset, rotations, positions)


@inline
def reach(
    upper: Vector, lower: Vector, hinge: Vector, target: Vector
) -> tuple[Quaternion, Quaternion]:
    """Bend a limb so that its end meets `target`, or points at it if that is too far.

    `upper` and `lower` are the bones and `target` is measured from the limb's start, all in one
    space. The middle joint turns only about `hinge`, a unit axis about which `lower` flexes
    anticlockwise, and never past straight. Returns the rotations, in that same space, to apply
    to the upper and to the lower bone.
    """
    upper_along, lower_along = dot(upper, hinge), dot(lower, hinge)
    a = subtract(upper, scale(hinge, upper_along))
    b = subtract(lower, scale(hinge, lower_along))
    per_product = 1.0 / np.sqrt(dot(a, a) * dot(b, b) + TINY)
    cos_now, sin_now = dot(a, b) * per_product, dot(cross(a, b), hinge) * per_product
    along = upper_along + lower_along
    spare = dot(target, target) - along * along - dot(a, a) - dot(b, b)
    cos_new = np.minimum(1.0, np.maximum(-0.99, 0.5 * spare * per_product))
    sin_new = np.sqrt(1.0 - cos_new * cos_new)
    # The half-angle of the difference, without trigonometry.
    sine = sin_new * cos_now - cos_new * sin_now
    one_plus_cosine = 1.0 + cos_new * cos_now + sin_new * sin_now
    factor = 1.0 / np.sqrt(sine * sine + one_plus_cosine * one_plus_cosine + TINY)
    x, y, z = scale(hinge, sine * factor)
    bend = (x, y, z, one_plus_cosine * factor)
    swing = between(add(upper, rotate(bend, lower)), target)
    return swing, multiply(swing, bend)
