"""Keyed clips: key poses typed as TOML, read into one set of keys a channel.

docs/keyed-clips.md describes the format.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict

from pipeline.files import Table, read_toml
from pipeline.motion.keyed_curve import Keys, interpolate
from yellowman.errors import UserError

VERSION = 1
MAX_SECONDS = 120
MAX_ANCESTORS = 16

_Degrees = Annotated[float, Meta(ge=-360, le=360)] | None
_Metres = Annotated[float, Meta(ge=-5, le=5)] | None
_ClipName = Annotated[str, Meta(pattern=r"^\w[\w .-]*$")] | None


class _Trunk(Table, frozen=True):
    bend: _Degrees = None
    tilt: _Degrees = None
    twist: _Degrees = None


class _Hips(_Trunk, frozen=True):
    left: _Metres = None
    forward: _Metres = None
    up: _Metres = None


class _Arm(Table, frozen=True):
    shrug: _Degrees = None
    reach: _Degrees = None
    forward: _Degrees = None
    out: _Degrees = None
    across: _Degrees = None
    twist: _Degrees = None
    elbow: _Degrees = None
    palm: _Degrees = None
    wrist: _Degrees = None


class _Foot(Table, frozen=True):
    plant: bool | None = None
    out: _Metres = None
    forward: _Metres = None
    up: _Metres = None
    turn: _Degrees = None
    pitch: _Degrees = None
    roll: _Degrees = None
    knee: _Degrees = None


class _Pose(Table, frozen=True):
    hips: _Hips = _Hips()
    chest: _Trunk = _Trunk()
    head: _Trunk = _Trunk()
    arms: _Arm = _Arm()
    left_arm: _Arm = _Arm()
    right_arm: _Arm = _Arm()
    feet: _Foot = _Foot()
    left_foot: _Foot = _Foot()
    right_foot: _Foot = _Foot()


class _Key(_Pose, frozen=True, kw_only=True):
    at: float | Annotated[str, Meta(pattern=r"^\d+(\.\d+)? ?%$")]
    pose: _ClipName = None


class _File(Table, frozen=True):
    version: int = VERSION
    like: _ClipName = None
    seconds: Annotated[float, Meta(ge=0.05, le=MAX_SECONDS)] | None = None
    loop: bool | None = None
    cycles: Annotated[int, Meta(ge=1, le=100)] | None = None
    speed: Annotated[float, Meta(ge=0, le=20)] | None = None
    heading: _Degrees = None
    turn: _Degrees = None
    lean: Annotated[float, Meta(ge=-45, le=45)] | None = None
    symmetric: bool = False
    key: tuple[_Key, ...] = ()
    scale: _Pose = _Pose()
    add: _Pose = _Pose()


_PARTS = {
    "hips": ("hips",),
    "chest": ("chest",),
    "head": ("head",),
    "arms": ("left_arm", "right_arm"),
    "feet": ("left_foot", "right_foot"),
    **{part: (part,) for part in ("left_arm", "right_arm", "left_foot", "right_foot")},
}
_SETTINGS = ("seconds", "loop", "cycles", "speed", "heading", "turn", "lean")

Channel = tuple[str, str]
"""A part of the body and one of its values, such as ("left_arm", "elbow")."""


@dataclass(frozen=True)
class KeyedClip:
    """A file with all that it borrows filled in. Units are the file's: metres and degrees."""

    channels: dict[Channel, Keys]
    seconds: float = 0.0
    """The length of one cycle."""
    loop: bool = False
    cycles: int = 1
    speed: float = 0.0
    heading: float = 0.0
    turn: float = 0.0
    lean: float = 0.0

    def keys(self, part: str, name: str) -> Keys:
        return self.channels.get((part, name), {})


def read_keyed(path: Path, borrowers: tuple[Path, ...] = ()) -> KeyedClip:
    """`borrowers` are the files whose `like` or `pose` led here."""
    file = read_toml(path, _File)
    if file.version > VERSION:
        raise UserError(
            f"is a version {file.version} keyed clip, and this Yellow Man reads version "
            f"{VERSION}. Upgrade it.",
            path,
        )
    names = dict.fromkeys([file.like, *(key.pose for key in file.key)])
    lent = {name: _borrow(name, path, borrowers) for name in names if name}
    settings = {name: value for name in _SETTINGS if (value := getattr(file, name)) is not None}
    clip = replace(lent[file.like] if file.like else KeyedClip({}), **settings)
    if problem := _problem(file, clip):
        raise UserError(problem, path)

    channels = clip.channels | _typed_channels(file, clip, lent, path)
    for channel, factor in _values(file.scale).items():
        channels[channel] = {at: old * factor for at, old in channels.get(channel, {}).items()}
    for channel, extra in _values(file.add).items():
        keys = channels.get(channel) or {0.0: 0.0}
        channels[channel] = {at: old + extra for at, old in keys.items()}
    if clip.loop and any(0 in keys and 1 in keys for keys in channels.values()):
        raise UserError(f"loops, but `{file.like}` has keys at both ends. Key it anew.", path)
    return replace(clip, channels=channels)


def _borrow(name: str, path: Path, borrowers: tuple[Path, ...]) -> KeyedClip:
    lender, chain = path.with_name(f"{name}.toml"), (*borrowers, path)
    if lender in chain or len(chain) > MAX_ANCESTORS:
        route = " -> ".join(link.stem for link in (*chain, lender))
        raise UserError(f"borrows in a circle or too deeply: {route}. Remove a link.", path)
    if not lender.is_file():
        raise UserError(f"borrows from `{name}`, but there is no {lender.name} beside it.", path)
    return read_keyed(lender, chain)


def _problem(file: _File, clip: KeyedClip) -> str | None:
    if not clip.seconds:
        return "does not say how long it is. Add a line such as `seconds = 1.0`."
    if not file.key and not file.like:
        return "has no poses. Add a [[key]] table."
    if not clip.loop and (file.symmetric or clip.cycles > 1):
        return "uses `symmetric` or `cycles`, which are for loops. Add `loop = true`."
    if clip.seconds * clip.cycles > MAX_SECONDS:
        return f"is over the limit of {MAX_SECONDS} seconds. Lower `seconds` or `cycles`."
    if any(name == "plant" for _, name in _values(file.scale) | _values(file.add)):
        return "has `plant` under [scale] or [add]. It belongs in a [[key]]."
    return None


def _typed_channels(
    file: _File, clip: KeyedClip, lent: dict[str, KeyedClip], path: Path
) -> dict[Channel, Keys]:
    channels: dict[Channel, dict[float, float]] = {}
    for number, key in enumerate(file.key, 1):
        place = f"key {number} (at = {key.at})"
        share = float(key.at[:-1]) / 100 if isinstance(key.at, str) else key.at / clip.seconds
        if not 0 <= share <= 1:
            raise UserError(
                f"{place} is outside the clip's {clip.seconds:g} seconds. "
                'Give seconds, or a share such as "25%".',
                path,
            )
        values = (_first_pose(lent[key.pose]) if key.pose else {}) | _values(key)
        entries = [(channel, share, value) for channel, value in values.items()]
        if file.symmetric:
            entries += list(_mirrored(values, share + 0.5))
        for channel, at, value in entries:
            # Rounded, so that one moment reached by two sums is one key.
            moment = round(at, 6) if not clip.loop else round(round(at, 6) % 1, 6)
            earlier = channels.setdefault(channel, {}).setdefault(moment, value)
            if not math.isclose(earlier, value, abs_tol=1e-9):
                raise UserError(
                    f"{place} makes {'.'.join(channel)} {value:g} at {moment:.0%}, where it is "
                    f"{earlier:g} already, by a key or by looping or symmetry. Keep one of them.",
                    path,
                )
    return dict(channels)


def _values(pose: _Pose) -> dict[Channel, float]:
    """What a table sets. A value for one side wins over a value for both."""
    return {
        (part, name): float(value)
        for field, parts in _PARTS.items()
        for name, value in asdict(getattr(pose, field)).items()
        if value is not None
        for part in parts
    }


def _first_pose(clip: KeyedClip) -> dict[Channel, float]:
    """Every channel but the feet's, whose places depend on the steps that led to them."""
    return {
        (part, name): float(interpolate(clip.keys(part, name), 0.0, clip.loop))
        for part in ("hips", "chest", "head", "left_arm", "right_arm")
        for name in asdict(getattr(_Pose(), part))
    }


def _mirrored(values: dict[Channel, float], share: float) -> Iterator[tuple[Channel, float, float]]:
    for (part, name), value in values.items():
        side, _, limb = part.partition("_")
        if limb:
            yield (f"{'right' if side == 'left' else 'left'}_{limb}", name), share, value
        else:
            yield (part, name), share, -value if name in ("left", "tilt", "twist") else value
