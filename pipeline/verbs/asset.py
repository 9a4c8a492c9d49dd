"""Puts a character and its compiled verbs together, as a repertoire or as a .bam."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from pipeline.files import mistake_at
from pipeline.formats.bam import bam_bytes
from pipeline.formats.bvh_header import hierarchy_lines
from pipeline.motion.clip import Clip
from pipeline.targets import Creature, Target
from pipeline.verbs.compile import CompiledVerb
from pipeline.verbs.examples import body_of
from yellowman.animation.packing import MOST_EVENTS, event_names
from yellowman.animation.skeleton import unique_names
from yellowman.animation.table import (
    HEADING,
    HOLD,
    ONCE,
    RETURN,
    TURN,
    Repertoire,
    Verb,
)
from yellowman.errors import UserError


def repertoire_of(
    target: Target | Creature, verbs: Sequence[Verb], paths: Sequence[Path | None] = ()
) -> Repertoire:
    """`paths` are the files that define the verbs, for messages."""
    names = [verb.name for verb in verbs]
    for verb, path in zip_longest(verbs, paths):
        if names.count(verb.name) > 1:
            raise UserError(f"two verbs are called {verb.name!r}. Rename one.", path)
        if verb.then not in (RETURN, HOLD, *names):
            choices = ", ".join((RETURN, HOLD, *names))
            cause = f"{verb.name} says then = {verb.then!r}, which is none of: {choices}."
            raise mistake_at(f"{cause} Choose one, or build that verb with it.", path, "then")
    repertoire = Repertoire(target.character.skeleton, body_of(target.rig), tuple(verbs))
    if len(event_names(repertoire)) > MOST_EVENTS:
        raise UserError(f"a character can have {MOST_EVENTS} differently named events at most.")
    return repertoire


def asset_bytes(target: Target | Creature, compiled: Sequence[CompiledVerb]) -> bytes:
    """A .bam with the character, its tables, and every example as an ordinary animation."""
    clips = [clip for each in compiled for clip in _ordinary_animations(each)]
    names = unique_names(clip.name for clip in clips)
    clips = [replace(clip, name=name) for clip, name in zip(clips, names, strict=True)]
    verbs, paths = [each.verb for each in compiled], [each.path for each in compiled]
    repertoire = repertoire_of(target, verbs, paths)
    return bam_bytes(target.character, clips, repertoire.to_arrays() | _bvh_style(target))


def _bvh_style(target: Target | Creature) -> dict[str, object]:
    """For a BVH rig, what `sampling.bvh_of` needs to write that rig's own hierarchy again."""
    if isinstance(target, Creature) or target.bvh_joints is None:
        return {}
    space, hierarchy = target.bvh_space, "\n".join(hierarchy_lines(target.bvh_joints))
    return {"bvh/turn": space.turn, "bvh/scale": space.scale, "bvh/hierarchy": hierarchy}


def _ordinary_animations(compiled: CompiledVerb) -> Iterator[Clip]:
    verb = compiled.verb
    for example, values in zip(compiled.examples, verb.examples, strict=True):
        rounded = values.round(2)
        rounded[[TURN, HEADING]] = rounded[[TURN, HEADING]].round()
        labels = [
            f"{name}={value:g}" for name, value in zip(verb.adverbs, rounded, strict=True) if value
        ]
        name = " ".join([verb.name, *labels]) if len(verb.examples) > 1 else verb.name
        yield replace(example.clip if verb.kind == ONCE else example.clip[:-1], name=name)
