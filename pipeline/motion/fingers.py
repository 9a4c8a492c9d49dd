"""Finds the five digits of a hand, and carries their directions from one rig to another."""

import numpy as np

from pipeline.motion import rotations as rot
from pipeline.motion.clip import Clip
from pipeline.motion.humanoid import SIGNS
from yellowman.animation.skeleton import Skeleton
from yellowman.arrays import Floats

DIGITS, PHALANGES = 5, 3

Bone = tuple[int, Floats]
"""A joint, and (3,) the unit direction of its bone at rest."""


def find_digits(skeleton: Skeleton, wrist: int, axes: Floats, side: str) -> list[list[Bone]]:
    """Thumb to little finger, each from its base; or none unless there are five.

    `axes` is the hand's calibration.
    """
    rest = skeleton.rest_positions
    leaves = [joint for joint in skeleton.subtree(wrist)[1:] if not skeleton.children[joint]]
    ends = {
        j: rot.rotate(rot.inverse(axes), rest[j] + skeleton.tips[j] - rest[wrist]) for j in leaves
    }
    chains = [[j for j in skeleton.ancestry(leaf) if j > wrist] for leaf in leaves]
    chains = sorted((c for c in chains if len(c) > 1), key=lambda c: -rot.length(ends[c[-1]]))[
        :DIGITS
    ]
    if len(chains) < DIGITS:
        return []
    thumb = min(
        chains, key=lambda chain: SIGNS[side] * ends[chain[-1]][0] - 0.5 * ends[chain[-1]][1]
    )
    fingers = sorted((c for c in chains if c is not thumb), key=lambda chain: -ends[chain[-1]][1])
    digits = []
    for chain in (thumb, *fingers):
        own = [joint for joint in chain if sum(joint in other for other in chains) == 1]
        if chain is thumb:
            marks_the_end = len(own) > PHALANGES and not skeleton.tips[own[-1]].any()
            own = own[: len(own) - marks_the_end][-PHALANGES:]
        else:
            # Bones inside the palm are not the finger.
            own = [
                j
                for j in own
                if rot.length(rest[j] - rest[wrist]) > 0.4 * rot.length(ends[chain[-1]])
            ]
        digits.append([(joint, _direction(skeleton, chain, joint)) for joint in own[:PHALANGES]])
    return digits if all(digits) else []


def _direction(skeleton: Skeleton, chain: list[int], joint: int) -> Floats:
    onward = (
        skeleton.tips[joint]
        if joint == chain[-1]
        else skeleton.offsets[chain[chain.index(joint) + 1]]
    )
    return rot.unit(onward if onward.any() else skeleton.offsets[joint])


def read_fingers(clip: Clip, wrist: int, axes: Floats, side: str) -> Floats:
    """(frames, digit, phalanx, 3) directions in the reference hand's axes, or zeros.

    Fingers that were never animated say nothing, and leave the target's as they were modelled.
    """
    directions = np.zeros((len(clip), DIGITS, PHALANGES, 3), np.float32)
    digits = find_digits(clip.skeleton, wrist, axes, side)
    joints = [joint for digit in digits for joint, _ in digit]
    if digits and np.abs(clip.rotations[:, joints, :3]).max() > 1e-4:
        into_hand = rot.inverse(rot.multiply(clip.world.rotations[:, wrist], axes))
        for index, digit in enumerate(digits):
            for phalanx, (joint, direction) in enumerate(digit):
                world = rot.rotate(clip.world.rotations[:, joint], direction)
                directions[:, index, phalanx:] = rot.rotate(into_hand, world)[:, None]
    return directions


def pose_fingers(
    directions: Floats, hand: Floats, skeleton: Skeleton, wrist: int, axes: Floats, side: str
) -> dict[int, Floats]:
    """World rotations (frames, 4) by joint. `hand` is the reference hand's world rotation."""
    turns = {}
    if directions.any():
        for index, digit in enumerate(find_digits(skeleton, wrist, axes, side)):
            turn = rot.multiply(hand, rot.inverse(axes))
            for phalanx, (joint, direction) in enumerate(digit):
                wanted = rot.rotate(hand, directions[:, index, phalanx])
                turns[joint] = turn = rot.multiply(
                    rot.between(rot.rotate(turn, direction), wanted), turn
                )
    return turns
