"""From a verb's definition to its blend table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from pipeline.formats.bam import bam_bytes
from pipeline.formats.bvh_header import hierarchy_lines
from pipeline.motion.clip import Clip
from pipeline.motion.loops import best_loop
from pipeline.motion.normalise import Take
from pipeline.motion.performance import Performance
from pipeline.motion.rig import Rig
from pipeline.takes import Reading, blaming, is_keyed, load_takes
from pipeline.targets import Target
from pipeline.verbs.bridging import bridging_strides
from pipeline.verbs.definition import Definition, ExampleSpec
from pipeline.verbs.examples import Example, body_of, gait_example, loop_example, one_shot_example
from pipeline.verbs.fitting import adverb_space, fit_controls, solve_weights
from pipeline.verbs.merging import merge, with_mirror_images
from pipeline.verbs.standing import find_stand, standing_stride
from pipeline.verbs.strides import Stride, find_strides
from pipeline.verbs.treadmill import with_travel
from yellowman.animation.packing import MOST_EVENTS, event_names
from yellowman.animation.skeleton import unique_names
from yellowman.animation.table import (
    GAIT,
    HOLD,
    LOOP,
    MOTION_ADVERBS,
    ONCE,
    RETURN,
    STEP_EVENTS,
    Repertoire,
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
    """What was skipped or left unmirrored, and why: a line each."""
    unreadable: Sequence[UserError]
    """Takes that were left out because they are broken."""


@dataclass
class _Log:
    notes: list[str] = field(default_factory=list)
    unreadable: list[UserError] = field(default_factory=list)
    used: set[Path] = field(default_factory=set)


def compile_verb(definition: Definition, rig: Rig) -> CompiledVerb:
    spec, log = definition.spec, _Log()
    with blaming(definition.path):
        if definition.name in (RETURN, HOLD):
            raise UserError(f"a verb cannot be called {definition.name!r}.")
        for _, example in definition.takes:
            if measured := set(example.adverbs) & set(MOTION_ADVERBS):
                raise UserError(f"{min(measured)} is measured from a gait's takes: do not set it.")
        if spec.kind == GAIT:
            examples = [gait_example(stride, rig) for stride in _strides(definition, log)]
            keytimes: tuple[str, ...] = STEP_EVENTS[::-1]
            spans = _GAIT_SPANS
        else:
            examples, keytimes = _whole_examples(definition, rig, log)
            spans = int(np.ceil(max(each.durations.max() for each in examples) / _SPAN_SECONDS))
    names, values, limits, scales = adverb_space(examples, rig.size)
    sources = sorted({"keyed" if is_keyed(path) else "capture" for path in log.used})
    verb = Verb(
        name=definition.name,
        kind=spec.kind,
        source=" and ".join(sources),
        then=spec.then or RETURN,
        fade=spec.fade,
        airborne=spec.airborne,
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
    return CompiledVerb(verb, examples, log.notes, log.unreadable)


def repertoire_of(target: Target, verbs: Sequence[Verb]) -> Repertoire:
    names = [verb.name for verb in verbs]
    for verb in verbs:
        if names.count(verb.name) > 1:
            raise UserError(f"two verbs are called {verb.name!r}. Rename one.")
        if verb.then not in (RETURN, HOLD, *names):
            choices = ", ".join((RETURN, HOLD, *names))
            raise UserError(f"{verb.name} says then = {verb.then!r}, which is none of: {choices}.")
    repertoire = Repertoire(target.character.skeleton, body_of(target.rig), tuple(verbs))
    if len(event_names(repertoire)) > MOST_EVENTS:
        raise UserError(f"a character can have {MOST_EVENTS} differently named events at most.")
    return repertoire


def asset_bytes(target: Target, compiled: Sequence[CompiledVerb]) -> bytes:
    """A .bam with the character, its tables, and every example as an ordinary animation."""
    clips = [clip for each in compiled for clip in _ordinary_animations(each)]
    names = unique_names(clip.name for clip in clips)
    clips = [replace(clip, name=name) for clip, name in zip(clips, names, strict=True)]
    repertoire = repertoire_of(target, [each.verb for each in compiled])
    return bam_bytes(target.character, clips, repertoire.to_arrays() | _bvh_style(target))


def _bvh_style(target: Target) -> dict[str, object]:
    """For a BVH rig, what `sampling.bvh_of` needs to write that rig's own hierarchy again."""
    if target.bvh_joints is None:
        return {}
    space, hierarchy = target.bvh_space, "\n".join(hierarchy_lines(target.bvh_joints))
    return {"bvh/turn": space.turn, "bvh/scale": space.scale, "bvh/hierarchy": hierarchy}


def _ordinary_animations(compiled: CompiledVerb) -> Iterator[Clip]:
    verb = compiled.verb
    for example, values in zip(compiled.examples, verb.examples, strict=True):
        rounded = values.round(2)
        rounded[1:3] = rounded[1:3].round()
        labels = [
            f"{name}={value:g}" for name, value in zip(verb.adverbs, rounded, strict=True) if value
        ]
        name = " ".join([verb.name, *labels]) if len(verb.examples) > 1 else verb.name
        yield replace(example.clip if verb.kind == ONCE else example.clip[:-1], name=name)


def _read(path: Path, example: ExampleSpec) -> list[Take]:
    frames = slice(*example.frames) if example.frames else None
    return load_takes(
        path, Reading(example.fps, frames=frames, animation=example.animation or None)
    )


def _strides(definition: Definition, log: _Log) -> list[Stride]:
    names = {name for _, example in definition.takes for name in example.adverbs}
    strides: list[Stride] = []
    stands: list[tuple[dict[str, float], Performance]] = []
    for path, example in definition.takes:
        if unknown := set(example.keytimes) - set(STEP_EVENTS):
            raise UserError(f"a gait's keytimes are left_step and right_step, not {min(unknown)}.")
        named = {name: example.adverbs.get(name, 0.0) for name in sorted(names)}
        try:
            takes = _read(path, example)
        except UserError as error:
            log.unreadable.append(error)
            continue
        for take in map(with_travel, takes):
            strikes = {key: _key_frames(take, key, at) for key, at in example.keytimes.items()}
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
    definition: Definition, rig: Rig, log: _Log
) -> tuple[list[Example], tuple[str, ...]]:
    """Each take is one example of a loop or a one-shot. Also returns the keytimes' names."""
    examples: list[Example] = []
    orders = set()
    for path, spec in definition.takes:
        for take in _read(path, spec):
            if any(spec.adverbs == other.adverbs for other in examples):
                log.notes.append(f"skipped {take.clip.name}: another example has the same adverbs.")
                continue
            log.used.add(path)
            with blaming(path):
                marks = sorted((_key_frames(take, k, at), k) for k, at in spec.keytimes.items())
                frames = [frame for at, _ in marks for frame in at]
                if definition.spec.kind == LOOP and marks:
                    raise UserError("a loop has no keytimes: make it a gait or a one-shot.")
                if len(frames) > len(marks) or 0 in np.diff([0, *frames, len(take.clip) - 1]):
                    raise UserError(
                        "it needs a frame of its own for its start, end and each keytime."
                    )
                orders.add(tuple(name for _, name in marks))
                if definition.spec.kind == LOOP:
                    examples.append(loop_example(best_loop(take.performance), rig, spec.adverbs))
                else:
                    seconds = [frame * take.clip.frame_time for frame in frames]
                    examples.append(one_shot_example(take.performance, rig, seconds, spec.adverbs))
    if len(orders) > 1:
        raise UserError("every example needs the same keytimes, in the same order.")
    return examples, (*orders.pop(), "")


def _key_frames(take: Take, name: str, frames: int | list[int]) -> list[int]:
    """Counted from the take's start, not its file's."""
    own = sorted(int(frame) - take.first_frame for frame in np.ravel(frames))
    if not own or own[0] < 0 or own[-1] >= len(take.clip):
        span = f"{take.first_frame} to {take.first_frame + len(take.clip) - 1}"
        raise UserError(f"the keytime {name} must lie in the frames of {take.clip.name}, {span}.")
    return own
