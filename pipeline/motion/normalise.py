"""From a clip as its file has it to a level, clean performance on the humanoid."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from pipeline.motion import ground
from pipeline.motion import rotations as rot
from pipeline.motion.calibration import SHORTEST_FOOT, Calibration, calibrate, toe_offset
from pipeline.motion.clip import Clip
from pipeline.motion.fingers import DIGITS, PHALANGES, read_fingers
from pipeline.motion.ground import ANKLE, BALL
from pipeline.motion.humanoid import (
    ANKLE_HEIGHT,
    BONES,
    HINGES,
    LEG_LENGTH,
    LIMB_BONES,
    REFERENCE,
    SIDES,
    reference_offset,
)
from pipeline.motion.mapping import JointMap, is_mirrored
from pipeline.motion.mending import mended
from pipeline.motion.performance import Performance
from pipeline.motion.rotations import UP
from pipeline.motion.space import AXES, Space, find_up, leg_length, mirror
from yellowman.algebra import ease
from yellowman.arrays import Bools, Floats
from yellowman.errors import UserError

_A_FEW_STEPS = 0.3  # m of climb


@dataclass(frozen=True, eq=False)
class Take:
    source: Clip
    """The performer's own skeleton, scaled to match `performance` but in the file's axes."""
    placement: tuple[Floats, Floats]
    """The turn (4,) and then the shift (3,) that put it where `performance` is."""
    mapping: JointMap
    performance: Performance
    up: str
    """The file's up axis, such as "+Y"."""
    leg: float
    """Thigh plus shin in the file's units."""
    rest_is_standing: bool
    first_frame: int
    """Where it starts in its file, counted from 0."""
    notes: tuple[str, ...]
    """What was mended, a line each."""

    @cached_property
    def clip(self) -> Clip:
        """The performer's own skeleton, moved and scaled to match `performance`."""
        return self.source.placed(*self.placement)

    @property
    def contacts(self) -> Bools:
        return self.performance.contacts

    def cut(self, frames: slice) -> "Take":
        """`frames` are counted as the file has them."""
        count = self.first_frame + len(self.source)
        start, stop, _ = frames.indices(count)
        if (frames.stop or 0) > count or stop <= max(start, self.first_frame):
            have = f"{self.first_frame}:{count}"
            raise UserError(f"the frame range is empty or lies outside this take's {have}.")
        start = max(start, self.first_frame)
        kept = slice(start - self.first_frame, stop - self.first_frame)
        source, performance = self.source[kept], self.performance[kept]
        return replace(self, source=source, performance=performance, first_frame=start)


def normalise(raw: Clip, mapping: JointMap, up: str | None = None, exact: bool = False) -> Take:
    """`up` is the file's up axis where that is known.

    An `exact` clip, such as a keyed one, has no false frames, a level floor at zero, and feet
    that are flat at rest.
    """
    leg = leg_length(raw, mapping)
    notes: list[str] = []
    raw, dropped = (raw, 0) if exact else mended(raw, mapping, leg, notes)
    if is_mirrored(raw, mapping):
        raw = mirror(AXES["+Y" if up and "X" in up else "+X"]).clip(raw)
        notes.append("undid a mirror image: the joints called left were on the performer's right")
    calibration = calibrate(raw, mapping)
    up = up or find_up(raw, mapping, calibration)
    scaled = Space(rot.IDENTITY, LEG_LENGTH / leg)
    source = replace(
        raw, skeleton=scaled.skeleton(raw.skeleton), translations=scaled.track(raw.translations)
    )
    body = _Body(source, mapping, calibration)
    body.turn(rot.between(AXES[up], UP))

    footsteps = _find_footsteps(body, raw.frame_time, exact, notes)
    floor = footsteps.floor
    performance = Performance(
        raw.name,
        raw.frame_time,
        _bone_rotations(body),
        body.pelvis() - floor * UP,
        footsteps.lift,
        footsteps.contacts,
        footsteps.stance,
        footsteps.grounded,
        body.pair("Hand")[..., 2].min(1) - floor,
        _finger_directions(source, mapping, calibration),
    )
    placement, standing = (body.turned_by, -floor * UP), calibration.upright is not None
    return Take(source, placement, mapping, performance, up, leg, standing, dropped, tuple(notes))


def facing_forward(take: Take) -> Take:
    """Starting over the origin and facing +Y."""
    performance = take.performance
    first_second = performance[: max(1, round(1 / performance.frame_time))]
    yaw = -float(first_second.facing().mean())
    turn = rot.about(UP, yaw)
    shift = -rot.rotate(turn, performance.pelvis[0] * (1, 1, 0))
    placement = rot.multiply(turn, take.placement[0]), rot.rotate(turn, take.placement[1]) + shift
    return replace(take, placement=placement, performance=performance.moved(yaw, shift))


class _Body:
    """The mapped joints in the world, by bone. It changes in place: it may be an hour long."""

    def __init__(self, clip: Clip, mapping: JointMap, calibration: Calibration) -> None:
        rotations, positions = clip.poses(list(mapping.values()))
        self.rotations = dict(zip(mapping, rotations.swapaxes(0, 1), strict=True))
        self.positions = dict(zip(mapping, positions.swapaxes(0, 1), strict=True))
        self.axes = dict(calibration.axes)
        self.turned_by = rot.IDENTITY
        self._toes = [toe_offset(clip.skeleton, mapping, side) for side in SIDES]

    def turn(self, turn: Floats) -> None:
        self.turned_by = rot.multiply(turn, self.turned_by)
        for bone in self.rotations:
            self.rotations[bone][:] = rot.multiply(turn, self.rotations[bone])
            self.positions[bone][:] = rot.rotate(turn, self.positions[bone])

    def lay_feet_flat(self, flat: Bools, normal: Floats) -> None:
        """Corrects the feet's calibration by the frames (frames, side) in which they lie flat."""
        for (index, side), bone in product(enumerate(SIDES), ("Foot", "Toes")):
            if side + bone in self.axes:
                guess, turns = self.axes[side + bone], self.rotations[side + bone]
                self.axes[side + bone] = ground.flat_axes(guess, turns[flat[:, index]], normal)

    def bone(self, name: str) -> Floats:
        """(frames, 4) from the reference's T-pose."""
        return rot.multiply(self.rotations[name], self.axes[name])

    def pair(self, bone: str) -> Floats:
        """(frames, side, 3) for a bone named without its side."""
        return np.stack([self.positions[side + bone] for side in SIDES], axis=1)

    def pelvis(self) -> Floats:
        return self.pair("UpperLeg").mean(1)

    def soles(self) -> Floats:
        """(frames, side, 3): each foot's up vector."""
        return np.stack([rot.rotate(self.bone(side + "Foot"), UP) for side in SIDES], axis=1)

    def balls(self) -> Floats:
        """(side, 3) from the ankle to the ball of a flat foot that points along +Y."""
        marked = rot.rotate(rot.inverse([self.axes[side + "Foot"] for side in SIDES]), self._toes)
        long_enough = rot.length(marked)[:, None] > SHORTEST_FOOT
        return np.where(long_enough, marked, reference_offset("LeftToes"))

    def feet(self) -> Floats:
        """(frames, side, point, 3)"""
        turns = np.stack([self.bone(side + "Foot") for side in SIDES], axis=1)
        ankles = self.pair("Foot")
        return np.stack([ankles, ankles + rot.rotate(turns, self.balls())], axis=2)


class _Footsteps(NamedTuple):
    """The floor's height, and the tracks of `Performance` that are measured from it."""

    floor: float
    lift: Floats
    contacts: Bools
    stance: Bools
    grounded: Bools


def _find_footsteps(body: _Body, frame_time: float, exact: bool, notes: list[str]) -> _Footsteps:
    """Levels `body` and lays its feet flat on the way, and adds to `notes`."""
    feet, pelvis = body.feet(), body.pelvis()
    belt = ground.find_belt(feet[:, :, BALL], pelvis, frame_time) * (not exact)
    travel = -np.arange(len(feet))[:, None] * frame_time * belt
    still = ground.find_still(feet + travel[:, None, None], pelvis + travel, frame_time)
    bearing = ground.find_bearing(feet, pelvis, still) & (not exact)
    soles = body.soles()
    flat = ground.find_flat(feet, bearing & still[..., ANKLE], soles, frame_time)
    slope = UP if belt.any() else ground.find_slope(feet, bearing)
    climbs = ground.is_climb(slope)
    if not climbs:
        body.turn(rot.between(slope, UP))
        feet, pelvis = body.feet(), body.pelvis()
        if (tilt := np.degrees(np.arccos(slope[2]))) > 0.2:
            notes.append(f"levelled a floor that tilts by {tilt:.1f}°")
    body.lay_feet_flat(flat, ground.underfoot(slope, soles[flat]))

    planted = _planted_heights(body, feet, bearing, climbs)
    if exact:
        planted += ANKLE_HEIGHT - planted[:, :1]
    floor = float(planted[:, ANKLE].mean() - ANKLE_HEIGHT)
    lift = feet[..., 2] - planted
    contacts = ground.find_contacts(lift, still, pelvis[:, 2] - floor, frame_time)
    stance = ground.find_stance(feet + travel[:, None, None], pelvis + travel, contacts, frame_time)
    grounded = ground.find_grounded(feet, lift, contacts)
    if belt.any():
        notes.append("goes on the spot, as on a treadmill, so its feet slide as the source's do")
        contacts &= ground.find_still(feet, pelvis, frame_time)
    return _Footsteps(floor, lift.min(-1), contacts, stance, grounded)


def _planted_heights(body: _Body, feet: Floats, bearing: Bools, climbs: bool) -> Floats:
    """(side, point): the height of each ankle and ball when the foot is flat on the floor."""
    below_ankle = np.column_stack([np.zeros(2), body.balls()[:, 2]])
    ankles = (feet[..., 2] - below_ankle).min(-1)
    if climbs and np.ptp(ankles[bearing]) > _A_FEW_STEPS:
        return below_ankle + ankles.min()
    lowest = np.percentile(np.min([each[:, 2] for each in body.positions.values()], axis=0), 5)
    on_floor = bearing & (ankles < lowest + 0.2)
    if not on_floor.any():
        # Nothing stands, so the body lies on the floor, or else swims or falls above it.
        upright = np.median(body.pelvis()[:, 2]) > lowest + 0.5
        floor = 0.0 if lowest > (0.0 if upright else 0.3) else lowest - 0.02
        return below_ankle + floor + ANKLE_HEIGHT
    on_floor &= ankles < np.percentile(ankles[on_floor], 5) + 0.06
    for side in range(2):
        own = ankles[on_floor[:, side], side]
        below_ankle[side] += np.median(own if len(own) else ankles[on_floor])
    return below_ankle


def _bone_rotations(body: _Body) -> Floats:
    """(frames, bones, 4). A bone that the skeleton lacks follows its parent."""
    limbs: dict[str, Floats] = {}
    for side, bones in product(SIDES, LIMB_BONES.values()):
        limbs |= _hinged_limb(body, *(side + bone for bone in bones))
    rotations = np.empty((len(body.positions["Hips"]), len(BONES), 4))
    for index, (bone, parent) in enumerate(zip(BONES, REFERENCE.parents, strict=True)):
        if bone in limbs:
            turn = limbs[bone]
        elif bone in body.axes:
            turn = body.bone(bone)
        elif bone == "Neck" and "Head" in body.axes:
            turn = rot.mix(rotations[:, parent], body.bone("Head"), 0.5)
        else:
            turn = rotations[:, parent]
        rotations[:, index] = rot.continuous(turn)
    return rotations


def _hinged_limb(body: _Body, upper: str, lower: str, end: str) -> dict[str, Floats]:
    """The two long bones, pointing as they do and rolled so that the joint between is a hinge."""
    first = rot.unit(body.positions[lower] - body.positions[upper])
    second = rot.unit(body.positions[end] - body.positions[lower])
    along, hinge = reference_offset(lower), HINGES[upper]
    # The plane of a bent limb shows its roll better than the joint's own rotation does.
    bend = np.arccos(np.clip((first * second).sum(-1), -1, 1))
    trust = ease(bend, np.radians(15), np.radians(50))[:, None]
    stated, seen = rot.rotate(body.bone(upper), hinge), rot.unit(rot.cross(first, second))
    turn = rot.aim(along, first, hinge, (1 - trust) * stated + trust * seen)
    return {upper: turn, lower: rot.aim(along, second, hinge, rot.rotate(turn, hinge))}


def _finger_directions(clip: Clip, mapping: JointMap, calibration: Calibration) -> Floats:
    directions = np.zeros((len(clip), len(SIDES), DIGITS, PHALANGES, 3), np.float32)
    for index, side in enumerate(SIDES):
        wrist, axes = mapping[side + "Hand"], calibration.axes[side + "Hand"]
        read_fingers(clip, wrist, calibration.hands[side], axes, directions[:, index])
    return directions
