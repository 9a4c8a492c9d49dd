"""Which joint of a skeleton is which bone of the humanoid."""

import math
from collections.abc import Mapping
from itertools import pairwise, product

import numpy as np

from pipeline.motion import rotations as rot
from pipeline.motion.clip import Clip
from pipeline.motion.hints import side_of, suggests
from pipeline.motion.humanoid import BONES, REFERENCE, REQUIRED, SIDES, other_side
from pipeline.motion.limbs import LIMB_BONES, Limb, Pair, Tree
from yellowman.animation.skeleton import Skeleton
from yellowman.arrays import Floats
from yellowman.errors import UserError

JointMap = dict[str, int]
"""From a humanoid bone's name to a joint's index. Bones that a skeleton lacks are left out."""

_WORST_MISFIT = 14.0


def map_joints(clip: Clip, overrides: Mapping[str, str] | None = None) -> JointMap:
    """Guess the map from a clip in any units and axes, and apply `overrides` to the guess.

    `overrides` gives joint names by bone; an empty name leaves that bone out.
    """
    overrides = overrides or {}
    skeleton = clip.skeleton
    mapping = {} if all(bone in overrides for bone in REQUIRED) else _guess(clip)
    for bone, name in overrides.items():
        if bone not in BONES:
            raise UserError(f"the map names {bone!r}, which is none of: {', '.join(BONES)}.")
        if name and name not in skeleton.names:
            raise UserError(f"the map gives {bone} the joint {name!r}, which this skeleton lacks.")
    chosen = {bone: skeleton.names.index(name) for bone, name in overrides.items() if name}
    for bone, joint in mapping.items():
        if bone not in overrides and joint not in chosen.values():
            chosen[bone] = joint
    _check(skeleton, chosen)
    return {bone: chosen[bone] for bone in BONES if bone in chosen}


def _check(skeleton: Skeleton, mapping: JointMap) -> None:
    if missing := [bone for bone in REQUIRED if bone not in mapping]:
        raise UserError(f"the map has no joint for {', '.join(missing)}.")
    for bone, joint in mapping.items():
        above = [BONES[each] for each in REFERENCE.ancestry(BONES.index(bone))[:-1]]
        # A neck may fork from the spine lower down than the arms do.
        above = ["Hips", "Neck"] if bone == "Head" else above[:1] if bone == "Neck" else above
        for parent in above:
            if parent in mapping and mapping[parent] not in skeleton.ancestry(joint)[:-1]:
                names = skeleton.names[joint], skeleton.names[mapping[parent]]
                raise UserError(
                    f"the map's {bone} ({names[0]}) is not below {parent} ({names[1]})."
                )
    for side, bones in product(SIDES, LIMB_BONES.values()):
        for start, end in pairwise(side + bone for bone in bones):
            if np.array_equal(*skeleton.rest_positions[[mapping[start], mapping[end]]]):
                raise UserError(f"the map puts {start} and {end} in the same place.")


def _not_humanoid(reason: str) -> UserError:
    return UserError(
        f"this skeleton is not humanoid: {reason}. If it is one, name its joints with --map."
    )


def _guess(clip: Clip) -> JointMap:
    skeleton = clip.skeleton
    sample = clip.sample(60)
    tree = Tree(sample)
    legs, arms = _choose_limbs(tree)
    hips = max(set(skeleton.ancestry(legs.fork)) & set(skeleton.ancestry(arms.fork)))
    mapping = {"Hips": hips}
    spine = [joint for joint in skeleton.ancestry(arms.fork) if joint > hips]
    chosen = spine if len(spine) <= 3 else [spine[0], spine[(len(spine) - 1) // 2], spine[-1]]
    mapping |= zip(("Spine", "Chest", "UpperChest"), chosen, strict=False)

    up = _centre(tree.positions, arms) - _centre(tree.positions, legs)
    _refuse_quadruped(tree, legs, arms)
    hips_across, shoulders_across = (
        np.diff(tree.positions[:, [limb.joints[0] for limb in pair.limbs]], axis=1)
        for pair in (legs, arms)
    )
    arm_order = arms.limbs[:: 1 if (hips_across * shoulders_across).sum() >= 0 else -1]
    for side, leg, arm in zip(SIDES, legs.limbs, arm_order, strict=True):
        bones: dict[str, int | None] = {"Shoulder": _collar(tree, arm), "Toes": _toes(tree, leg)}
        bones |= zip(LIMB_BONES["leg"] + LIMB_BONES["arm"], leg.joints + arm.joints, strict=True)
        mapping |= {side + bone: joint for bone, joint in bones.items() if joint is not None}
    mapping |= _head(sample, tree, spine, arms, up)
    left, right = (side_of(skeleton.names[mapping[side + "UpperLeg"]]) for side in SIDES)
    rightwards = right if left == -right != 0 else _handedness(sample, mapping)
    return mapping if rightwards >= 0 else _swap_sides(mapping)


def _centre(positions: Floats, pair: Pair, which: int = 0) -> Floats:
    return positions[..., [limb.joints[which] for limb in pair.limbs], :].mean(-2)


def _choose_limbs(tree: Tree) -> tuple[Pair, Pair]:
    skeleton = tree.skeleton
    leg_pairs, arm_pairs = (
        sorted(
            (pair for pair in tree.pairs(kind) if pair.misfit < _WORST_MISFIT),
            key=lambda pair: pair.misfit,
        )[:30]
        for kind in ("leg", "arm")
    )
    if not leg_pairs and not arm_pairs:
        raise _not_humanoid("it has no two matching limbs of three joints each")
    best, lowest = None, math.inf
    for legs, arms in product(leg_pairs, arm_pairs):
        above = set(skeleton.ancestry(legs.fork)) | set(skeleton.ancestry(arms.fork))
        starts = {limb.chain[0] for limb in legs.limbs + arms.limbs}
        trunk = rot.length(_centre(tree.positions, arms) - _centre(tree.positions, legs)).mean()
        if legs.fork == arms.fork or starts & above or not 0.15 < trunk / legs.length < 4:
            continue
        depth = [tree.bone[skeleton.ancestry(pair.fork)].sum() for pair in (legs, arms)]
        misfit = (
            legs.misfit
            + arms.misfit
            + (math.log(arms.length / legs.length / 0.65) / 0.4) ** 2
            + 6 * (depth[0] > depth[1])
        )
        # Fingers and ears come in pairs too, but limbs are the largest.
        cost = misfit - 6 * math.log(legs.length * arms.length)
        if misfit < 1.5 * _WORST_MISFIT and cost < lowest:
            best, lowest = (legs, arms), cost
    if best is None:
        raise _not_humanoid("it needs a pair of legs and a pair of arms, with a trunk between them")
    return best


def _refuse_quadruped(tree: Tree, legs: Pair, arms: Pair) -> None:
    """A person may crawl, but is not built on all fours as well."""
    poses = np.concatenate([tree.skeleton.rest_positions[None], tree.positions])
    trunk = rot.unit(_centre(poses, arms) - _centre(poses, legs))
    hind, fore = (rot.unit(_centre(poses, pair, 2) - _centre(poses, pair)) for pair in (legs, arms))
    on_all_fours = (np.abs((trunk * hind).sum(-1)) < 0.55) & ((hind * fore).sum(-1) > 0.75)
    if on_all_fours[0] and on_all_fours.mean() > 0.5:
        raise _not_humanoid("it stands on four legs")


def _handedness(clip: Clip, mapping: JointMap) -> float:
    """Positive where knees and toes point to the front that the map's left and right imply."""
    turns, positions = clip.sample(60).world
    across = rot.unit(
        positions[:, mapping["RightUpperLeg"]] - positions[:, mapping["LeftUpperLeg"]]
    )
    evidence = 0.0
    for side in SIDES:
        hip, knee, ankle = (mapping[side + bone] for bone in LIMB_BONES["leg"])
        thigh, shin = rot.unit(np.diff(positions[:, [hip, knee, ankle]], axis=1)).swapaxes(0, 1)
        foot = rot.unit(rot.rotate(turns[:, ankle], clip.skeleton.far_end(ankle)))
        evidence += (np.cross(shin, thigh + foot) * across).sum(-1).mean()
    return evidence


def is_mirrored(clip: Clip, mapping: JointMap) -> bool:
    """Whether the joints called left are plainly on the right, as some cameras record them."""
    return _handedness(clip, mapping) < -0.3


def sides_as_built(clip: Clip, mapping: JointMap) -> JointMap:
    """For a target, which cannot be mirrored: its left is its left, whatever it is called."""
    return _swap_sides(mapping) if is_mirrored(clip, mapping) else mapping


def _swap_sides(mapping: JointMap) -> JointMap:
    return {bone: mapping[other_side(bone)] for bone in BONES if other_side(bone) in mapping}


def _collar(tree: Tree, arm: Limb) -> int | None:
    before = arm.chain[: arm.chain.index(arm.joints[0])]
    apart = [each for each in before if tree.distance(each, arm.joints[0]) > 0.05 * arm.lengths[0]]
    return apart[-1] if apart else None


def _toes(tree: Tree, leg: Limb) -> int | None:
    foot = leg.joints[2]
    beyond = leg.chain[leg.chain.index(foot) + 1 :]
    far = [joint for joint in beyond if tree.distance(foot, joint) > 0.4 * tree.reach[foot]]
    named = [joint for joint in far if suggests(tree.skeleton.names[joint], "Toes")]
    return next(iter(named + far), None)


def _head(sample: Clip, tree: Tree, spine: list[int], arms: Pair, up: Floats) -> JointMap:
    """The head is the last joint on the way straight up from the shoulders, short of its crown."""
    skeleton, positions = tree.skeleton, tree.positions
    trunk = rot.length(up).mean()
    shoulders = [positions[:, limb.joints[0]] for limb in arms.limbs]
    relative = positions - (shoulders[0] + shoulders[1])[:, None] / 2
    height = np.einsum("fjk,fk->j", relative, rot.unit(up)) / len(up) / trunk
    aside = (
        np.einsum("fjk,fk->j", relative, rot.unit(shoulders[1] - shoulders[0])) / len(up) / trunk
    )
    taken = {*spine, *(limb.chain[0] for limb in arms.limbs)}
    starts = [child for fork in spine for child in skeleton.children[fork] if child not in taken]
    above = [joint for start in starts for joint in skeleton.subtree(start)]
    named = [joint for joint in above if suggests(skeleton.names[joint], "Head")]
    still = np.abs(sample.rotations[..., :3]).max((0, 2)) < 1e-5

    def could_be_head(joint: int) -> bool:
        parent = skeleton.parents[joint]
        rises = (height[joint] - height[parent] + 1e-6) * trunk >= 0.3 * tree.bone[joint]
        central = abs(aside[joint]) < 0.2 * max(height[joint], 0.25) and height[joint] < 0.8
        marks_an_end = tree.reach[joint] == 0 and still[joint] and parent not in starts
        crown = marks_an_end and (height[joint] > 0.45 or not still.all())
        siblings = skeleton.children[parent]
        paired = (
            np.isclose(tree.bone[siblings], tree.bone[joint], rtol=0.1).sum() > 1
        )  # Eyes, ears.
        return bool(rises and central and not crown and not paired)

    reached = set(spine)
    for joint in sorted(above):
        if skeleton.parents[joint] in reached and (joint in starts or could_be_head(joint)):
            reached.add(joint)
    climbers = [joint for joint in above if joint in reached and height[joint] > -0.1]
    if not named and not climbers:
        return {}
    head = named[0] if named else max(climbers, key=lambda joint: (height[joint], joint))
    neck = [joint for joint in skeleton.ancestry(head)[:-1] if joint in above]
    return {"Head": head} | ({"Neck": neck[0]} if neck else {})
