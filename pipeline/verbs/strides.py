"""Finds the steady strides in a take."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from pipeline.motion import rotations as rot
from pipeline.motion.humanoid import BONES, SIDES, both_bones
from pipeline.motion.loops import Cycle, close_loop, complete_by_mirroring
from pipeline.motion.performance import Performance, pose_difference
from pipeline.motion.rotations import FORWARD, RIGHT, UP
from pipeline.motion.signals import spans
from yellowman.algebra import ease
from yellowman.animation.table import STEP_EVENTS
from yellowman.arrays import Bools, Floats, Ints

FRAMES = 64
"""Every stride is resampled to this many frames, so that strides can be compared and averaged."""
PHASES = np.arange(FRAMES) / FRAMES

_SHORTEST_SWING, _SHORTEST_STANCE = 0.1, 0.03  # s
_CYCLE_SECONDS = (0.42, 2.6)
_FLYING = 0.88  # Both stance shares together.
_DOUBLE_SUPPORT, _LEAST_STANCE = 0.055, 0.24  # Shares of a cycle.
_FLAT = np.radians(5)
_SKIMMING = 0.025  # m
_TURNING = np.radians(20)  # a second
_SLOWEST = 0.15  # m/s


@dataclass(frozen=True, eq=False)
class Stride:
    cycle: Cycle
    """It starts as the left foot strikes."""
    step: float
    """The share of the cycle at which the right foot strikes."""
    stances: Floats
    """(2,): the share of the cycle that each foot spends on the ground."""
    unsteadiness: float
    """0 is perfectly steady, and 1 barely usable."""
    takes: tuple[str, ...]
    named: Mapping[str, float] = field(default_factory=dict)
    """Adverbs that cannot be measured, such as a mood."""

    @property
    def flies(self) -> bool:
        return bool(self.stances.sum() < _FLYING)

    def mirrored(self) -> "Stride":
        cycle = self.cycle.mirrored().at(PHASES + self.step)
        return replace(self, cycle=cycle, step=1 - self.step, stances=self.stances[::-1])

    def planted(self) -> Bools:
        """(FRAMES, side), from the keytimes."""
        return (PHASES[:, None] - (0, self.step) + 0.5 / FRAMES) % 1 <= self.stances + 1 / FRAMES

    def with_clean_contacts(self) -> "Stride":
        """Each foot is planted for the whole of its stance, and at no other time."""
        local, planted = self.cycle.local, self.planted()
        if self.flies:
            local = self._landing_on_the_balls()
        # A foot pivots on its heel while its toes are up, and otherwise on its ball.
        feet = local.rotations[:, both_bones("Foot")]
        toes_up = rot.rotate(feet, FORWARD)[..., 2]
        contacts = np.stack([toes_up > -_FLAT, toes_up < _FLAT], axis=-1) & planted[..., None]
        # On a ramp or stairs, the floor is wherever the feet are.
        floor = np.median(local.lift[planted]) * (not local.grounded[local.contacts.any(-1)].all())
        local = replace(
            local, contacts=contacts, grounded=planted, pelvis=local.pelvis - floor * UP
        )
        return replace(self, cycle=replace(self.cycle, local=local))

    def _landing_on_the_balls(self) -> Performance:
        """A run's stance is too short to blend a heel strike with a forefoot one cleanly."""
        local = self.cycle.local
        rotations = local.rotations.copy()
        for side, strike in enumerate((0, self.step)):
            foot, toes = (BONES.index(SIDES[side] + bone) for bone in ("Foot", "Toes"))
            toes_up = np.arcsin(rot.rotate(rotations[:, foot], FORWARD)[:, 2].clip(0, 1))
            since = (PHASES - strike) % 1
            share = np.maximum(
                ease(since, 0.8, 1.0), ease(since, self.stances[side] + 0.1, self.stances[side])
            )
            tip = rot.about(
                rot.unit(rot.rotate(rotations[:, foot], RIGHT) * (1, 1, 0)), -toes_up * share
            )
            rotations[:, [foot, toes]] = rot.multiply(tip[:, None], rotations[:, [foot, toes]])
        return replace(local, rotations=rotations)


def find_strides(
    performance: Performance, strikes: Mapping[str, Sequence[float]] | None = None
) -> tuple[list[Stride], str]:
    """The usable strides; and if there are none, why.

    `strikes` gives the frames of "left_step" and "right_step", in place of those detected.
    """
    if not strikes and _is_one_loop(performance):
        performance = close_loop(performance).travelled(3)
    planted = _planted(performance)
    edges = np.diff(planted.astype(int), axis=0)
    # Strikes, then toe-offs, each by side. A stride may be cut at either.
    events: list[list[Ints]] = [
        [np.flatnonzero(edges[:, side] == way) + 1 for side in range(2)] for way in (1, -1)
    ]
    if strikes:
        events = [[np.rint(strikes.get(name, ())).astype(int) for name in STEP_EVENTS]]
    reasons: list[str] = []
    for cycles in (_whole_strides(performance, events), _single_steps(performance, events)):
        strides = []
        for cycle, window in cycles:
            found = _as_stride(cycle, window)
            if isinstance(found, str):
                reasons.append(found)
            else:
                strides.append(found)
        if strides:
            return _in_character(strides), ""
    if not planted.any():
        return [], "its feet are never planted"
    return [], max(reasons, key=reasons.count, default="it shows no whole step")


def _in_character(strides: list[Stride]) -> list[Stride]:
    """In a long take, without those of another bearing: the walk on and off, before the act."""
    if len(strides) < 30:
        return strides
    bones = [BONES.index("UpperChest"), BONES.index("Head")]
    pitches = np.array(
        [rot.rotate(s.cycle.local.rotations[:, bones], FORWARD)[..., 2].mean(0) for s in strides]
    )
    flies = np.array([stride.flies for stride in strides])
    usual = np.array([np.median(pitches[flies == each], axis=0) for each in flies])
    odd = np.abs(pitches - usual) > np.maximum(0.2, 4 * np.median(np.abs(pitches - usual), axis=0))
    return [stride for stride, out in zip(strides, odd.any(1), strict=True) if not out]


def _is_one_loop(performance: Performance) -> bool:
    """Clips made for games hold one cycle exactly, which may start at any moment of it."""
    ends = performance.rotations[[0, -1]]
    return _CYCLE_SECONDS[0] <= performance.seconds <= 1.6 and pose_difference(*ends) < 0.03


def _planted(performance: Performance) -> Bools:
    """(frames, side), without flickers."""
    planted = performance.stance.copy()
    for value, shortest in ((False, _SHORTEST_SWING), (True, _SHORTEST_STANCE)):
        for side in range(2):
            for start, stop in spans(planted[:, side] == value):
                inside = start > 0 and stop < len(planted)
                if inside and (stop - start) * performance.frame_time < shortest:
                    planted[start:stop, side] = not value
    return planted


def _whole_strides(
    performance: Performance, events: list[list[Ints]]
) -> Iterator[tuple[Cycle, Performance]]:
    # A long take has strides enough without cutting each one in four ways.
    for by_side in events[: 1 if len(events[0][0]) > 8 else 2]:
        for frames in by_side:
            for start, stop in pairwise(frames):
                window = performance[start : stop + 1]
                if _CYCLE_SECONDS[0] <= window.seconds <= _CYCLE_SECONDS[1]:
                    yield close_loop(window), window


def _single_steps(
    performance: Performance, events: list[list[Ints]]
) -> Iterator[tuple[Cycle, Performance]]:
    """Only for a take too short to hold a whole stride."""
    for by_side in events:
        if max(map(len, by_side)) == 1 == min(map(len, by_side)):
            start, stop = sorted(int(frames[0]) for frames in by_side)
            window = performance[start : stop + 1]
            if _CYCLE_SECONDS[0] <= 2 * window.seconds <= _CYCLE_SECONDS[1]:
                # The hips twist from step to step, so the turn is read from the path.
                frames = np.arange(
                    max(2 * start - stop, 0), min(2 * stop - start, len(performance))
                )
                times = (frames - (start + stop) / 2) * performance.frame_time
                half_push, velocity, _ = np.polyfit(
                    times, performance.pelvis[frames] @ (1, 1j, 0), 2
                )
                turn = float((2 * half_push / velocity).imag) if abs(velocity) > _SLOWEST else 0.0
                cycle = complete_by_mirroring(window, turn * (abs(turn) > np.radians(12)))
                if abs(np.sin(cycle.heading)) < 0.01:
                    yield cycle, window


def _as_stride(cycle: Cycle, window: Performance) -> Stride | str:
    """Or the reason that it is none."""
    local = cycle.local
    if local.pelvis[:, 2].mean() - local.lift.min() < 0.45:
        return "the performer is not on their feet"
    if cycle.speed < _SLOWEST:
        return "it steps without going anywhere"
    thrice = _planted(local.then(local, local))
    stances = [
        [s for s in spans(thrice[:, side]) if 0 <= s[0] - len(local) < len(local)]
        for side in range(2)
    ]
    if any(len(found) != 1 for found in stances):
        return "its feet do not take turns"
    starts, stops = np.array([found[0] for found in stances]).T / len(local)
    step = float((starts[1] - starts[0]) % 1)
    if not 0.2 < step < 0.8:
        return "its feet do not take turns"

    lag = max(1, round(0.1 / window.frame_time))
    paces = rot.length((window.pelvis[[lag, -1]] - window.pelvis[[0, -1 - lag]])[:, :2])
    speeding = np.ptp(paces) / (lag * window.frame_time)
    # Hips that twist a lot on a straight path are a style, not a swerve.
    swerving = 0.4 + 0.6 * ease(abs(cycle.turn), 0.0, _TURNING)
    faults = {
        "it speeds up or slows down throughout": speeding / (0.22 * cycle.speed + 0.12),
        "no stride ends as it began": cycle.mismatch / (0.24 + 0.025 * cycle.speed),
        "it turns too abruptly": max(
            np.ptp(local.facing()) / np.radians(50) * swerving,
            np.ptp(local.pelvis[:, :2], axis=0).max() / 0.24,
            abs(np.sin(2 * cycle.heading) * cycle.turn) / 0.4,  # A pivot, not a curve.
        ),
    }
    worst = max(faults, key=faults.__getitem__)
    if faults[worst] > 1:
        return worst
    unsteadiness = float(np.sqrt(np.mean(np.square(list(faults.values())))))
    stride = Stride(
        cycle.at(PHASES + starts[0]),
        step,
        stops - starts - 1 / len(local),
        unsteadiness,
        (window.name,),
    )
    if stride.flies and abs(cycle.turn) > _TURNING and unsteadiness > 0.42:
        return "it turns too abruptly"  # The chopped steps of a swerve make a poor steady run.
    return _with_full_stances(stride)


def _with_full_stances(stride: Stride) -> Stride:
    """A foot is on the ground a little before and after it is still."""
    earlier, later = np.zeros(2), np.zeros(2)
    for side, strike in enumerate((0, stride.step)):
        stance = stride.stances[side]
        if stride.flies:
            lift = stride.cycle.at(PHASES + strike).local.lift[:, side]
            count = round(stance * FRAMES) + 1
            low = lift < np.median(lift[:count]) + _SKIMMING
            earlier[side], later[side] = (
                min(np.argmin(np.append(run, False)) / FRAMES, most)
                for run, most in ((low[::-1], 0.02), (low[count:], 0.045))
            )
            later[side] = max(later[side], _LEAST_STANCE - stance - earlier[side])
        else:
            # A walker's toes stay down until the other heel has taken the weight.
            other_strike = (stride.step, 1 - stride.step)[side]
            later[side] = earlier[1 - side] = max(other_strike + _DOUBLE_SUPPORT - stance, 0) / 2
    return replace(
        stride,
        cycle=stride.cycle.at(PHASES - earlier[0]),
        step=stride.step + earlier[0] - earlier[1],
        stances=stride.stances + earlier + later,
    )
