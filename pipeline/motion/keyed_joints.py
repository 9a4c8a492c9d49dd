"""From keys and waves on a character's own joints to a clip of it, whatever its skeleton."""

from pathlib import Path

import numpy as np

from pipeline.formats.keyed import KeyedClip
from pipeline.formats.keyed_joints import PREFIX, SHIFTS, SIDEWAYS, TURNS
from pipeline.motion import rotations as rot
from pipeline.motion.clip import Clip
from pipeline.motion.keyed import FRAME_TIME
from pipeline.motion.keyed_curve import interpolate
from yellowman.animation.skeleton import Skeleton
from yellowman.errors import UserError

_MOST_LISTED = 60


def animate_joints(keyed: KeyedClip, skeleton: Skeleton, path: Path) -> Clip:
    """One cycle, in place. A loop ends on the pose that it began with."""
    shares = np.linspace(0, 1, round(keyed.seconds / FRAME_TIME) + 1)
    values = np.zeros((len(shares), len(skeleton), len(TURNS + SHIFTS)))
    for part, name in keyed.channels | keyed.waves:
        joint = part.removeprefix(PREFIX)
        if joint not in skeleton.names:
            more = ", ..." * (len(skeleton) > _MOST_LISTED)
            known = ", ".join(skeleton.names[:_MOST_LISTED]) + more
            cause = f"moves the joint {joint!r}, which the character lacks. It has: {known}."
            raise UserError(cause, path)
        if name in SHIFTS and joint != skeleton.names[0]:
            cause = f"gives {joint} `{name}`, but only the root, {skeleton.names[0]}, is shifted."
            raise UserError(f"{cause} Turn the others with {', '.join(TURNS)}.", path)
        curve = interpolate(keyed.keys(part, name), shares, keyed.loop)
        for swing, beats, delay in keyed.waves.get((part, name), ()):
            curve += swing * np.sin(2 * np.pi * (beats * shares - delay))
        sign = -1 if "Left" in joint and name in SIDEWAYS else 1
        values[:, skeleton.names.index(joint), (TURNS + SHIFTS).index(name)] = sign * curve
    rotations = rot.from_euler(np.radians(values[..., :3]), "ZXY")
    root = skeleton.offsets[0] + values[:, :1, 3:] * (-1, 1, 1)
    clip = Clip(path.stem, skeleton, FRAME_TIME, rot.continuous(rotations), (0,), root)
    return clip.placed(rot.about(-rot.FORWARD, np.radians(keyed.lean)))
