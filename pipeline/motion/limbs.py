"""Finds pairs of arms and legs in a tree of joints, by their proportions."""

import math
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from pipeline.motion import rotations as rot
from pipeline.motion.clip import Clip
from pipeline.motion.hints import suggests

LIMB_BONES = {"leg": ("UpperLeg", "LowerLeg", "Foot"), "arm": ("UpperArm", "LowerArm", "Hand")}

# The usual distance from the fork to the limb's start, as a share of the limb, and its spread.
_LEAD_IN = {"leg": (0.14, 0.15), "arm": (0.38, 0.22)}
_HINT = 1.5
_LONGEST_CHAIN = 14


@dataclass(frozen=True)
class Limb:
    chain: list[int]
    """From the joint after the fork to the farthest leaf."""
    joints: tuple[int, int, int]
    """Hip, knee and ankle; or shoulder, elbow and wrist."""
    lengths: tuple[float, float]
    misfit: float
    """Near zero for human proportions; below zero when the names agree too."""


@dataclass(frozen=True)
class Pair:
    fork: int
    limbs: tuple[Limb, Limb]
    misfit: float

    @property
    def length(self) -> float:
        return min(sum(limb.lengths) for limb in self.limbs)


class Tree:
    """A skeleton with a few poses of it, in any one unit."""

    def __init__(self, sample: Clip) -> None:
        skeleton, positions = sample.skeleton, sample.world.positions
        self.skeleton, self.positions = skeleton, positions
        self.bone = np.median(rot.length(positions - positions[:, skeleton.parents]), axis=0)
        self.bone[0] = 0
        # The longest way from each joint down to an end.
        self.reach = rot.length(skeleton.tips)
        for joint in range(len(skeleton) - 1, 0, -1):
            parent = skeleton.parents[joint]
            self.reach[parent] = max(self.reach[parent], self.reach[joint] + self.bone[joint])
        # A joint that turns only about its own bone is part of a forearm, not a wrist.
        self.only_twists = np.zeros(len(skeleton), bool)
        for joint, parent in enumerate(skeleton.parents[1:], 1):
            axes, bone = sample.rotations[:, parent, :3], rot.unit(skeleton.offsets[joint])
            bends = rot.length(np.cross(axes, bone)).max()
            self.only_twists[parent] |= bone.any() and bends < 0.02 * np.abs(axes).max()

    def chain(self, joint: int) -> list[int]:
        chain = [joint]
        while children := self.skeleton.children[chain[-1]]:
            chain.append(max(children, key=lambda child: self.reach[child] + self.bone[child]))
        return chain

    def distance(self, a: int, b: int) -> float:
        return float(rot.length(self.positions[:, a] - self.positions[:, b]).mean())

    def pairs(self, kind: str) -> list[Pair]:
        """Every two branches of one fork that could be the two legs, or the two arms."""
        forks = [each for each in enumerate(self.skeleton.children) if len(each[1]) > 1]
        size = max((sorted(self.reach[children])[-2] for _, children in forks), default=0)
        found = []
        for fork, children in forks:
            longest = sorted(children, key=lambda child: -self.reach[child])[:12]
            starts = sorted(child for child in longest if self.reach[child] > 0.2 * size)
            for first, second in combinations([self._limbs(fork, j, kind) for j in starts], 2):
                choices = [
                    Pair(fork, (a, b), (a.misfit + b.misfit) / 2 + 15 * unlike)
                    for a, b in product(first, second)
                    if (unlike := np.abs(np.log(np.divide(a.lengths, b.lengths))).max()) < 0.3
                ]
                found += sorted(choices, key=lambda pair: pair.misfit)[:1]
        return found

    def _limbs(self, fork: int, start: int, kind: str) -> list[Limb]:
        """The few best ways to read one branch as a limb."""
        chain = self.chain(start)
        near = chain[:_LONGEST_CHAIN]
        points = self.positions[:, near]
        apart = rot.length(points[:, :, None] - points[:, None]).mean(0)
        along = np.cumsum(self.bone[near])
        names = [self.skeleton.names[joint] for joint in near]
        hinted = [[suggests(name, bone) for name in names] for bone in LIMB_BONES[kind]]
        usual_lead, lead_spread = _LEAD_IN[kind]
        # Fingers fan out from the wrist.
        digits = [np.clip(len(self.skeleton.children[j]) - 1, 0, 4) * (kind == "arm") for j in near]
        limbs = []
        for a, b, c in combinations(range(len(near)), 3):
            upper, lower = apart[a, b], apart[b, c]
            if min(upper, lower) <= 0.2 * (span := upper + lower):
                continue
            # Twist bones lie along a straight bone; a real joint inside one would bend it.
            crooked = (along[c] - along[a]) / span - 1
            beyond = self.reach[near[c]] / span
            misfit = (
                (math.log(upper / lower) / 0.3) ** 2
                + ((self.distance(fork, near[a]) / span - usual_lead) / lead_spread) ** 2
                + min(((beyond - 0.25) / 0.2) ** 2, 3 + beyond)
                + 60 * crooked
                - _HINT * (hinted[0][a] + hinted[1][b] + hinted[2][c])
                - 0.8 * digits[c]
                + 3 * self.only_twists[near[c]]
                # Of joints in one place, the last turns the bone, and the first carries the end.
                + 1e-3 * (c - a - b)
            )
            limbs.append(Limb(chain, (near[a], near[b], near[c]), (upper, lower), misfit))
        return sorted(limbs, key=lambda limb: limb.misfit)[:5]
