"""Blend tables as the pipeline writes them and the animator reads them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from yellowman.animation.skeleton import Skeleton
from yellowman.arrays import Floats, Ints

MOTION_ADVERBS = ("speed", "turn", "heading")
"""Metres a second; degrees a second to the left; degrees to the left of where the body faces."""
SPEED, TURN, HEADING = range(3)
STEP_EVENTS = ("left_step", "right_step")

GAIT, LOOP, ONCE = "gait", "loop", "once"
RETURN, HOLD = "return", "hold"

# A pose is one row of channels: a block for each leg, the root's, then a quaternion a joint.
THIGH, SHIN, TOES, FOOT, BALL, PLANTED, LEG_WIDTH = 0, 4, 8, 12, 16, 19, 20
CARRIER = 2 * LEG_WIDTH
STRIDING = CARRIER + 3
VELOCITY = CARRIER + 4
JOINTS = VELOCITY + 4


def pose_width(joints: int) -> int:
    return JOINTS + 4 * joints


@dataclass(frozen=True, eq=False)
class Verb:
    """Example motions in generic time, and a weight function for each. See docs/verbs.md."""

    name: str
    kind: str
    source: str
    """Where the examples came from: "capture", "keyed" or "capture and keyed"."""
    then: str
    """What follows a one-shot verb: RETURN to the last looping verb, HOLD, or a verb's name."""
    fade: float
    """Seconds that a transition into this verb takes."""
    airborne: bool
    adverbs: tuple[str, ...]
    """MOTION_ADVERBS, then any named ones."""
    limits: Floats
    """(2, adverbs): the least and greatest value that has an effect."""
    examples: Floats
    """(examples, adverbs)"""
    scales: Floats
    """(features,): what makes a step along each feature equally large."""
    solution: Floats
    """(examples + features + 1, examples): from radial bases, features and 1, to weights."""
    keytimes: tuple[str, ...]
    """The event that ends each segment, or an empty name."""
    durations: Floats
    """(examples, segments) in seconds."""
    stances: Floats
    """(examples, 2): the share of a gait's cycle that each foot spends on the ground."""
    controls: Floats
    """(examples, segments, control points, channels) of uniform cubic B-splines."""


@dataclass(frozen=True, eq=False)
class Body:
    """What the animator needs to know of a skeleton beyond its tree."""

    carrier: int
    """The one joint that is translated."""
    waist: int
    """The root of what an upper-body layer replaces, or -1."""
    size: float
    """Its legs over those of a 1.8 m figure."""
    legs: Ints
    """(2 or 0, 4): hip, knee, ankle and toes (or -1)."""
    hinges: Floats
    """(legs, 3): each knee's axis in its thigh's space."""
    balls: Floats
    """(legs, 3): from ankle to ball in the ankle's space."""
    forwards: Floats
    """(legs, 3): where a flat foot points, in the ankle's space."""
    ball_heights: Floats
    """(legs,) above the floor when planted."""


@dataclass(frozen=True, eq=False)
class Repertoire:
    """A skeleton and its verbs. The first verb is the one that a character starts in."""

    skeleton: Skeleton
    body: Body
    verbs: tuple[Verb, ...]

    def to_arrays(self) -> dict[str, Any]:
        parts = {"body": self.body} | {f"verb{n}": verb for n, verb in enumerate(self.verbs)}
        return {
            f"{prefix}/{field.name}": getattr(part, field.name)
            for prefix, part in parts.items()
            for field in fields(part)
        }

    @classmethod
    def from_arrays(cls, skeleton: Skeleton, arrays: Mapping[str, Any]) -> "Repertoire":
        def read(kind: Any, prefix: str) -> Any:
            return kind(*(_plain(arrays[f"{prefix}/{field.name}"]) for field in fields(kind)))

        count = sum(name.endswith("/controls") for name in arrays)
        return cls(
            skeleton, read(Body, "body"), tuple(read(Verb, f"verb{n}") for n in range(count))
        )


def _plain(array: Any) -> Any:
    if array.ndim == 0:
        return array.item()
    return tuple(array.tolist()) if array.dtype.kind == "U" else array
