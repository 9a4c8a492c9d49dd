"""Frames that a recorder or an exporter made up, and that no performer performed."""

from dataclasses import replace

import numpy as np

from pipeline.motion import rotations as rot
from pipeline.motion.clip import Clip, batches
from pipeline.motion.humanoid import LEG_LENGTH, REQUIRED
from pipeline.motion.mapping import JointMap
from pipeline.motion.signals import spans
from yellowman.arrays import Bools, Floats

_MOST_LEADING_GLITCHES = 5
_LONGEST_STUTTER = 0.07  # s. A pose that is held for longer is meant.
_LONGEST_DROPOUT = 0.5  # s


def mended(clip: Clip, mapping: JointMap, leg: float, notes: list[str]) -> tuple[Clip, int]:
    """The clip less its false ends and with its gaps bridged, and where it now starts.

    `leg` is thigh plus shin, in the clip's units. Adds to `notes`.
    """
    joints, metres = list(mapping.values()), LEG_LENGTH / leg

    def leaps(frames: slice) -> bool:
        """Whether the first of five frames is far from the second, as the others are not."""
        steps = rot.length(np.diff(clip[frames].poses(joints).positions, axis=0)).max(-1) * metres
        return len(steps) == 4 and steps[0] > 3 * steps[1:].max() + 0.08

    # The real part of each limb's rotation is enough to tell poses apart, and spares memory.
    limbs = np.abs(clip.rotations[:, [mapping[bone] for bone in REQUIRED[1:]], 3])
    lost, first, stop = np.zeros(len(clip), bool), 0, len(clip)
    # Rows of zeros stand for a calibration pose, or for frames in which tracking was lost.
    for start, end in spans(limbs.min(1) > 1 - 1e-9):
        before = slice(start, start - 5 if start > 4 else None, -1)
        if leaps(slice(end - 1, end + 4)) or leaps(before):
            first, stop = first if start else end, stop if end < len(clip) else start
            lost[start:end] = (end - start) * clip.frame_time <= _LONGEST_DROPOUT
    for frame in range(min(_MOST_LEADING_GLITCHES, stop - 4), first, -1):
        if leaps(slice(frame - 1, frame + 4)):
            first = frame
            break
    for count, where in ((first, "leading"), (len(clip) - stop, "trailing")):
        if count:
            notes.append(f"dropped {count} {where} calibration or glitch frame{'s' * (count > 1)}")

    clip, lost = clip[first:stop], lost[first:stop] | _stutters(clip[first:stop], limbs[first:stop])
    lost[[0, -1]] = False
    if count := int(lost.sum()):
        notes.append(f"filled in {count} blank or repeated frame{'s' * (count > 1)}")
        clip = _bridged(clip, lost)
    return clip, first


def _stutters(clip: Clip, limbs: Floats) -> Bools:
    """(frames,): brief repeats, as when a slow sensor is recorded at a higher rate.

    In each of them a swinging foot would pass for a planted one.
    """
    repeats = np.append(False, (limbs[1:] == limbs[:-1]).all(1))
    for start, stop in spans(repeats):
        held = clip[start - 1 : stop]
        repeats[start:stop] = (
            held.seconds <= _LONGEST_STUTTER
            and stop < len(clip)
            and (held.rotations == held.rotations[0]).all()
            and (held.translations == held.translations[0]).all()
        )
    return repeats


def _bridged(clip: Clip, lost: Bools) -> Clip:
    """The `lost` frames become blends of the nearest others."""
    rotations, translations = clip.rotations.copy(), clip.translations.copy()
    kept, gaps = np.flatnonzero(~lost), np.flatnonzero(lost)
    for batch in batches(len(gaps), len(clip.skeleton)):
        frames = gaps[batch]
        before, after = kept[np.searchsorted(kept, frames) - np.array([[1], [0]])]
        share = ((frames - before) / (after - before))[:, None]
        rotations[frames] = rot.mix(rotations[before], rotations[after], share)
        step = translations[after] - translations[before]
        translations[frames] = translations[before] + step * share[..., None]
    return replace(clip, rotations=rotations, translations=translations)
