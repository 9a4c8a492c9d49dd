"""What a take or a rig is, as `inspect` reports it."""

from pathlib import Path
from typing import Any

from pipeline.motion.clip import Clip, rest_clip
from pipeline.motion.ground import ANKLE
from pipeline.motion.humanoid import BONES, SIDES
from pipeline.motion.mapping import map_joints
from pipeline.motion.normalise import Take, normalise
from pipeline.motion.signals import spans
from pipeline.motion.space import find_unit
from pipeline.motion.suspicions import suspicions
from pipeline.takes import Reading, blaming, is_keyed, read_clips
from yellowman.errors import UserError


def inspect_file(path: Path, reading: Reading) -> dict[str, Any]:
    """Plain data, ready for JSON. The keys are listed in docs/commands.md.

    A skeleton that cannot be mapped is still listed, for whoever must then write its map.
    """
    with blaming(path):
        clips, up = _clips_or_rest(path, reading)
        names, parents = clips[0].skeleton.names, clips[0].skeleton.parents
        joints = [
            {"name": name, "parent": names[parent] if parent >= 0 else None}
            for name, parent in zip(names, parents, strict=True)
        ]
        report = {"file": str(path), "joints": joints, "mapping": dict.fromkeys(BONES, "")}
        try:
            mappings = [map_joints(clip, reading.joints) for clip in clips]
        except UserError as error:
            return report | {"error": error.cause}
        takes = [
            normalise(reading.timed(clip), mapping, reading.up or up, is_keyed(path))
            for clip, mapping in zip(clips, mappings, strict=True)
        ]
    mapping = mappings[0]
    unit, metres = find_unit(clips[0], mapping)
    return report | {
        "mapping": {bone: names[mapping[bone]] if bone in mapping else "" for bone in BONES},
        "units": unit,
        "metres_per_unit": metres,
        "leg_metres": round(takes[0].leg * metres, 4),
        "up": takes[0].up,
        "rest_pose_stands": takes[0].rest_is_standing,
        "animations": [_describe(take) for take in takes],
    }


def _clips_or_rest(path: Path, reading: Reading) -> tuple[list[Clip], str | None]:
    """A rig with no motion is inspected in its rest pose."""
    if path.is_dir():
        from pipeline.models.description import FILE_NAME, description_file, load_skeleton

        if not description_file(path).exists():
            raise UserError(f"is a folder with no {FILE_NAME}. Name one file to inspect.")
        return [rest_clip(load_skeleton(path))], "+Z"
    if path.suffix.lower() == ".bam":
        from pipeline.formats.bam import read_bam

        character, clips = read_bam(path)
        return clips or [rest_clip(character.skeleton)], "+Z"
    clips, up = read_clips(path, reading.fps)
    if not clips:
        from pipeline.formats.gltf import read_gltf

        return [rest_clip(read_gltf(path).skeleton)], up
    return [clip if len(clip) else rest_clip(clip.skeleton) for clip in clips], up


def _describe(take: Take) -> dict[str, Any]:
    frames = take.first_frame + len(take.source)
    contacts, notes = take.contacts.max(-1), [*take.notes, *suspicions(take)]
    unplanted = not take.contacts[..., ANKLE].any() or take.performance.stance.any(-1).mean() < 0.15
    if unplanted and len(take.source) > 3:
        notes.append("the feet are hardly ever planted: a treadmill, a swim or a fall?")
    return {
        "name": take.source.name,
        "frames": frames,
        "fps": round(1 / take.source.frame_time, 3),
        "seconds": round((frames - 1) * take.source.frame_time, 4),
        "contacts": {
            side.lower(): [[take.first_frame + at for at in span] for span in spans(contacts[:, i])]
            for i, side in enumerate(SIDES)
        },
        "notes": notes,
    }
