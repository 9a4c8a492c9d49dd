"""Poses a rig as a performance says."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from pipeline.motion import rotations as rot
from pipeline.motion.batched import bend_limbs
from pipeline.motion.clip import Clip, rest_clip
from pipeline.motion.fingers import pose_fingers
from pipeline.motion.footlock import Footing, lock_feet
from pipeline.motion.humanoid import (
    ANKLE_HEIGHT,
    BONES,
    HINGES,
    LIMB_BONES,
    SIDES,
    SPINE,
    both_bones,
)
from pipeline.motion.performance import Performance
from pipeline.motion.rig import Rig
from pipeline.motion.rotations import UP
from pipeline.motion.signals import smooth, smooth_rotations
from yellowman.algebra import ease
from yellowman.arrays import Floats

NATURAL = Footing()

_LONG_FOOT = 0.17  # m from ankle to ball, on the reference's legs
_WIDE_HIPS = 0.26  # m between the hip joints
_SHORTEST_TRUNK = 0.1  # m from the waist to the shoulders
_JITTER = 0.03  # s
_ROUNDING = 0.06  # s over which a correction comes and goes
_WRIST_HEIGHT = 0.04  # m, of a hand flat on the floor
_MOST_ARM_ERROR = np.radians(2.2)  # On average over a take.
_WINDOW, _OVERLAP = 6000, 600  # frames


def retarget(performance: Performance, rig: Rig, footing: Footing | None = NATURAL) -> Clip:
    """Bones keep their directions and travel scales with the legs. Then planted feet are held,
    unless `footing` is None.
    """
    if len(performance) <= _WINDOW:
        return _retarget_window(performance, rig, footing)
    # Memory stays bounded on long takes. A change dies away in seconds, so the windows agree.
    whole = _standing_by(rig, performance)
    share = ease(np.arange(_OVERLAP), 0.25 * _OVERLAP, 0.75 * _OVERLAP)[:, None]
    for start in range(0, len(performance) - _OVERLAP, _WINDOW - _OVERLAP):
        window = slice(start, start + _WINDOW)
        part, before = _retarget_window(performance[window], rig, footing), whole[window][:_OVERLAP]
        if start:
            part.rotations[:] *= np.sign((part.rotations[0] * before.rotations[0]).sum(-1))[:, None]
            part.rotations[:_OVERLAP] = rot.mix(before.rotations, part.rotations[:_OVERLAP], share)
            gap = before.translations - part.translations[:_OVERLAP]
            part.translations[:_OVERLAP] += gap * (1 - share[..., None])
        whole.rotations[window], whole.translations[window] = part.rotations, part.translations
    return whole


def _standing_by(rig: Rig, performance: Performance) -> Clip:
    """The rig's neutral pose, held for as long as the performance lasts."""
    clip = rest_clip(rig.skeleton, performance.name, len(performance), rig.carrier)
    clip.rotations[:] = rig.neutral.rotations
    return replace(clip, frame_time=performance.frame_time)


def _retarget_window(performance: Performance, rig: Rig, footing: Footing | None) -> Clip:
    if footing:
        performance = _suited_to(performance, rig)
    clip = _standing_by(rig, performance).turned(_joint_rotations(performance, rig))
    positions = clip.world.positions
    pelvis = performance.pelvis * rig.size
    pelvis[:, 2] += rig.planted[:, 0].mean() - ANKLE_HEIGHT * rig.size
    shift = pelvis - positions[:, rig.joints("UpperLeg")].mean(1)

    # On its hands, a body stands as high as its arms are long, not its legs.
    on_hands = ease(performance.hand_height, 0.45, 0.15) * ease(performance.lift.min(1), 0.05, 0.4)
    wrists = positions[:, rig.joints("Hand"), 2].min(1) + shift[:, 2]
    raised = on_hands * (performance.hand_height * rig.size - wrists)
    shift[:, 2] += smooth(raised, _ROUNDING, performance.frame_time)
    clip = replace(clip, translations=clip.translations + shift[:, None])
    if footing:
        clip = lock_feet(clip, rig, performance, footing)
        lowest = np.minimum(performance.hand_height, _WRIST_HEIGHT) * rig.size
        clip = _elbows_bent(_trunk_raised(clip, rig, lowest), rig, lowest)
    return clip


def _sunk(wrists: Floats, lowest: Floats, frame_time: float) -> Floats:
    """How far wrists' heights are below the `lowest` allowed, with the corners rounded off."""
    return smooth(np.maximum(lowest - wrists, 0), _ROUNDING, frame_time)


def _trunk_raised(clip: Clip, rig: Rig, lowest: Floats) -> Clip:
    """On all fours, long arms prop the shoulders up, and do not go through the floor."""
    waist = rig.waist
    wrists = clip.poses(rig.joints("Hand")).positions[..., 2].min(1)
    sunk = _sunk(wrists, lowest, clip.frame_time)
    if waist is None or not sunk.any():
        return clip
    turns, positions = clip.world
    trunk = positions[:, rig.joints("UpperArm")].mean(1) - positions[:, waist]
    if rot.length(trunk).min() < _SHORTEST_TRUNK * rig.size:
        return clip  # Its only joint is between the shoulders, which no tipping will raise.
    slope = np.arcsin(rot.unit(trunk)[:, 2].clip(-1, 1))
    wanted = np.arcsin(((trunk[:, 2] + sunk) / rot.length(trunk)).clip(-1, 0.9))
    # Tipping a trunk that is nearly upright, or upside down, gains no height.
    angle = (
        (wanted - slope).clip(0, np.radians(60)) * ease(slope, 1.0, 0.6) * ease(slope, -1.4, -1.0)
    )
    raised = rot.about(rot.unit(rot.cross(trunk, UP)), angle)
    kept = {joint: turns[:, joint] for joint in rig.joints("UpperArm")}
    return clip.turned(kept | {waist: rot.multiply(raised, turns[:, waist])})


def _elbows_bent(clip: Clip, rig: Rig, lowest: Floats) -> Clip:
    """Brings up the wrists that are still below the floor, as far as the arms' fidelity allows."""
    shoulders, elbows, wrists = (rig.joints(bone) for bone in LIMB_BONES["arm"])
    sunk = _sunk(clip.poses(wrists).positions[..., 2], lowest[:, None], clip.frame_time)
    if not sunk.any():
        return clip
    turns, positions = clip.world
    upper = positions[:, elbows] - positions[:, shoulders]
    lower = positions[:, wrists] - positions[:, elbows]
    hinges = rot.rotate(rig.pair_axes("UpperArm"), [HINGES[side + "UpperArm"] for side in SIDES])
    target = upper + lower + sunk[..., None] * UP
    bends = bend_limbs(upper, lower, rot.rotate(turns[:, shoulders], hinges), target)
    vectors = rot.to_vector(bends) * ease(sunk, 0, 0.03 * rig.size)[..., None]
    vectors *= _MOST_ARM_ERROR / max(rot.length(vectors).mean(), _MOST_ARM_ERROR)
    changed = {wrist: turns[:, wrist] for wrist in wrists}
    for joints, bend in zip((shoulders, elbows), rot.from_vector(vectors), strict=True):
        changed |= zip(joints, rot.multiply(bend, turns[:, joints]).swapaxes(0, 1), strict=True)
    return clip.turned(changed)


def _suited_to(performance: Performance, rig: Rig) -> Performance:
    """Eases the feet and hips in the ways that spare this rig's knees once its feet are held."""
    frame_time, rotations = performance.frame_time, performance.rotations.copy()
    feet = both_bones("Foot")
    outsize = float(rot.length(rig.balls).mean() / (_LONG_FOOT * rig.size))
    rotations[:, feet] = _flattened(rotations[:, feet], performance, outsize)

    # Long feet and wide hips are levers that would turn the markers' jitter into jolts.
    hips = rig.neutral.world.positions[0, rig.joints("UpperLeg")]
    width = float(rot.length(hips[1] - hips[0]) / (_WIDE_HIPS * rig.size))
    for bones, lever in ((feet, outsize), ([BONES.index("Hips")], width)):
        if lever > 1.1:
            blur = _JITTER * min(1.5 * (lever - 1), 1.0)
            rotations[:, bones] = smooth_rotations(rotations[:, bones], blur, frame_time)
    # So is a leg folded in a squat, whose knee swings far for a small move of the ankle.
    thighs, shins = rotations[:, both_bones("UpperLeg")], rotations[:, both_bones("LowerLeg")]
    folded = ease(rot.angle_between(thighs, shins), np.radians(105), np.radians(140))
    squatting = smooth(folded * performance.contacts.any(-1), 2 * _JITTER, frame_time)
    calm = smooth_rotations(rotations[:, feet], 2 * _JITTER, frame_time)
    rotations[:, feet] = rot.mix(rotations[:, feet], calm, squatting)
    return replace(performance, rotations=rotations)


def _flattened(feet: Floats, performance: Performance, outsize: float) -> Floats:
    """Lays nearly flat feet (frames, side, 4) flat on the floor, and tips outsize ones less."""
    level = rot.to_vector(rot.between(rot.rotate(feet, UP), UP))
    tilt = rot.length(level)
    nearly_flat = ease(tilt, np.radians(16), np.radians(3)) * performance.grounded
    spared = max(0.0, 1 - outsize**-0.6) * ease(tilt, np.radians(110), np.radians(50))
    change = smooth(
        level * (nearly_flat * (1 - spared))[..., None], _ROUNDING, performance.frame_time
    )
    return rot.multiply(rot.from_vector(change + level * spared[..., None]), feet)


def _joint_rotations(performance: Performance, rig: Rig) -> dict[int, Floats]:
    """World rotations (frames, 4) of the joints that do not simply follow their parents."""
    mapping, skeleton = rig.mapping, rig.skeleton
    spine = [bone for bone in SPINE if bone in mapping]
    # However few its joints, the top of the spine carries the shoulders.
    source = dict.fromkeys(spine[-1:], "UpperChest")
    turns = {
        joint: rot.multiply(performance.bone(source.get(bone, bone)), rot.inverse(rig.axes[bone]))
        for bone, joint in mapping.items()
    }
    turns[rig.carrier] = turns[mapping["Hips"]]
    trunk = [mapping[bone] for bone in ("Hips", *spine, "Neck", "Head") if bone in mapping]
    for low, high in pairwise(trunk):
        between = [joint for joint in skeleton.ancestry(high)[:-1] if joint > low]
        for step, joint in enumerate(between, 1):
            ends = [rot.multiply(turns[end], rig.held(end)[joint]) for end in (low, high)]
            turns[joint] = rot.mix(ends[0], ends[1], step / (len(between) + 1))
    for index, side in enumerate(SIDES):
        directions, wrist = performance.fingers[:, index], side + "Hand"
        if (hand := rig.hands[side]) and directions.any():
            neutral = rot.multiply(rot.inverse(rig.axes[wrist]), rig.held(mapping[wrist]))
            turns |= pose_fingers(directions, hand, performance.bone(wrist), neutral)
        turns |= _forearm_twist(performance, rig, side, turns[mapping[side + "LowerArm"]])
    return turns


def _forearm_twist(
    performance: Performance, rig: Rig, side: str, forearm: Floats
) -> dict[int, Floats]:
    """Spreads the hand's roll along the forearm, so that the wrist is not wrung."""
    skeleton, (turns, places) = rig.skeleton, rig.neutral.world
    elbow, wrist = rig.mapping[side + "LowerArm"], rig.mapping[side + "Hand"]
    from_elbow = rot.rotate(rot.inverse(turns[0, elbow]), places[0] - places[0, elbow])
    bone = from_elbow[wrist]
    hand = rot.multiply(performance.bone(side + "Hand"), rot.inverse(rig.axes[side + "LowerArm"]))
    roll = rot.twist_angle(rot.multiply(rot.inverse(forearm), hand), rot.unit(bone))
    roll *= ease(np.abs(roll), np.pi, 2.0)  # No jump where the angle wraps round.
    shares = {}
    # Some rigs hang the forearm's twist bones from the upper arm.
    arm = skeleton.subtree(rig.mapping[side + "UpperArm"])
    for joint in set(arm) - {elbow, *skeleton.ancestry(elbow), *skeleton.subtree(wrist)}:
        share = from_elbow[joint] @ bone / (bone @ bone)
        off_axis = rot.length(from_elbow[joint] - share * bone)
        if -0.02 < share < 1.02 and off_axis < 0.03 * rot.length(bone):
            shares[joint] = share
    if max(shares.values(), default=0) < 0.1:
        shares = dict.fromkeys([elbow, *shares], 0.5)
    return {
        joint: rot.multiply(
            forearm, rot.multiply(rot.about(rot.unit(bone), roll * share), rig.held(elbow)[joint])
        )
        for joint, share in shares.items()
    }
