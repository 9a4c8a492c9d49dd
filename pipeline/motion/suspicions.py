"""Signs that a take is not what its file says, which only its owner can settle."""

import numpy as np

from pipeline.motion import rotations as rot
from pipeline.motion.clip import SURVEY, batches
from pipeline.motion.humanoid import LEG_LENGTH
from pipeline.motion.mapping import other_figures
from pipeline.motion.normalise import Take
from pipeline.motion.signals import spans
from yellowman.arrays import Floats
from yellowman.world.gravity import GRAVITY

_FASTEST_JOINT = 25.0  # m/s
_SLOWEST_FRAME = 0.5  # s. Some tools write just 1.
_STANDING_PELVIS = 0.7  # m
_RADIANS_AS_DEGREES = np.radians(2 * np.pi)


def suspicions(take: Take) -> list[str]:
    """A line each."""
    clip, performance = take.source, take.performance
    found: list[str] = []
    if others := other_figures(clip, take.mapping):
        used, other = (clip.skeleton.names[joint] for joint in (take.mapping["Hips"], others[0]))
        found.append(
            f"uses the figure at {used!r}: for the one at {other!r}, name its Hips in a --map"
        )
    if len(clip) < 4:
        return found
    if clip.frame_time >= _SLOWEST_FRAME:
        found.append(f"frames are {clip.frame_time:g} s apart: if not, use --source-fps")
    steps = np.zeros(len(clip) - 1)
    for frames in batches(len(steps), len(take.mapping)):
        points = clip[frames.start : frames.stop + 1].poses([*take.mapping.values()]).positions
        steps[frames] = rot.length(np.diff(points, axis=0)).max(-1)
    leaps = np.flatnonzero(steps > max(_FASTEST_JOINT * clip.frame_time, 0.2 * LEG_LENGTH))
    if len(leaps):
        listed = ", ".join(str(take.first_frame + frame + 1) for frame in leaps[:5])
        more = ", ..." * (len(leaps) > 5)
        found.append(f"a joint leaps, as in a glitch, at frame {listed}{more}")
    turn = rot.angle_between(clip.sample(SURVEY).rotations, rot.IDENTITY).max()
    if 0 < turn < _RADIANS_AS_DEGREES and np.ptp(performance.pelvis, axis=0).max() > LEG_LENGTH:
        found.append("it travels, but its joints hardly turn: are its angles radians, not degrees?")
    if (slowed := _slow_motion(performance.pelvis[:, 2], performance.lift, clip.frame_time)) > 1.7:
        found.append(
            f"jumps fall {slowed:.1f} times too slowly: is it really"
            f" {slowed / clip.frame_time:.0f} fps? Correct that with --source-fps"
        )
    return found


def _slow_motion(heights: Floats, lift: Floats, frame_time: float) -> float:
    """How many times longer flight lasts than gravity allows; 1 where nothing shows it."""
    factors = []
    for start, stop in spans(lift.min(1) > 0.05):
        rise = heights[start:stop].max() - max(heights[start], heights[stop - 1])
        if start > 0 and stop < len(heights) and stop - start > 5 and rise > 0.05:
            times = np.arange(stop - start) * frame_time
            arc = np.polyfit(times, heights[start:stop], 2)
            misfit = np.abs(np.polyval(arc, times) - heights[start:stop]).max()
            # The feet are also off the floor in a crawl, and when a capture drifts.
            if misfit < 0.25 * rise and heights[start:stop].min() > _STANDING_PELVIS:
                factors.append(np.sqrt(GRAVITY / max(-2 * arc[0], 1e-3)))
    return float(np.median(factors)) if factors else 1.0
