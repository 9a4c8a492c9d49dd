"""Poses a rig as a performance says."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from pipeline.motion import rotations as rot
from pipeline.motion.clip import Clip, rest_clip
from pipeline.motion.fingers import pose_fingers
from pipeline.motion.footlock import Footing, lock_feet
from pipeline.motion.humanoid import ANKLE_HEIGHT, BONES, SIDES, SPINE
from pipeline.motion.loops import Cycle, root_path
from pipeline.motion.performance import Performance
from pipeline.motion.rig import Rig
from pipeline.motion.rotations import UP
from pipeline.motion.signals import smooth
from pipeline.motion.travel import seen_from
from yellowman.animation.curves import ease
from yellowman.arrays import Floats

NATURAL = Footing()

_LONG_FOOT = 0.17  # m from ankle to ball, on the reference's legs
_WIDE_HIPS = 0.26
_SETTLING = 1.0  # s
_JITTER = 0.03  # s


def retarget(performance: Performance, rig: Rig, footing: Footing | None = NATURAL) -> Clip:
    """Bones keep their directions and travel scales with the legs. Then planted feet are held,
    unless `footing` is None.
    """
    if footing:
        performance = _suited_to(performance, rig)
    clip = rest_clip(rig.skeleton, performance.name, len(performance), rig.carrier)
    clip = replace(clip, frame_time=performance.frame_time)
    clip = clip.turned(_joint_rotations(performance, rig))
    positions = clip.world.positions
    pelvis = performance.pelvis * rig.size
    pelvis[:, 2] += rig.planted[:, 0].mean() - ANKLE_HEIGHT * rig.size
    shift = pelvis - positions[:, rig.joints("UpperLeg")].mean(1)

    # On its hands, a body stands as high as its arms are long, not its legs.
    on_hands = ease(performance.hand_height, 0.45, 0.15) * ease(performance.lift.min(1), 0.05, 0.4)
    wrists = positions[:, rig.joints("Hand"), 2].min(1) + shift[:, 2]
    raised = on_hands * (performance.hand_height * rig.size - wrists)
    shift[:, 2] += smooth(raised, 0.06, performance.frame_time)
    clip = replace(clip, translations=clip.translations + shift[:, None])
    return lock_feet(clip, rig, performance, footing) if footing else clip


def retarget_cycle(cycle: Cycle, rig: Rig, footing: Footing | None = NATURAL) -> Clip:
    """One cycle in place, with a closing frame that repeats the first."""
    count = len(cycle.local)
    # Locked between its own repeats, the middle cycle comes out very nearly periodic.
    each_side = int(np.ceil(_SETTLING / cycle.seconds))
    clip = retarget(cycle.travelled(2 * each_side + 1), rig, footing)
    clip = seen_from(clip, *root_path(cycle.velocity * rig.size, cycle.turn, clip.times))
    clip = clip[each_side * count : (each_side + 1) * count + 1]
    share = np.linspace(0, 1, count + 1)[:, None, None]
    error = rot.to_vector(rot.multiply(clip.rotations[0], rot.inverse(clip.rotations[-1])))
    rotations = rot.multiply(rot.from_vector(error * share), clip.rotations)
    translations = clip.translations + share * (clip.translations[0] - clip.translations[-1])
    clip = replace(clip, rotations=rotations, translations=translations)
    # Hips that rode inside the root's arc would go slower than it does.
    aside = clip.world.positions[:-1, rig.joints("UpperLeg")].mean((0, 1)) * (1, 1, 0)
    return replace(clip, translations=translations - aside * bool(cycle.speed))


def _suited_to(performance: Performance, rig: Rig) -> Performance:
    """Lays nearly flat planted feet flat, and tips outsize feet less, to spare the knees."""
    feet = [BONES.index(side + "Foot") for side in SIDES]
    rotations = performance.rotations.copy()
    level = rot.to_vector(rot.between(rot.rotate(rotations[:, feet], UP), UP))
    tilt = rot.length(level)
    nearly_flat = ease(tilt, np.radians(16), np.radians(3)) * performance.contacts.any(-1)
    outsize = rot.length(rig.balls).mean() / (_LONG_FOOT * rig.size)
    spared = max(0.0, 1 - outsize**-0.6) * ease(tilt, np.radians(110), np.radians(50))
    change = smooth(level * (nearly_flat * (1 - spared))[..., None], 0.06, performance.frame_time)
    change += level * spared[..., None]
    rotations[:, feet] = rot.multiply(rot.from_vector(change), rotations[:, feet])
    # Long feet and wide hips are levers that would turn the markers' jitter into jolts.
    hips = rig.skeleton.rest_positions[rig.joints("UpperLeg")]
    width = rot.length(hips[1] - hips[0]) / (_WIDE_HIPS * rig.size)
    for bones, lever in ((feet, outsize), ([0], width)):
        if lever > 1.1:
            blur = _JITTER * min(1.5 * float(lever - 1), 1.0)
            rotations[:, bones] = rot.normalise(
                smooth(rot.continuous(rotations[:, bones]), blur, performance.frame_time)
            )
    return replace(performance, rotations=rotations)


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
            turns[joint] = rot.mix(turns[low], turns[high], step / (len(between) + 1))
    for index, side in enumerate(SIDES):
        hand = side + "Hand"
        directions = performance.fingers[:, index]
        turns |= pose_fingers(
            directions, performance.bone(hand), skeleton, mapping[hand], rig.axes[hand], side
        )
        turns |= _forearm_twist(performance, rig, side, turns[mapping[side + "LowerArm"]])
    return turns


def _forearm_twist(
    performance: Performance, rig: Rig, side: str, forearm: Floats
) -> dict[int, Floats]:
    """Spreads the hand's roll along the forearm, so that the wrist is not wrung."""
    skeleton, rest = rig.skeleton, rig.skeleton.rest_positions
    elbow, wrist = rig.mapping[side + "LowerArm"], rig.mapping[side + "Hand"]
    bone = rest[wrist] - rest[elbow]
    hand = rot.multiply(performance.bone(side + "Hand"), rot.inverse(rig.axes[side + "LowerArm"]))
    roll = rot.twist_angle(rot.multiply(rot.inverse(forearm), hand), rot.unit(bone))
    roll *= ease(np.abs(roll), np.pi, 2.0)  # No jump where the angle wraps round.
    shares = {}
    for joint in set(skeleton.subtree(elbow)[1:]) - set(skeleton.subtree(wrist)):
        share = (rest[joint] - rest[elbow]) @ bone / (bone @ bone)
        off_axis = rot.length(rest[joint] - rest[elbow] - share * bone)
        if 0.1 < share <= 1 and off_axis < 0.03 * rot.length(bone):
            shares[joint] = share
    return {
        joint: rot.multiply(forearm, rot.about(rot.unit(bone), roll * share))
        for joint, share in (shares or {elbow: 0.5}).items()
    }
