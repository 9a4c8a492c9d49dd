"""Keyed clips: key poses typed as TOML, read into one set of keys a channel.

docs/keyed-clips.md describes the format.
"""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec.structs import asdict

from pipeline.addresses import Address
from pipeline.files import blaming_key, find_file, mistake_at, read_toml
from pipeline.formats.keyed_joints import (
    PREFIX,
    SIDEWAYS,
    Sine,
    joint_values,
    sines,
)
from pipeline.formats.keyed_schema import MAX_SECONDS, KeyedFile, Pose
from pipeline.mistakes.values import advice
from pipeline.motion.humanoid import other_side
from pipeline.motion.keyed_curve import Channel, Keys, interpolate
from yellowman.errors import UserError

MAX_ANCESTORS = 16
MAX_SINES = 20_000
MAX_VALUES = 500_000
"""Of all keys together, with each joint of a run counted."""

_WAVED = -1.0
"""The moment of a wave among a clip's origins."""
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
    origins: dict[str, dict[float, tuple[Path, Address]]] = field(
        default_factory=dict, compare=False
    )
    """For each part, at each moment: the table that moves it."""

    @property
    def names_joints(self) -> bool:
        """Whether it moves a character's own joints, and not the reference humanoid."""
        return any(part.startswith(PREFIX) for part, _ in self.channels | self.waves)

    def keys(self, part: str, name: str) -> Keys:
        return self.channels.get((part, name), {})

    def refusal(self, cause: str, part: str, share: float = 0.0) -> UserError:
        """At the line that moves a part nearest to a moment, which may be in a borrowed file."""
        if not (moments := self.origins.get(part)):
            return UserError(cause)
        path, address = moments[min(moments, key=lambda moment: abs(moment - share))]
        return mistake_at(cause, path, *address, *part.split(".", 1))


def read_keyed(path: Path) -> KeyedClip:
    return _read(path, (), {})


def _read(path: Path, borrowers: tuple[Path, ...], known: dict[Path, KeyedClip]) -> KeyedClip:
    """`borrowers` are the files whose `like` or `pose` led here. Those `known` are read once."""
    file, lent = read_toml(path, KeyedFile), dict[str, KeyedClip]()
    asked: list[tuple[str | None, Address]] = [(file.like, ("like",))]
    for name, address in asked + [(key.pose, ("key", n, "pose")) for n, key in enumerate(file.key)]:
        if name and name not in lent:
            with blaming_key(path, *address):
                lent[name] = _borrow(name, (*borrowers, path), known)
    settings = {name: value for name in _SETTINGS if (value := getattr(file, name)) is not None}
    clip = replace(lent[file.like] if file.like else KeyedClip({}), **settings)
    _check(file, clip, path)

    clip = _with_waves(_with_keys(clip, file, lent, path), file, path)
    clip = _adjusted(clip, file, path)
    if clip.loop and any(0 in keys and 1 in keys for keys in clip.channels.values()):
        cause = f"loops, but `{file.like}` has keys at both ends. Key it anew."
        raise mistake_at(cause, path, "loop")
    if clip.names_joints and (parts := {part for part, _ in clip.channels} & set(_PARTS)):
        cause = f"keys both the humanoid's `{min(parts)}` and a character's own joints."
        raise clip.refusal(f"{cause} Keep to one or the other.", min(parts))
    for (part, _), each in clip.waves.items():
        if clip.loop and any(sine.beats % 1 for sine in each):
            raise clip.refusal("loops, so each wave needs a whole number of `beats`.", part, _WAVED)
    return clip


def _borrow(name: str, chain: tuple[Path, ...], known: dict[Path, KeyedClip]) -> KeyedClip:
    lender = find_file(chain[-1].parent, f"{name}.toml")
    if lender in chain or len(chain) > MAX_ANCESTORS:
        route = " -> ".join(link.stem for link in (*chain, lender))
        raise UserError(f"borrows in a circle or too deeply: {route}. Remove a link.")
    if not os.path.lexists(lender):
        beside = sorted(file.stem for file in lender.parent.glob("*.[tT][oO][mM][lL]"))
        cause = f"borrows from `{name}`, but there is no {lender.name} beside it."
        raise UserError(f"{cause} {advice(name, beside, 'Put it there.')}")
    if lender not in known:
        known[lender] = _read(lender, chain, known)
    return known[lender]


def _check(file: KeyedFile, clip: KeyedClip, path: Path) -> None:
    if not clip.seconds:
        raise UserError("does not say how long it is. Add a line such as `seconds = 1.0`.", path)
    if not (file.key or file.wave or file.like):
        raise UserError("has no poses. Add a [[key]] table, or a [[wave]].", path)
    if not clip.loop and (file.symmetric or clip.cycles > 1):
        cause = "uses `symmetric` or `cycles`, which are for loops. Add `loop = true`."
        raise mistake_at(cause, path, "symmetric" if file.symmetric else "cycles")
    if clip.seconds * clip.cycles > MAX_SECONDS:
        cause = f"is over the limit of {MAX_SECONDS} seconds. Lower `seconds` or `cycles`."
        raise mistake_at(cause, path, "cycles" if file.cycles else "seconds")


def _with_keys(
    clip: KeyedClip, file: KeyedFile, lent: dict[str, KeyedClip], path: Path
) -> KeyedClip:
    channels: dict[Channel, dict[float, float]] = {}
    origins = {part: dict(moments) for part, moments in clip.origins.items()}
    poses = {name: _first_pose(lent[name]) for name in {key.pose for key in file.key} if name}
    count = 0
    for index, key in enumerate(file.key):
        place = f"key {index + 1} (at = {key.at})"
        share = float(key.at[:-1]) / 100 if isinstance(key.at, str) else key.at / clip.seconds
        if not 0 <= share <= 1:
            cause = f"{place} is outside the clip's {clip.seconds:g} seconds."
            remedy = 'Give seconds, or a share such as "25%".'
            raise mistake_at(f"{cause} {remedy}", path, "key", index, "at")
        with blaming_key(path, "key", index):
            values = (poses[key.pose] if key.pose else {}) | _values(key)
            if (count := count + len(values)) > MAX_VALUES:
                raise UserError(f"sets over {MAX_VALUES:,} values in all. Use fewer keys.")
        entries = [(channel, share, value) for channel, value in values.items()]
        if file.symmetric:
            entries += list(_mirrored(values, share + 0.5))
        origin = path, ("key", index)
        for channel, at, value in entries:
            # Rounded, so that one moment reached by two sums is one key.
            moment = round(at, 6) if not clip.loop else round(round(at, 6) % 1, 6)
            earlier = channels.setdefault(channel, {}).setdefault(moment, value)
            origins.setdefault(channel[0], {})[moment] = origin
            if not math.isclose(earlier, value, abs_tol=1e-9):
                raise mistake_at(
                    f"{place} makes {'.'.join(channel)} {value:g} at {moment:.0%}, where it is "
                    f"{earlier:g} already, by a key or by looping or symmetry. Keep one of them.",
                    path,
                    *("key", index, *channel),
                )
    return replace(clip, channels=clip.channels | channels, origins=origins)


def _with_waves(clip: KeyedClip, file: KeyedFile, path: Path) -> KeyedClip:
    """Waves on one channel add up, and together replace any that were borrowed for it."""
    waves, count = dict[Channel, tuple[Sine, ...]](), 0
    for index, wave in enumerate(file.wave):
        with blaming_key(path, "wave", index):
            for channel, sine in sines(wave, file.symmetric):
                if (count := count + 1) > MAX_SINES:
                    raise UserError(f"waves over {MAX_SINES:,} values in all. Use fewer waves.")
                waves[channel] = (*waves.get(channel, ()), sine)
                clip.origins.setdefault(channel[0], {})[_WAVED] = path, ("wave", index)
    return replace(clip, waves=clip.waves | waves)


def _adjusted(clip: KeyedClip, file: KeyedFile, path: Path) -> KeyedClip:
    """With its [scale], and then its [add]."""
    tables = {}
    for table in ("scale", "add"):
        with blaming_key(path, table):
            tables[table] = _values(getattr(file, table))
            for part, name in tables[table]:
                if name == "plant":
                    raise UserError("has `plant` under [scale] or [add]. It belongs in a [[key]].")
                clip.origins.setdefault(part, {0.0: (path, (table,))})
    channels, factors = dict(clip.channels), tables["scale"]
    for channel, factor in factors.items():
        channels[channel] = {at: old * factor for at, old in channels.get(channel, {}).items()}
    for channel, extra in tables["add"].items():
        keys = channels.get(channel) or {0.0: 0.0}
        channels[channel] = {at: old + extra for at, old in keys.items()}
    waves = {
        channel: tuple(
            sine._replace(swing=sine.swing * file.scale.waves * factors.get(channel, 1))
            for sine in each
        )
        for channel, each in clip.waves.items()
    }
    return replace(clip, channels=channels, waves=waves)


def _values(pose: Pose) -> dict[Channel, float]:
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
        for name in asdict(getattr(Pose(), part))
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
