"""Made-up rigs, and takes on them, whose every answer is known."""

import re
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from pipeline.motion import rotations as rot
from pipeline.motion.clip import Clip, local_rotations
from pipeline.motion.humanoid import BONES, REFERENCE, SIDES, SIGNS
from pipeline.motion.keyed import load_keyed
from pipeline.motion.space import AXES, Space
from tests.rig_families import EXTRAS, FAMILIES
from yellowman.animation.skeleton import Skeleton
from yellowman.paths import SOURCES

BUILDS = {
    "usual": {},
    "chibi": {"trunk": 1.7, "arm": 1.5, "head": 4.0, "wide": 2.2, "hand": 2.0},
    "ape": {"trunk": 1.3, "arm": 1.9, "wide": 1.6, "hand": 1.5},
    "stilts": {"trunk": 0.65, "arm": 0.75, "head": 0.7, "wide": 0.7, "hand": 0.7},
}
"""Sizes against the legs, which are always the reference's so that planted feet stay planted."""

RESTS = ("T", "A", "down", "bones")
"""In "bones", each bone lies along one axis at any roll, and the rest pose is a heap."""

_DIGIT_NAMES = ("thumb", "index", "middle", "ring", "pinky")


@dataclass(frozen=True)
class Design:
    family: str = "mixamo"
    build: str = "usual"
    rest: str = "T"
    extras: tuple[str, ...] = ()
    digits: int = 0
    palm_bones: bool = False
    end_sites: bool = True
    names: str = "own"
    """Or "meaningless", or "misleading": its own, dealt out to the wrong joints."""
    root: str | None = None
    """One more joint above all: on the "floor", "coincident" with the next, or "rotated"."""
    up: str = "+Z"
    unit: float = 1.0
    """Metres."""
    seed: int = 0
    """Of the facing, the order of children, the names and the bone roll."""


@dataclass(frozen=True, eq=False)
class Puppet:
    design: Design
    skeleton: Skeleton
    """In the file's units and axes."""
    mapping: dict[str, int]
    digits: dict[tuple[str, int], list[int]]
    """By side and digit, the three joints that curl."""
    space: Space
    """From the file to metres, Z up."""
    resting: np.ndarray
    """(joints, 4): from the T-pose to the rest pose, in our axes."""
    t_pose: np.ndarray
    """(joints, 3)"""

    def perform(self, motion, curl=0.0):
        """A clip as its file would have it, of `motion` on the reference. `curl` closes fingers."""
        skeleton = self.space.skeleton(self.skeleton)
        truth = np.tile(rot.IDENTITY, (len(motion), len(skeleton), 1))
        bones = {joint: BONES.index(bone) for bone, joint in self.mapping.items()}
        curled = {joint: key for key, joints in self.digits.items() for joint in joints}
        for joint, parent in enumerate(skeleton.parents):
            if joint in bones:
                truth[:, joint] = motion.world.rotations[:, bones[joint]]
            elif joint:
                truth[:, joint] = truth[:, parent]
            if joint in curled and curled[joint][1]:
                bend = rot.about(rot.FORWARD, SIGNS[curled[joint][0]] * curl)
                truth[:, joint] = rot.multiply(truth[:, joint], bend)
        world = rot.multiply(truth, rot.inverse(self.resting))
        places = self._places(motion, skeleton, world)
        steps = places - np.where(skeleton.parents[:, None] < 0, 0, places[:, skeleton.parents])
        offsets = rot.rotate(rot.inverse(world[:, skeleton.parents]), steps)
        offsets[:, 0] = steps[:, 0]
        moving = np.flatnonzero(np.abs(offsets - skeleton.offsets).max((0, 2)) > 1e-9).tolist()
        moving = tuple(sorted({self.mapping["Hips"], *moving}))
        local = local_rotations(skeleton, world)
        clip = Clip(motion.name, skeleton, motion.frame_time, local, moving, offsets[:, moving])
        return self.space.inverse.clip(clip)

    def _places(self, motion, skeleton, world):
        """(frames, joints, 3). Thighs stay with the hips and feet with the shins, as IK has it."""
        mapping, t_pose = self.mapping, self.t_pose
        anchors = dict(enumerate(skeleton.parents))
        for side in SIDES:
            anchors[mapping[side + "UpperLeg"]] = mapping["Hips"]
            anchors[mapping[side + "Foot"]] = mapping[side + "LowerLeg"]
        turns = rot.multiply(world, self.resting)
        pelvis = motion.world.positions[:, [BONES.index(side + "UpperLeg") for side in SIDES]]
        socket = t_pose[[mapping[side + "UpperLeg"] for side in SIDES]].mean(0)

        @cache
        def place(joint):
            if joint == mapping["Hips"]:
                return pelvis.mean(1) + rot.rotate(turns[:, joint], t_pose[joint] - socket)
            if joint == 0:
                return np.tile(t_pose[0], (len(motion), 1))
            anchor = anchors[joint]
            return place(anchor) + rot.rotate(turns[:, anchor], t_pose[joint] - t_pose[anchor])

        return np.stack([place(joint) for joint in range(len(skeleton))], axis=1)

    def bone(self, clip, bone):
        """(frames, 4): the true rotation from the T-pose of a bone, in a clip in our axes."""
        joint = self.mapping[bone]
        return rot.multiply(clip.world.rotations[:, joint], self.resting[joint])


@cache
def keyed(name):
    return load_keyed(SOURCES / f"clips/keyed/{name}.toml")


def random_design(seed, **fixed):
    random = np.random.default_rng(seed)

    def one_of(*choices):
        return choices[random.integers(len(choices))]

    design = Design(
        family=one_of(*FAMILIES),
        build=one_of("usual", *BUILDS),
        rest=one_of(*RESTS),
        extras=tuple(extra for extra in EXTRAS if random.random() < 0.2),
        digits=one_of(0, 0, 3, 4, 5, 5),
        palm_bones=one_of(False, True),
        end_sites=one_of(False, True),
        names=one_of("own", "meaningless"),
        root=one_of(None, None, "floor", "coincident", "rotated"),
        up=one_of("+Y", "+Y", "+Z", "+Z", "+X", "-Y"),
        unit=one_of(1.0, 0.01, 0.0254, 0.001, 0.37),
        seed=seed,
    )
    design = replace(design, **fixed)
    # Loose feet can be told from props only in a rest pose that stands.
    heap = design.rest == "bones" and design.family == "quaternius"
    return replace(design, rest="T") if heap else design


def make_puppet(design, outline=None):
    random = np.random.default_rng(design.seed)
    marks = _landmarks(BUILDS[design.build])
    joints = {}
    _parse(outline or FAMILIES[design.family], marks, joints)
    for extra in design.extras:
        _parse(EXTRAS[extra], marks, joints)
    if design.digits and design.family not in ("cmu", "smpl", "kaykit"):  # They have stubs.
        _parse(_hands(design, BUILDS[design.build].get("hand", 1)), marks, joints)
    top = next(iter(joints))
    if design.root:
        place = joints[top].place * (design.root == "coincident")
        joints[top].parent, top = "Reference", "Reference"
        joints[top] = _Joint(None, place, None)

    names, waiting = [], [top]
    while waiting:
        names.append(waiting.pop())
        children = [name for name, joint in joints.items() if joint.parent == names[-1]]
        waiting += random.permutation(children).tolist()
    parents = np.array([-1, *(names.index(joints[name].parent) for name in names[1:])], np.int32)
    places = np.array([joints[name].place for name in names])
    offsets = np.vstack([places[0], places[1:] - places[parents[1:]]])
    mapping = {joints[name].bone: i for i, name in enumerate(names) if joints[name].bone}
    tips = np.zeros_like(offsets)
    if design.end_sites:
        for leaf in set(range(len(names))) - set(parents):
            tips[leaf] = _tip(joints[names[leaf]], offsets[leaf], marks)
    t_pose = Skeleton(tuple(names), parents, offsets, tips)

    resting = _resting(design, t_pose, mapping, random)
    offsets = np.vstack([offsets[0], rot.rotate(resting[parents[1:]], offsets[1:])])
    skeleton = Skeleton(_names(design, names, random), parents, offsets, rot.rotate(resting, tips))
    level = [axis for axis in AXES.values() if axis @ AXES[design.up] == 0]
    space = Space.of(AXES[design.up], level[random.integers(4)], design.unit)
    digits = {
        (side, index): [names.index(f"{side}_{digit}{n}") for n in (1, 2, 3)]
        for side in SIDES
        for index, digit in enumerate(_DIGIT_NAMES)
        if f"{side}_{digit}1" in names
    }
    return Puppet(design, space.inverse.skeleton(skeleton), mapping, digits, space, resting, places)


def degrees_between(a, b):
    """Between rotations (..., 4)."""
    return np.degrees(rot.angle_between(a, b))


@dataclass
class _Joint:
    parent: str | None
    place: np.ndarray
    bone: str | None


def _landmarks(build):
    """The right side of a T-pose."""
    sizes = dict.fromkeys(("Spine", "Chest", "UpperChest", "Neck", "Head"), build.get("trunk", 1))
    sizes["Shoulder"] = np.array([build.get("wide", 1), 1, build.get("trunk", 1)])
    sizes |= {"UpperArm": build.get("wide", 1)}
    sizes |= dict.fromkeys(("LowerArm", "Hand"), build.get("arm", 1))
    marks = {}
    for bone, parent, offset in zip(BONES, REFERENCE.parents, REFERENCE.offsets, strict=True):
        if "Left" not in bone:
            name = bone.removeprefix("Right")
            above = marks[BONES[parent].removeprefix("Right")] if parent >= 0 else 0
            marks[name] = above + offset * sizes.get(name, 1)
    marks["Crown"] = marks["Head"] + (0, 0, 0.21 * build.get("head", 1))
    marks["HandEnd"] = marks["Hand"] + (0.18 * build.get("hand", 1), 0, 0)
    marks["ToeEnd"] = marks["Toes"] + (0, 0.07, 0)
    return marks


def _parse(outline, marks, joints):
    for line in filter(None, map(str.strip, outline.splitlines())):
        for side in SIDES if "{" in line else ("Right",):
            words = line.format(Left=side, left=side.lower(), L=side[0], l=side[0].lower()).split()
            parent = words.pop(0)[:-1] if words[0].endswith(":") else None
            if parent and parent.startswith("="):
                parent = next((n for n, joint in joints.items() if joint.bone == parent[1:]), None)
                if parent is None:
                    continue
            for word in words:
                name, bone, place = re.fullmatch(r"([^=@]+)(?:=(\w+))?(?:@(.+))?", word).groups()
                at = _place(place or bone, marks) * (SIGNS[side], 1, 1)
                joints[name] = _Joint(parent, at, side + bone if bone and "{" in line else bone)
                parent = name


def _place(text, marks):
    start, end, share, shift = re.fullmatch(
        r"([A-Za-z]+)?(?:~(\w+)\*([\d.]+))?\+?(.+)?", text
    ).groups()
    place = marks[start] if start else np.zeros(3)
    if end:
        place = place + float(share) * (marks[end] - place)
    return place + (np.array(shift.split(","), float) if shift else 0)


def _hands(design, size):
    def chain(digit, *points):
        first = 4 - len(points)
        return "={Left}Hand: " + " ".join(
            f"{{Left}}_{digit}{n}@Hand+" + ",".join(f"{size * x:.4f}" for x in point)
            for n, point in enumerate(points, first)
        )

    lines = [chain("thumb", (0.025, 0.025, -0.01), (0.05, 0.05, -0.02), (0.075, 0.07, -0.025))]
    count = design.digits - 1
    for digit, y in zip(_DIGIT_NAMES[1:], np.linspace(0.03, -0.03, count), strict=False):
        short = 1 - 0.1 * (y < -0.02)
        palm = [(0.03, y / 2, 0)] * design.palm_bones
        lines.append(chain(digit, *palm, *((x * short, y, 0) for x in (0.095, 0.135, 0.16))))
    return "\n".join(lines)


def _tip(joint, offset, marks):
    bone = re.sub("Left|Right", "", joint.bone or "")
    end = {"Head": "Crown", "Hand": "HandEnd", "Toes": "ToeEnd", "Foot": "Toes"}.get(bone)
    if end:
        return (marks[end] - marks[bone]) * (-1 if "Left" in joint.bone else 1, 1, 1)
    return 0.02 * rot.unit(offset)


def _resting(design, t_pose, mapping, random):
    resting = np.tile(rot.IDENTITY, (len(t_pose), 1))
    if design.rest == "bones":
        axis = np.eye(3)[random.integers(3)]
        for joint, children in enumerate(t_pose.children):
            main = [child for child in children if child in mapping.values()] or children
            bone = t_pose.offsets[main[0]] if main else t_pose.tips[joint]
            swing = rot.between(
                next(v for v in (bone, t_pose.offsets[joint], axis) if v.any()), axis
            )
            resting[joint] = rot.multiply(rot.about(axis, random.uniform(0, 2 * np.pi)), swing)
    elif design.rest != "T":
        drop, elbow = np.radians((45, 25) if design.rest == "A" else (88, 0))
        for side, sign in SIGNS.items():
            upper = rot.about(rot.FORWARD, sign * drop)
            resting[t_pose.subtree(mapping[side + "UpperArm"])] = upper
            lower = rot.multiply(upper, rot.about(rot.UP, sign * elbow))
            resting[t_pose.subtree(mapping[side + "LowerArm"])] = lower
    if design.root == "rotated":
        resting[0] = rot.about(rot.RIGHT, np.pi / 2)
        if design.rest != "bones":
            resting = rot.multiply(resting[0], np.vstack([rot.IDENTITY, resting[1:]]))
    return resting


def _names(design, names, random):
    if design.names == "own":
        return tuple(names)
    order = random.permutation(len(names))
    return tuple(names[i] if design.names == "misleading" else f"Bone.{i:03}" for i in order)
