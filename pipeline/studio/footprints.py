"""The marks that an animator's feet leave on the floor."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from yellowman.animation.animator import Animator
from yellowman.animation.table import STEP_EVENTS

MOST_FOOTPRINTS = 40


class Footprint(NamedTuple):
    seconds: float
    """When it was made."""
    side: int
    """-1 for the left foot, 1 for the right."""
    x: float
    y: float
    facing: float
    length: float


def new_footprints(animator: Animator, seconds: float) -> Iterator[Footprint]:
    """Those of the first character's steps in the last update."""
    body, names = animator.repertoire.body, animator.repertoire.skeleton.names
    for side, ankle in enumerate(body.legs[:, 2]):
        if animator.happened(STEP_EVENTS[side])[0]:
            foot = animator.joint_transform(names[ankle], 0)
            x, y, _ = foot[:, :3] @ body.forwards[side]
            # As the foot will lie once it is flat, about whichever end has touched down.
            facing, reach = math.atan2(-x, y), float(body.balls[side] @ body.forwards[side])
            ahead = reach * np.array([-math.sin(facing), math.cos(facing)])
            heel, ball = foot[:2, 3], (foot @ (*body.balls[side], 1))[:2]
            toes_up = foot[2, :3] @ body.forwards[side] > 0
            middle = heel + 0.55 * ahead if toes_up else ball - 0.45 * ahead
            length = max(2.1 * reach, 0.2 * body.size)
            yield Footprint(seconds, 2 * side - 1, middle[0], middle[1], facing, length)
