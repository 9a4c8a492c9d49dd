"""Holds planted feet still and on the floor, by the least and smoothest change to the motion.

One least-squares problem over time shifts the pelvis and both feet and rebends both knees. The
bend is an unknown of its own because a nearly straight knee leaps for a millimetre of reach:
left to IK afterwards it would pop, but here the pelvis gives way instead.
"""

from dataclasses import dataclass, replace

import numpy as np

from pipeline.motion import rotations as rot
from pipeline.motion.banded import BandedLeastSquares, Term
from pipeline.motion.batched import bend_limbs
from pipeline.motion.clip import Clip
from pipeline.motion.ground import ANKLE, BALL
from pipeline.motion.humanoid import KNEE_HINGE, LEG_LENGTH, SIDES
from pipeline.motion.performance import Performance
from pipeline.motion.rig import Rig
from pipeline.motion.rotations import UP
from yellowman.algebra import ease
from yellowman.arrays import Bools, Floats

# The unknowns of a frame: the pelvis's shift, then for each leg its foot's shift and knee's bend.
_PELVIS, _FOOT, _KNEE, _UNKNOWNS = 0, (3, 7), (6, 10), 11

# Each weight turns a fault into metres of harm, on the reference's scale.
_ACCELERATION = 0.06**2  # a metre a second squared added to a foot or a knee
_PELVIS_ACCELERATION = 0.1**2
_PELVIS_SHIFT = (1.4, 1.4, 0.25)
_OFF_FLOOR = 10.0
_STRETCH = 150.0
_OVERSTRAIGHT = 3.0  # metres a radian that a knee bends backwards
_KNEE_TRAVEL = 0.21  # metres a radian of bend

_GENTLE = 10.0  # m/s² that may be added to a foot before it is resisted harder
_LIFTING = 0.9  # m/s
_LEEWAY = 0.003  # m that a foot may sink unresisted
_ROUNDS = 6


@dataclass(frozen=True)
class Footing:
    """How strictly feet are held, on the reference's scale."""

    grip: float = 5.0
    """The harm of a planted foot's sliding, a metre a second. A slow shuffle leaks through it."""
    swing_height: float = 0.0
    """What a foot that is not planted keeps above the floor."""
    straightest: float = float(np.radians(3))
    """The least bend of a knee."""


@dataclass(frozen=True)
class _Legs:
    """Both legs over time, on the reference's scale. Each array starts (frames, side)."""

    span: Floats
    """(3,) from hip to ankle."""
    bend: Floats
    squares: Floats
    product: Floats
    """The span's squared length is `squares + product * cos(bend)`."""
    feet: Floats
    """(point, 3), with heights measured from each point's planted height."""
    contacts: Bools
    """(point,)"""
    bearing: Floats
    """How firmly the foot rests on the floor itself, from 0 to 1."""
    clearance: Floats
    """The least height that the foot must keep."""

    def length(self, bend: Floats) -> Floats:
        return np.sqrt(self.squares + self.product * np.cos(bend))


def lock_feet(clip: Clip, rig: Rig, performance: Performance, footing: Footing) -> Clip:
    """`clip` is `performance` on `rig`, frame for frame, moved by the rig's carrier."""
    rotations, positions = clip.world
    hips, knees, ankles = rig.legs.T
    thigh, shin = (
        positions[:, knees] - positions[:, hips],
        positions[:, ankles] - positions[:, knees],
    )
    hinge = rot.rotate(rotations[:, hips], rot.rotate(rig.pair_axes("UpperLeg"), KNEE_HINGE))
    feet = rig.feet(clip)
    feet[..., 2] -= rig.planted
    legs = _measure(thigh / rig.size, shin / rig.size, hinge, feet / rig.size, performance, footing)
    change = _solve(legs, clip.frame_time, footing)

    pelvis = change[:, _PELVIS : _PELVIS + 3]
    span = rot.unit(legs.span + _foot_shifts(change) - pelvis[:, None])
    span *= rig.size * legs.length(legs.bend + change[:, _KNEE])[..., None]
    upper, lower = bend_limbs(thigh, shin, hinge, span)
    turns = {}
    for side, (hip, knee, ankle) in enumerate(rig.legs.tolist()):
        turns[hip] = rot.multiply(upper[:, side], rotations[:, hip])
        turns[knee] = rot.multiply(lower[:, side], rotations[:, knee])
        turns[ankle] = rotations[:, ankle]
    heights = feet[:, :, BALL, 2] + _foot_shifts(change)[..., 2] * rig.size
    turns |= _toes_above_floor(clip, rig, heights)
    moved = replace(clip, translations=clip.translations + rig.size * pelvis[:, None])
    return moved.turned(turns)


def _measure(
    thigh: Floats,
    shin: Floats,
    hinge: Floats,
    feet: Floats,
    performance: Performance,
    footing: Footing,
) -> _Legs:
    """The bones and the knee's unit `hinge` are (frames, side, 3) in the world."""
    along = [(bone * hinge).sum(-1) for bone in (thigh, shin)]
    a, b = (bone - hinge * part[..., None] for bone, part in zip((thigh, shin), along, strict=True))
    bend = np.arctan2((rot.cross(a, b) * hinge).sum(-1), (a * b).sum(-1))
    squares = sum(along) ** 2 + rot.length(a) ** 2 + rot.length(b) ** 2

    # Behind a kneeling leg, a foot bears too little weight to pull the body down to it.
    bearing = performance.grounded * (1 - 0.92 * ease(-rot.unit(shin)[..., 2], 0.2, -0.1))
    bearing *= ease(-(thigh + shin)[..., 2], 0.05, 0.2)  # One who lies down rests on the body.
    product = 2 * rot.length(a) * rot.length(b)
    return _Legs(
        thigh + shin,
        np.maximum(bend, footing.straightest),
        squares,
        product,
        feet,
        performance.contacts,
        bearing,
        _clearance(performance, footing.swing_height),
    )


def _clearance(performance: Performance, swing_height: float) -> Floats:
    """Holding a foot a moment longer must not leave it dragging through the swing that follows."""
    clearance = np.full(performance.lift.shape, swing_height)
    frames = np.arange(len(performance))
    for side in range(2):
        planted = np.r_[-np.inf, frames[performance.contacts[:, side].any(-1)], np.inf]
        following = np.searchsorted(planted, frames)
        away = np.minimum(planted[following] - frames, frames - planted[following - 1])
        clearance[:, side] = np.minimum(
            clearance[:, side], _LIFTING * away * performance.frame_time
        )
    return clearance - _LEEWAY


def _foot_shifts(change: Floats) -> Floats:
    return np.stack([change[:, start : start + 3] for start in _FOOT], axis=1)


def _solve(legs: _Legs, frame_time: float, footing: Footing) -> Floats:
    """(frames, unknowns). Reach and the floor are not linear, so it takes a few rounds."""
    fixed = _linear_terms(legs, frame_time, footing)
    change: Floats = np.zeros((len(legs.bend), _UNKNOWNS))
    lowest = legs.feet[..., 2].min(-1) - legs.clearance
    straight = np.zeros(lowest.shape, bool)
    planted = legs.contacts.max(-1)
    stiffness = np.ones(lowest[2:].shape)
    for _ in range(_ROUNDS):
        problem = fixed.copy()
        shifts = _foot_shifts(change)
        bend = np.maximum(legs.bend + change[:, _KNEE], footing.straightest)
        direction = rot.unit(legs.span + shifts - change[:, None, _PELVIS : _PELVIS + 3])
        length = legs.length(bend)
        slope = -legs.product * np.sin(bend) / (2 * length)
        gap = length - slope * (bend - legs.bend) - (direction * legs.span).sum(-1)
        sunk = lowest + shifts[..., 2] < 0
        # A foot let go after a long strain must not spring back.
        springing = rot.length(np.diff(shifts[..., :2], 2, axis=0)) / frame_time**2 / _GENTLE
        springing *= ~(planted[2:] & planted[1:-1] & planted[:-2])
        stiffness = np.maximum(stiffness, np.minimum(stiffness * springing, 20))
        for side in range(2):
            for axis in range(2):
                weight = np.sqrt(stiffness[:, side] ** 2 - 1) * _ACCELERATION / frame_time**2
                problem.add(_second_difference(_FOOT[side] + axis), 0.0, weight)
            terms: list[Term] = [(0, _KNEE[side], -slope[:, side])]
            for axis in range(3):
                along = direction[:, side, axis]
                terms += [(0, _FOOT[side] + axis, along), (0, _PELVIS + axis, -along)]
            problem.add(terms, gap[:, side], _STRETCH)
            problem.add(
                [(0, _FOOT[side] + 2, 1.0)],
                -lowest[:, side],
                (1 + 20 * legs.clearance[:, side].clip(0)) * _OFF_FLOOR * sunk[:, side],
            )
            problem.add(
                [(0, _KNEE[side], 1.0)],
                footing.straightest - legs.bend[:, side],
                _OVERSTRAIGHT * straight[:, side],
            )
        change = problem.solve()
        straight |= legs.bend + change[:, _KNEE] < 0
    change[:, _KNEE] = np.maximum(legs.bend + change[:, _KNEE], 0) - legs.bend
    return change


def _second_difference(unknown: int) -> list[Term]:
    return [(0, unknown, 1.0), (1, unknown, -2.0), (2, unknown, 1.0)]


def _linear_terms(legs: _Legs, frame_time: float, footing: Footing) -> BandedLeastSquares:
    problem = BandedLeastSquares(len(legs.bend), _UNKNOWNS)

    def keep_smooth(unknown: int, weight: float) -> None:
        problem.add(_second_difference(unknown), 0.0, weight / frame_time**2)

    for axis in range(3):
        problem.add([(0, _PELVIS + axis, 1.0)], 0.0, _PELVIS_SHIFT[axis])
        keep_smooth(_PELVIS + axis, _PELVIS_ACCELERATION)
    planted = legs.contacts.max(-1)
    held = planted[1:] & planted[:-1]
    on_ball = legs.contacts[1:, :, BALL] & legs.contacts[:-1, :, BALL]
    steps = np.diff(legs.feet, axis=0)
    # The foot rolls from heel to toe: the ball is the pivot whenever it is planted.
    pivot_steps = np.where(on_ball[..., None], steps[:, :, BALL], steps[:, :, ANKLE])
    leverage = LEG_LENGTH / np.maximum(rot.length(legs.span), 0.2)  # A folded leg swings further.
    heights = legs.feet[..., 2].min(-1)
    for side in range(2):
        problem.add([(0, _KNEE[side], 1.0)], 0.0, _KNEE_TRAVEL)
        keep_smooth(_KNEE[side], _KNEE_TRAVEL * _ACCELERATION)
        for axis in range(3):
            foot = _FOOT[side] + axis
            problem.add([(0, foot, 1.0), (0, _PELVIS + axis, -1.0)], 0.0, leverage[:, side])
            keep_smooth(foot, _ACCELERATION)
            weight = held[:, side] * footing.grip / frame_time
            problem.add([(0, foot, 1.0), (1, foot, -1.0)], pivot_steps[:, side, axis], weight)
        weight = legs.bearing[:, side] * _OFF_FLOOR
        problem.add([(0, _FOOT[side] + 2, 1.0)], -heights[:, side], weight)
    return problem


def _toes_above_floor(clip: Clip, rig: Rig, ball_lift: Floats) -> dict[int, Floats]:
    """Toes bend up as the heel rises. `ball_lift` is (frames, side) above the planted height."""
    turns = {}
    for index, side in enumerate(SIDES):
        if (toes := rig.mapping.get(side + "Toes")) is not None:
            now = clip.world.rotations[:, toes]
            forward = rot.rotate(now, rot.rotate(rig.axes[side + "Toes"], rot.FORWARD))
            length = max(float(rot.length(rig.skeleton.far_end(toes))), 0.06 * rig.size)
            lowest = np.arcsin(np.clip(-ball_lift[:, index] / length, -1, 0))
            angle = np.clip(lowest - np.arcsin(np.clip(forward[:, 2], -1, 1)), 0, np.radians(70))
            sole = rot.rotate(now, rot.rotate(rig.axes[side + "Toes"], UP))
            angle *= ease(sole[:, 2], -0.3, 0.1)  # A foot on its instep has no toes to bend.
            axis = rot.rotate(rig.axes[side + "Toes"], rot.RIGHT)
            turns[toes] = rot.multiply(now, rot.about(axis, angle))
    return turns
