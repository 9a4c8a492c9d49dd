"""Which joint of a skeleton is which bone of the humanoid."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from pipeline.formats.joint_map import find_joint
from pipeline.motion import rotations as rot
from pipeline.motion.clip import GLANCE, Clip
from pipeline.motion.hints import first_called, is_accessory, marks_an_end, side_of, suggests
from pipeline.motion.humanoid import (
    BONES,
    LIMB_BONES,
    REFERENCE,
    REQUIRED,
    SIDES,
    SPINE,
    other_side,
)
from pipeline.motion.limbs import Limb, Pair, Tree, find_limbs
from yellowman.animation.skeleton import Skeleton
from yellowman.arrays import Floats
from yellowman.errors import UserError

JointMap = dict[str, int]
"""From a humanoid bone's name to a joint's index. Bones that a skeleton lacks are left out."""

_ONE_POINT = 0.01  # Joints are in one place within this share of the trunk or of a limb.


def map_joints(clip: Clip, overrides: Mapping[str, str] | None = None) -> JointMap:
    """Guess the map from a clip in any units and axes, and apply `overrides` to the guess.

    `overrides` gives joint names by bone; an empty name leaves that bone out. Of several figures,
    the one that has its `Hips` is guessed.
    """
    overrides = overrides or {}
    skeleton = clip.skeleton
    mapping = {} if all(bone in overrides for bone in REQUIRED) else _guess(clip)
    for bone in overrides:
        if bone not in BONES:
            raise UserError(f"the map names {bone!r}, which is none of: {', '.join(BONES)}.")
    chosen = {bone: find_joint(bone, it, skeleton.names) for bone, it in overrides.items() if it}
    if mapping and "Hips" in chosen and _are_unrelated(skeleton, chosen["Hips"], mapping["Hips"]):
        with suppress(UserError):  # Then `_check` says what is wrong with those hips.
            mapping = _guess_figure(clip, chosen["Hips"])
    for bone, joint in mapping.items():
        if bone not in overrides and joint not in chosen.values():
            chosen[bone] = joint
    _check(skeleton, chosen)
    return {bone: chosen[bone] for bone in BONES if bone in chosen}


def other_figures(clip: Clip, mapping: JointMap) -> list[int]:
    """The hips of moving humanoids beside the mapped one, as in a take of two performers."""
    skeleton, found = clip.skeleton, []
    above = skeleton.ancestry(mapping["Hips"])
    branches = [j for fork in above[:-1] for j in skeleton.children[fork] if j not in above]
    for top in branches:
        turns = clip.sample(GLANCE).rotations[:, skeleton.subtree(top)]
        if turns.shape[1] >= len(REQUIRED) and np.ptp(turns, axis=0).max() > 1e-3:
            with suppress(UserError):
                found.append(_guess_figure(clip, top)["Hips"])
    return found


def _are_unrelated(skeleton: Skeleton, a: int, b: int) -> bool:
    return a not in skeleton.ancestry(b) and b not in skeleton.ancestry(a)


def _guess_figure(clip: Clip, top: int) -> JointMap:
    """Of one branch of the skeleton alone."""
    skeleton, sample = clip.skeleton, clip.sample(GLANCE)
    joints = sorted({*skeleton.ancestry(top), *skeleton.subtree(top)})
    parents = np.array([-1, *np.searchsorted(joints, skeleton.parents[joints[1:]])], np.int32)
    names = tuple(skeleton.names[joint] for joint in joints)
    figure = replace(
        sample,
        skeleton=Skeleton(names, parents, skeleton.offsets[joints], skeleton.tips[joints]),
        rotations=sample.rotations[:, joints],
        moving=tuple(range(len(joints))),
        translations=np.stack([sample.offset_track(joint) for joint in joints], axis=1),
    )
    return {bone: joints[joint] for bone, joint in _guess(figure).items()}


def both_joints(mapping: JointMap, bone: str) -> list[int]:
    """The left and the right joint of a bone named without its side."""
    return [mapping[side + bone] for side in SIDES]


def girdles(positions: Floats, mapping: JointMap) -> tuple[Floats, Floats, Floats]:
    """From (frames, joints, 3), unit vectors up the trunk, and rightwards at hips and shoulders.

    A stick figure's legs or arms start at one point, so the other pair stands in, or the elbows.
    """
    hips, shoulders, elbows = (
        positions[:, both_joints(mapping, bone)] for bone in ("UpperLeg", "UpperArm", "LowerArm")
    )
    up = shoulders.mean(1) - hips.mean(1)
    widths = [pair[:, 1] - pair[:, 0] for pair in (hips, shoulders)]
    wide = [way for way in widths if rot.length(way).mean() > _ONE_POINT * rot.length(up).mean()]
    wide = wide or [elbows[:, 1] - elbows[:, 0]]
    return rot.unit(up), rot.unit(wide[0]), rot.unit(wide[-1])


def _check(skeleton: Skeleton, mapping: JointMap) -> None:
    if missing := [bone for bone in REQUIRED if bone not in mapping]:
        raise UserError(f"the map has no joint for {', '.join(missing)}.")
    for bone, joint in mapping.items():
        above = [BONES[each] for each in REFERENCE.ancestry(BONES.index(bone))[:-1]]
        # A neck may fork from the spine lower down than the arms do.
        above = ["Hips", "Neck"] if bone == "Head" else above[:1] if bone == "Neck" else above
        if bone.endswith(("Foot", "Toes")) and _hangs_loose(skeleton, mapping, bone):
            above = [parent for parent in above if parent.endswith("Foot")]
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


def _hangs_loose(skeleton: Skeleton, mapping: JointMap, bone: str) -> bool:
    """Whether the foot on a bone's side hangs from the hips or above, as an IK control does."""
    foot = mapping[bone.replace("Toes", "Foot")]
    return skeleton.parents[foot] in skeleton.ancestry(mapping["Hips"])


def _guess(clip: Clip) -> JointMap:
    sample = clip.sample(GLANCE)
    attached, order = sample.reparented(_guess_loose_feet(Tree(sample)))
    mapping = _guess_attached(attached)
    if _names_mislead(attached.skeleton, mapping):
        nameless = replace(attached.skeleton, names=("",) * len(order))
        mapping = _guess_attached(replace(attached, skeleton=nameless))
    return {bone: order[joint] for bone, joint in mapping.items()}


def _names_mislead(skeleton: Skeleton, mapping: JointMap) -> bool:
    """Whether the names of limbs are mostly on other joints than the limbs'."""
    bones = LIMB_BONES["leg"] + LIMB_BONES["arm"]
    called = {bone for bone in bones if first_called(skeleton.names, bone) >= 0}
    agree = [suggests(skeleton.names[mapping[side + b]], b) for side in SIDES for b in called]
    return 2 * sum(agree) < len(agree)


def _guess_attached(sample: Clip) -> JointMap:
    skeleton, tree = sample.skeleton, Tree(sample)
    legs, arms = find_limbs(tree)
    mapping: JointMap = {}
    same_way = _in_the_same_order(tree, legs, arms)
    for side, leg, arm in zip(SIDES, legs.limbs, arms.limbs[:: 1 if same_way else -1], strict=True):
        bones: dict[str, int | None] = {"Shoulder": _collar(tree, arm), "Toes": _toes(tree, leg)}
        bones |= zip(LIMB_BONES["leg"] + LIMB_BONES["arm"], leg.joints + arm.joints, strict=True)
        mapping |= {side + bone: joint for bone, joint in bones.items() if joint is not None}
    mapping |= _trunk(sample, tree, legs, arms, "LeftShoulder" in mapping)

    votes = [
        side_of(skeleton.names[joint]) * (1 if "Right" in bone else -1)
        for bone, joint in mapping.items()
        if bone in REQUIRED[1:]
    ]
    unanimous = abs(sum(votes)) == np.count_nonzero(votes) >= 6
    rightwards = sum(votes) if unanimous else _handedness(sample, mapping)
    return mapping if rightwards >= 0 else _swap_sides(mapping)


def _in_the_same_order(tree: Tree, legs: Pair, arms: Pair) -> bool:
    """Whether the first leg and the first arm are on one side of the body."""
    widths = [pair.across(tree.positions) for pair in (legs, arms)]
    if min(rot.length(way).mean() for way in widths) > _ONE_POINT * legs.length:
        return bool((widths[0] * widths[1]).sum() >= 0)
    # A stick figure's limbs start at one point, and swing too much to tell anything but at rest.
    leg, arm = (side_of(tree.skeleton.names[pair.limbs[0].joints[0]]) for pair in (legs, arms))
    knees, elbows = (pair.across(tree.skeleton.rest_positions[None], 1)[0] for pair in (legs, arms))
    return bool((leg * arm or knees @ elbows) >= 0)


def _guess_loose_feet(tree: Tree) -> dict[int, int]:
    """The shin of each foot, on rigs made for IK whose two feet hang from the root."""
    skeleton = tree.skeleton
    rest, children = skeleton.rest_positions, skeleton.children

    def foot_below(thigh: int) -> dict[int, int]:
        chain = [j for j in tree.chain(thigh) if not marks_an_end(skeleton.names[j])]
        if len(chain) != 2:
            return {}
        bone = rest[chain[1]] - rest[thigh]
        above = skeleton.ancestry(thigh)[:-1]
        loose = [j for each in above[:-1] for j in children[each] if j not in above]
        misses = rot.length(rest[loose] - rest[chain[1]] - bone)
        near = misses.min(initial=np.inf) < 0.7 * rot.length(bone)
        return {loose[misses.argmin()]: chain[1]} if near else {}

    for starts in children:
        feet = {foot: shin for thigh in starts[:8] for foot, shin in foot_below(thigh).items()}
        if len(feet) == 2 and all(len(skeleton.subtree(foot)) <= 3 for foot in feet):
            return feet
    return {}


def _handedness(clip: Clip, mapping: JointMap) -> float:
    """Positive where knees and toes point to the front that the map's left and right imply."""
    turns, positions = clip.sample(GLANCE).world
    _, across, _ = girdles(positions, mapping)
    # Where straight legs end in bare points, it is taken to face +Z or -Y, as most files' rigs do.
    up = rot.unit(positions[:, mapping["LeftUpperArm"]] - positions[:, mapping["LeftUpperLeg"]])
    evidence = 0.02 * (rot.cross(up, across) @ (0, -1, 1)).mean()
    for side in SIDES:
        hip, knee, ankle = (mapping[side + bone] for bone in LIMB_BONES["leg"])
        thigh, shin = rot.unit(np.diff(positions[:, [hip, knee, ankle]], axis=1)).swapaxes(0, 1)
        foot = rot.unit(rot.rotate(turns[:, ankle], clip.skeleton.far_end(ankle)))
        evidence += (rot.cross(shin, thigh + foot) * across).sum(-1).mean()
    return evidence


def is_mirrored(clip: Clip, mapping: JointMap) -> bool:
    """Whether the joints called left are plainly on the right, as some cameras record them."""
    return _handedness(clip, mapping) < -0.3


def sides_as_built(clip: Clip, mapping: JointMap) -> JointMap:
    """For a target, which cannot be mirrored: its left is its left, whatever it is called."""
    return _swap_sides(mapping) if is_mirrored(clip, mapping) else mapping


def loose_feet(skeleton: Skeleton, mapping: JointMap) -> dict[int, int]:
    """The shin of each mapped foot that does not hang from it."""
    shins = {mapping[side + "Foot"]: mapping[side + "LowerLeg"] for side in SIDES}
    return {foot: shin for foot, shin in shins.items() if shin not in skeleton.ancestry(foot)}


def _swap_sides(mapping: JointMap) -> JointMap:
    return {bone: mapping[other_side(bone)] for bone in BONES if other_side(bone) in mapping}


def _collar(tree: Tree, arm: Limb) -> int | None:
    before = [each for each in tree.skeleton.ancestry(arm.joints[0]) if each >= arm.start]
    apart = [each for each in before if tree.distance(each, arm.joints[0]) > 0.05 * arm.lengths[0]]
    return apart[-1] if apart else None


def _toes(tree: Tree, leg: Limb) -> int | None:
    foot = leg.joints[2]
    far = [
        joint for joint in tree.chain(foot) if tree.distance(foot, joint) > 0.4 * tree.reach[foot]
    ]
    named = [joint for joint in far if suggests(tree.skeleton.names[joint], "Toes")]
    return next(iter(named + far), None)


def _trunk(sample: Clip, tree: Tree, legs: Pair, arms: Pair, has_collars: bool) -> JointMap:
    skeleton = tree.skeleton
    hips = max(set(skeleton.ancestry(legs.fork)) & set(skeleton.ancestry(arms.fork)))
    # A 3ds Max Biped's thighs hang from its spine, but are keyed to stay with its pelvis.
    above = max(int(skeleton.parents[hips]), 0)
    if _drift(sample, legs, above) < _drift(sample, legs, hips) - 1e-3 * legs.length:
        hips = above
    spine = [joint for joint in skeleton.ancestry(arms.fork) if joint > hips]
    heights, off_line = _against_trunk(tree, legs, arms)
    neck = _neck_and_head(tree, spine, arms, heights, off_line)
    # And its collar bones hang from its neck.
    if len(neck) == 1 and has_collars and len(spine) > 1 and heights[arms.fork] > 0.03:
        neck.insert(0, spine.pop())
    if len(spine) > 3:
        spine = [spine[0], spine[(len(spine) - 1) // 2], spine[-1]]
    mapping = {"Hips": hips} | dict(zip(SPINE, spine, strict=False))
    return mapping | dict(zip(("Head", "Neck"), neck[-1:] + neck[:-1], strict=False))


def _drift(sample: Clip, legs: Pair, joint: int) -> float:
    """How far the hip joints wander as a joint sees them."""
    turns, positions = sample.world
    sockets = positions[:, [limb.joints[0] for limb in legs.limbs]] - positions[:, joint, None]
    return float(np.ptp(rot.rotate(rot.inverse(turns[:, joint, None]), sockets), axis=0).max())


def _against_trunk(tree: Tree, legs: Pair, arms: Pair) -> tuple[Floats, Floats]:
    """(joints,) in trunk lengths: how far above the shoulders, and how far off the trunk's line."""
    shoulders = arms.centre(tree.positions)
    up = shoulders - legs.centre(tree.positions)
    places = (tree.positions - shoulders[:, None]) / rot.length(up).mean()
    heights = np.einsum("fjk,fk->fj", places, rot.unit(up))
    return heights.mean(0), rot.length(rot.cross(places, rot.unit(up)[:, None])).mean(0)


def _neck_and_head(
    tree: Tree, spine: list[int], arms: Pair, heights: Floats, off_line: Floats
) -> list[int]:
    """The joints from the spine to the head, which is a few short steps straight up.

    Beyond the head, the way forks into eyes and hair, turns to a jaw or leaps to a crown.
    """
    skeleton = tree.skeleton
    taken = {*spine, *(limb.start for limb in arms.limbs)}
    ways = [([j], 0.0) for fork in spine for j in skeleton.children[fork] if j not in taken]
    best: list[int] = []
    lowest = 3.5
    for way, toll in ways:
        joint, names = way[-1], [skeleton.names[each] for each in way]
        misfit = (
            toll
            + min(((heights[joint] - 0.27) / 0.22) ** 2, 3 + 9 * (heights[joint] < 0))
            + min((off_line[joint] / 0.2) ** 2, 5)
            + 1.5 * tree.idle[joint]
            + 3 * is_accessory(names[-1])
            - 6 * (first_called(names, "Head") == len(way) - 1)
        )
        if misfit < lowest:
            best, lowest = way, misfit
        children = skeleton.children[joint] if len(way) < 6 else []
        for child in children:
            rise, stray = heights[child] - heights[joint], abs(off_line[child] - off_line[joint])
            reward, steepness = (1.5, 0.2) if len(way) == 1 else (0.5, 0.8)
            step = -reward if rise > max(steepness * stray, 0.01) else 0.5
            ways.append(([*way, child], toll + step + 2.5 * (len(children) > 1) + 2 * (rise > 0.3)))
    return best
