"""Cuts a stretch of a performance into a seamless cycle that travels along an arc."""

from dataclasses import dataclass, replace

import numpy as np

from pipeline.motion import rotations as rot
from pipeline.motion.performance import Performance, limb_directions, pose_difference
from pipeline.motion.rotations import FORWARD
from pipeline.motion.signals import smooth, smooth_rotations
from pipeline.motion.travel import root_path
from yellowman.algebra import ease
from yellowman.animation.curves import arc
from yellowman.arrays import Floats
from yellowman.errors import UserError
from yellowman.world.gravity import GRAVITY

LONGEST_LOOP = 300.0
"""Seconds. A cycle is worked on three times over, so an hour's would not fit in memory."""
_SEAM = 0.035  # s
_NEAR_AN_AXIS = np.radians(30)
_GOING_NOWHERE = 0.08  # m/s
_MOST_COMPARED = 600  # frames, each with every other


@dataclass(frozen=True, eq=False)
class Cycle:
    local: Performance
    """In the space of a root that moves steadily. The frame after the last is the first."""
    velocity: Floats
    """(2,) m/s in the root's space."""
    turn: float
    """Radians a second, to the left."""
    mismatch: float = 0.0
    """How far the ends were from meeting, in radians at a typical joint."""

    @property
    def seconds(self) -> float:
        return len(self.local) * self.local.frame_time

    @property
    def speed(self) -> float:
        return float(np.hypot(*self.velocity))

    @property
    def heading(self) -> float:
        """Radians to the left of straight ahead."""
        return float(np.arctan2(-self.velocity[0], self.velocity[1])) if self.speed else 0.0

    def travelled(self, repeats: int) -> Performance:
        """So many cycles in the world, from the origin, with a closing frame."""
        tiled = self.local.then(*[self.local] * (repeats - 1), self.local[:1])
        return tiled.moved(*root_path(self.velocity, self.turn, tiled.times))

    def at(self, phases: Floats) -> "Cycle":
        """Sampled at these shares of the cycle, which become evenly spaced."""
        local = self.local.then(self.local[:1]).at(phases % 1 * len(self.local))
        return replace(self, local=replace(local, frame_time=self.seconds / len(phases)))

    def mirrored(self) -> "Cycle":
        return Cycle(self.local.mirrored(), self.velocity * (-1, 1), -self.turn, self.mismatch)


def close_loop(window: Performance, turn: float | None = None) -> Cycle:
    """`window` runs from one moment to the same moment a cycle later."""
    if turn is None:
        turn = float(np.diff(window.facing()[[0, -1]])[0]) / window.seconds
    local, velocity = _follow(window, turn)
    closed, mismatch = _ending_as(local, local[:1])
    return Cycle(_with_smooth_seams(closed, [0]), velocity, turn, mismatch)


def complete_by_mirroring(step: Performance, turn: float) -> Cycle:
    """A whole stride from one step, which runs from a moment to its mirror image."""
    local, velocity = _follow(step, turn)
    # A runner leans into a bend on both steps, so the lean is kept out of the mirroring.
    lean = rot.about(FORWARD, lean_into(velocity[1], turn))
    hips = np.array([0, 0, local.pelvis[:, 2].mean()])

    def tipped(performance: Performance, tip: Floats) -> Performance:
        pelvis = rot.rotate(tip, performance.pelvis - hips) + hips
        return replace(
            performance, rotations=rot.multiply(tip, performance.rotations), pelvis=pelvis
        )

    upright = tipped(local, rot.inverse(lean))
    half, mismatch = _ending_as(upright, upright[:1].mirrored())
    whole = tipped(half.then(half.mirrored()), lean)
    return Cycle(_with_smooth_seams(whole, [0, len(half)]), velocity, turn, mismatch)


def lean_into(speed: float, turn: float) -> float:
    """Radians about the forward axis at which a body balances in a bend."""
    return -float(np.arctan(speed * turn / GRAVITY))


def best_loop(performance: Performance) -> Cycle:
    """The longest stretch whose ends nearly meet, of the first `LONGEST_LOOP` seconds.

    Slight drift and turning are taken out.
    """
    performance = performance[: round(LONGEST_LOOP / performance.frame_time) + 1]
    if len(performance) < 4:
        raise UserError("a loop needs four frames at least.")
    stride = len(performance) // _MOST_COMPARED + 1
    frames = np.unique(np.append(np.arange(0, len(performance), stride), len(performance) - 1))
    local = performance.moved(-performance.facing(), np.zeros(3))
    limbs = limb_directions(local.rotations[frames]).reshape(len(frames), -1) / 3
    pose = np.column_stack([limbs, 3 * performance.pelvis[frames, 2]])
    rate = np.gradient(pose, frames * performance.frame_time, axis=0)
    features = np.hstack([pose, 0.08 * rate])
    squares = (features**2).sum(1)
    apart = np.sqrt(np.maximum(squares[:, None] + squares - 2 * features @ features.T, 0))
    share = (frames - frames[:, None]) / (len(performance) - 1)
    cost = np.where(share >= 0.3, apart / (np.median(apart) + 1e-6) - 0.4 * share, np.inf)
    first, last = frames[list(np.unravel_index(cost.argmin(), cost.shape))]
    window = performance[first : last + 1]
    # Whole turns leave the next cycle where it was, and an arc of one would go nowhere.
    turned = float(np.angle(np.exp(1j * np.diff(window.facing()[[0, -1]])[0])))
    return close_loop(window, turned / window.seconds * (abs(turned) > np.radians(15)))


def _follow(window: Performance, turn: float) -> tuple[Performance, Floats]:
    """The window as seen from a steadily moving root, and that root's velocity."""
    times = window.times
    usual = float(np.angle(np.exp(1j * (window.facing() - turn * times)).mean()))
    start = window.moved(0.0, -window.pelvis[0] * (1, 1, 0)).moved(-usual, np.zeros(3))
    unit_x, unit_y, _, _ = arc(1.0, 0.0, turn, window.seconds)
    velocity = complex(*start.pelvis[-1, :2]) / complex(unit_x, unit_y)
    local = start.seen_from(*root_path(np.array([velocity.real, velocity.imag]), turn, times))
    # The root moves to beneath the hips. Elsewhere on a turning body, it has another velocity.
    centre = local.pelvis[:-1].mean(0) * (1, 1, 0)
    velocity += 1j * turn * complex(*centre[:2])
    local = local.moved(0.0, -centre)
    # People hold their hips a little askew. Straight ahead is where they go.
    askew = float((np.angle(velocity) + np.pi / 4) % (np.pi / 2) - np.pi / 4)
    if abs(velocity) < _GOING_NOWHERE:
        velocity = 0j
    elif abs(askew) < _NEAR_AN_AXIS:
        local, velocity = local.moved(-askew, np.zeros(3)), velocity * np.exp(-1j * askew)
    return local, np.array([velocity.real, velocity.imag]).round(12)


def _ending_as(local: Performance, goal: Performance) -> tuple[Performance, float]:
    """Spreads the difference between the last frame and `goal` evenly, and drops that frame."""
    rotations = rot.ending_at(local.rotations, goal.rotations[0])
    pelvis = local.pelvis + np.linspace(0, goal.pelvis[0] - local.pelvis[-1], len(local))
    mismatch = pose_difference(goal.rotations[0], local.rotations[-1])
    return replace(local, rotations=rotations, pelvis=pelvis)[:-1], mismatch


def _with_smooth_seams(local: Performance, seams: list[int]) -> Performance:
    """The ends now meet, but at different speeds."""
    count, frame_time = len(local), local.frame_time
    away = np.abs((np.arange(count)[:, None] - seams + count / 2) % count - count / 2).min(1)
    tiled = local.then(local, local)
    blurred = replace(
        tiled,
        rotations=smooth_rotations(tiled.rotations, _SEAM, frame_time),
        pelvis=smooth(tiled.pelvis, _SEAM, frame_time),
    )
    return local.mixed(blurred[count : 2 * count], 0.7 * ease(away * frame_time, 3 * _SEAM, 0.0))
