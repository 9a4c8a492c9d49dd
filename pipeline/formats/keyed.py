"""Keyed clips: key poses typed as TOML, read into one set of keys a channel.

docs/keyed-clips.md describes the format.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict

from pipeline.files import Table, read_toml
from pipeline.formats.keyed_joints import (
    PREFIX,
    SIDEWAYS,
    Degrees,
    JointPose,
    Metres,
    Sine,
    Wave,
    joint_values,
    sines,
)
from pipeline.motion.humanoid import other_side
from pipeline.motion.keyed_curve import Channel, Keys, interpolate
from yellowman.errors import UserError

VERSION = 1
MAX_SECONDS = 120
MAX_ANCESTORS = 16

_ClipName = Annotated[str, Meta(pattern=r"^\w[\w .-]*$")] | None


class _Trunk(Table, frozen=True):
    bend: Degrees = None
    tilt: Degrees = None
    twist: Degrees = None


class _Hips(_Trunk, frozen=True):
    left: Metres = None
    forward: Metres = None
    up: Metres = None


class _Arm(Table, frozen=True):
    shrug: Degrees = None
    reach: Degrees = None
    forward: Degrees = None
    out: Degrees = None
    across: Degrees = None
    twist: Degrees = None
    elbow: Degrees = None
    palm: Degrees = None
    wrist: Degrees = None


class _Foot(Table, frozen=True):
    plant: bool | None = None
    out: Metres = None
    forward: Metres = None
    up: Metres = None
    turn: Degrees = None
    pitch: Degrees = None
    roll: Degrees = None
    knee: Degrees = None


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
    joints: dict[str, JointPose] = {}  # noqa: RUF012 (msgspec copies it)


class _Scale(_Pose, frozen=True):
    waves: Annotated[float, Meta(ge=-100, le=100)] = 1.0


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
    heading: Degrees = None
    turn: Degrees = None
    lean: Annotated[float, Meta(ge=-45, le=45)] | None = None
    symmetric: bool = False
    key: tuple[_Key, ...] = ()
    wave: tuple[Wave, ...] = ()
    scale: _Scale = _Scale()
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
    waves: dict[Channel, tuple[Sine, ...]] = field(default_factory=dict)

    @property
    def names_joints(self) -> bool:
        """Whether it moves a character's own joints, and not the reference humanoid."""
        return any(part.startswith(PREFIX) for part, _ in self.channels | self.waves)

    def keys(self, part: str, name: str) -> Keys:
        return self.channels.get((part, name), {})


def read_keyed(path: Path, borrowers: tuple[Path, ...] = ()) -> KeyedClip:
    """`borrowers` are the files whose `like` or `pose` led here."""
    try:
        return _read(path, borrowers)
    except UserError as error:
        raise UserError(error.cause, error.path or path, error.line) from error


def _read(path: Path, borrowers: tuple[Path, ...]) -> KeyedClip:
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
    clip = replace(clip, channels=channels, waves=_waves(file, clip))
    if clip.names_joints and (parts := {part for part, _ in channels} & set(_PARTS)):
        raise UserError(
            f"keys both the humanoid's `{min(parts)}` and a character's own joints. "
            "Keep to one or the other."
        )
    if clip.loop and any(sine.beats % 1 for each in clip.waves.values() for sine in each):
        raise UserError("loops, so each wave needs a whole number of `beats`.")
    return clip


def _waves(file: _File, clip: KeyedClip) -> dict[Channel, tuple[Sine, ...]]:
    factors = _values(file.scale)
    return {
        channel: tuple(
            sine._replace(swing=sine.swing * file.scale.waves * factors.get(channel, 1))
            for sine in each
        )
        for channel, each in (clip.waves | sines(file.wave, file.symmetric)).items()
    }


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
    if not (file.key or file.wave or file.like):
        return "has no poses. Add a [[key]] table, or a [[wave]]."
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
    return joint_values(pose.joints) | {
        (part, name): float(value)
        for group, parts in _PARTS.items()
        for name, value in asdict(getattr(pose, group)).items()
        if value is not None
        for part in parts
    }


def _first_pose(clip: KeyedClip) -> dict[Channel, float]:
    """Every channel but the feet's, whose places depend on the steps that led to them."""
    humanoid = [
        (part, name)
        for part in ("hips", "chest", "head", "left_arm", "right_arm")
        for name in asdict(getattr(_Pose(), part))
    ]
    return {
        channel: float(interpolate(clip.keys(*channel), 0.0, clip.loop))
        for channel in (clip.channels if clip.names_joints else humanoid)
    }


def _mirrored(values: dict[Channel, float], share: float) -> Iterator[tuple[Channel, float, float]]:
    for (part, name), value in values.items():
        side, _, limb = part.partition("_")
        if part.startswith(PREFIX):
            reverses = other_side(part) == part and name in SIDEWAYS
            yield (other_side(part), name), share, -value if reverses else value
        elif limb:
            yield (f"{'right' if side == 'left' else 'left'}_{limb}", name), share, value
        else:
            yield (part, name), share, -value if name in ("left", "tilt", "twist") else value
