"""From a verb's definition to its blend table."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pipeline.formats.keyed import read_keyed
from pipeline.motion.clip import Clip
from pipeline.motion.keyed_joints import animate_joints
from pipeline.motion.loops import LONGEST_LOOP, best_loop
from pipeline.motion.normalise import Take
from pipeline.motion.performance import Performance
from pipeline.motion.rig import Rig
from pipeline.motion.suspicions import suspicions
from pipeline.takes import Reading, blaming, is_keyed, load_takes, names_joints
from pipeline.verbs.bridging import bridging_strides
from pipeline.verbs.definition import Definition, ExampleSpec
from pipeline.verbs.examples import (
    Example,
    body_of,
    gait_example,
    joint_example,
    loop_example,
    one_shot_example,
)
from pipeline.verbs.fitting import adverb_space, fit_controls, solve_weights
from pipeline.verbs.merging import merge, with_mirror_images
from pipeline.verbs.standing import find_stand, standing_stride
from pipeline.verbs.strides import Stride, find_strides
from pipeline.verbs.treadmill import with_travel
from yellowman.animation.skeleton import Skeleton
from yellowman.animation.table import (
    GAIT,
    HOLD,
    LOOP,
    MOTION_ADVERBS,
    RETURN,
    SPEED,
    STEP_EVENTS,
    Verb,
)
from yellowman.errors import UserError

_GAIT_SPANS = 32
_SPAN_SECONDS = 0.04


@dataclass(frozen=True, eq=False)
class CompiledVerb:
    verb: Verb
    examples: Sequence[Example]
    notes: Sequence[str]
    """What is suspect, and what was skipped or left unmirrored and why: a line each."""
    unreadable: Sequence[UserError]
    """Takes that were left out because they are broken."""
    path: Path | None = None
    """The file that defines it."""


@dataclass
class _Log:
    notes: list[str] = field(default_factory=list)
    unreadable: list[UserError] = field(default_factory=list)
    used: set[Path] = field(default_factory=set)


class _Source(NamedTuple):
    """A take that is used whole."""

    clip: Clip
    first_frame: int
    adverbs: Mapping[str, float]
    make: Callable[[Sequence[float], Mapping[str, float]], Example]
    """From keytimes in seconds, and adverbs."""


def compile_verb(definition: Definition, rig: Rig | Skeleton) -> CompiledVerb:
    """A bare skeleton takes only keyed clips of its own joints."""
    spec, log = definition.spec, _Log()
    # Such clips have no strides to find: each is already one cycle.
    kind = LOOP if spec.kind == GAIT and _is_of_joints(definition, rig) else spec.kind
    with blaming(definition.path):
        if definition.name in (RETURN, HOLD):
            raise UserError(f"a verb cannot be called {definition.name!r}.")
        for _, example in definition.takes:
            if measured := set(example.adverbs) & set(MOTION_ADVERBS):
                cause = f"{min(measured)} is measured from a gait's takes: do not set it."
                with definition.blaming(example, "adverbs", min(measured)):
                    raise UserError(f"{cause} A keyed clip states its own.")
        if kind == GAIT and isinstance(rig, Rig):
            examples = [gait_example(stride, rig) for stride in _strides(definition, log)]
            keytimes: tuple[str, ...] = STEP_EVENTS[::-1]
            spans = _GAIT_SPANS
        else:
            examples, keytimes = _whole_examples(definition, kind, rig, log)
            spans = int(np.ceil(max(each.durations.max() for each in examples) / _SPAN_SECONDS))
    names, values, limits, scales = adverb_space(examples, body_of(rig).size, kind == GAIT)
    sources = sorted({"keyed" if is_keyed(path) else "capture" for path in log.used})
    verb = Verb(
        name=definition.name,
        kind=kind,
        source=" and ".join(sources),
        then=spec.then or RETURN,
        fade=spec.fade,
        # Outside a gait, the animator heeds the speed asked for only in an airborne verb.
        airborne=spec.airborne or (kind != GAIT and bool(values[:, SPEED].any())),
        adverbs=names,
        limits=limits,
        examples=values,
        scales=scales,
        solution=solve_weights(values, scales),
        keytimes=keytimes,
        durations=np.array([example.durations for example in examples]),
        stances=np.array([example.stances for example in examples]),
        controls=fit_controls(examples, spans),
    )
    return CompiledVerb(verb, examples, log.notes, log.unreadable, definition.path)


def _is_of_joints(definition: Definition, rig: Rig | Skeleton) -> bool:
    with suppress(UserError):
        return isinstance(rig, Skeleton) or all(names_joints(path) for path, _ in definition.takes)
    return False


def _read(path: Path, example: ExampleSpec, definition: Definition, log: _Log) -> list[Take]:
    up, joints = (None, {}) if is_keyed(path) else (definition.up, definition.joints)
    whole = Reading(example.fps, up, joints)
    named = replace(whole, animation=example.animation or None)
    cut = replace(named, frames=slice(*example.frames) if example.frames else None)
    try:
        takes = load_takes(path, cut)
    except UserError as error:
        # If the take can be read without a key, the mistake is in that key.
        for key, without in (("frames", named), ("animation", whole)):
            if getattr(example, key) and _is_readable(path, without):
                with definition.blaming(example, key):
                    raise UserError(str(error)) from error
        raise
    log.notes += [f"{take.source.name}: {line}." for take in takes for line in suspicions(take)]
    return takes


def _is_readable(path: Path, reading: Reading) -> bool:
    with suppress(UserError):
        return bool(load_takes(path, reading))
    return False


def _strides(definition: Definition, log: _Log) -> list[Stride]:
    names = {name for _, example in definition.takes for name in example.adverbs}
    strides: list[Stride] = []
    stands: list[tuple[dict[str, float], Performance]] = []
    for path, example in definition.takes:
        if unknown := set(example.keytimes) - set(STEP_EVENTS):
            cause = f"a gait's keytimes are left_step and right_step, not {min(unknown)}."
            with definition.blaming(example, "keytimes", min(unknown)):
                raise UserError(cause)
        named = {name: example.adverbs.get(name, 0.0) for name in sorted(names)}
        try:
            takes = _read(path, example, definition, log)
        except UserError as error:
            log.unreadable.append(error)
            continue
        for take in map(with_travel, takes):
            with definition.blaming(example, "keytimes"):
                strikes = {
                    key: _key_frames(take.clip, take.first_frame, key, at)
                    for key, at in example.keytimes.items()
                }
            found, reason = find_strides(take.performance, strikes)
            if stand := find_stand(take.performance):
                stands.append((named, stand))
            if not found:
                left = "kept only the stand of" if stand else "skipped"
                log.notes.append(f"{left} {take.clip.name}: {reason}.")
                continue
            log.used.add(path)
            if definition.spec.mirror is not False:
                found, mirrored = with_mirror_images(found, always=bool(definition.spec.mirror))
                if not mirrored:
                    log.notes.append(f"did not mirror {take.clip.name}: its gait is lopsided.")
            strides += [replace(stride, named=named) for stride in found]
    if not strides:
        raise UserError(
            "\n  ".join(["no take has a usable stride:", *map(str, log.unreadable), *log.notes])
        )
    merged = merge(strides)
    for named in [dict(each) for each in dict.fromkeys(tuple(s.named.items()) for s in merged)]:
        own = [stride for stride in merged if stride.named == named]
        standing = standing_stride(own, [stand for mood, stand in stands if mood == named])
        merged += [standing, *bridging_strides(own)]
    return sorted(merged, key=lambda stride: (round(stride.cycle.speed, 6), stride.cycle.turn))


def _whole_examples(
    definition: Definition, kind: str, rig: Rig | Skeleton, log: _Log
) -> tuple[list[Example], tuple[str, ...]]:
    """Each take is one example of a loop or a one-shot. Also returns the keytimes' names."""
    examples: list[Example] = []
    orders = set()
    for path, spec in definition.takes:
        if isinstance(rig, Rig) and not names_joints(path):
            sources = _retargeted(_read(path, spec, definition, log), spec, kind, rig)
        else:
            with definition.blaming(spec):
                sources = [_on_own_joints(path, spec, kind, rig)]
        for clip, first_frame, adverbs, make in sources:
            if any(adverbs == other.adverbs for other in examples):
                log.notes.append(f"skipped {clip.name}: another example has the same adverbs.")
                continue
            log.used.add(path)
            if kind == LOOP and clip.seconds > LONGEST_LOOP and not names_joints(path):
                log.notes.append(f"looped only the first {LONGEST_LOOP:g} s of {clip.name}.")
            with blaming(path), definition.blaming(spec, "keytimes"):
                marks = sorted(
                    (_key_frames(clip, first_frame, name, at), name)
                    for name, at in spec.keytimes.items()
                )
                frames = [frame for at, _ in marks for frame in at]
                if kind == LOOP and marks:
                    raise UserError("a loop has no keytimes: make it a gait or a one-shot.")
                if len(frames) > len(marks) or 0 in np.diff([0, *frames, len(clip) - 1]):
                    raise UserError(
                        "it needs a frame of its own for its start, end and each keytime."
                    )
                orders.add(tuple(name for _, name in marks))
                examples.append(make([frame * clip.frame_time for frame in frames], adverbs))
    if len(orders) > 1:
        raise UserError("every example needs the same keytimes, in the same order.")
    return examples, (*orders.pop(), "")


def _retargeted(takes: list[Take], spec: ExampleSpec, kind: str, rig: Rig) -> list[_Source]:
    def make(take: Take, keytimes: Sequence[float], adverbs: Mapping[str, float]) -> Example:
        if kind == LOOP:
            return loop_example(best_loop(take.performance), rig, adverbs)
        return one_shot_example(take.performance, rig, keytimes, adverbs)

    return [
        _Source(take.clip, take.first_frame, spec.adverbs, partial(make, take)) for take in takes
    ]


def _on_own_joints(path: Path, spec: ExampleSpec, kind: str, rig: Rig | Skeleton) -> _Source:
    if not names_joints(path):
        raise UserError("needs a humanoid. Key this character's own `joints` instead.", path)
    keyed = read_keyed(path)
    if kind == LOOP and not keyed.loop:
        raise UserError('does not loop. Add `loop = true`, or give its verb kind = "once".', path)
    if spec.frames or spec.fps or spec.animation:
        raise UserError(f"{path.name} is used whole: leave out `frames`, `fps` and `animation`.")
    clip = animate_joints(keyed, rig.skeleton if isinstance(rig, Rig) else rig, path)
    stated = {name: value for name in MOTION_ADVERBS if (value := getattr(keyed, name))}
    return _Source(clip, 0, stated | spec.adverbs, partial(joint_example, keyed, clip, rig))


def _key_frames(clip: Clip, first_frame: int, name: str, frames: int | list[int]) -> list[int]:
    """Counted from the clip's start, not its file's."""
    own = sorted(int(frame) - first_frame for frame in np.ravel(frames))
    if not own or own[0] < 0 or own[-1] >= len(clip):
        span = f"{first_frame} to {first_frame + len(clip) - 1}"
        raise UserError(f"the keytime {name} must lie in the frames of {clip.name}, {span}.")
    return own
