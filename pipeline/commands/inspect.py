import json
from pathlib import Path
from typing import Annotated, Any

import typer

from pipeline.arguments import JointMapFile, SourceFps, Up
from pipeline.terminal import say
from yellowman.errors import UserError

_CONTACTS_SHOWN = 8


def command(
    file: Annotated[
        Path, typer.Argument(help="A take, a rig, a .bam or a character's folder or name.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    write_map: Annotated[
        Path | None, typer.Option(metavar="FILE.toml", help="Write the joint map, to be edited.")
    ] = None,
    joint_map: JointMapFile = None,
    source_fps: SourceFps = None,
    up: Up = None,
) -> None:
    """Show a file's skeleton, joint map, units, duration, contacts and anything suspect."""
    from pipeline.files import write_bytes
    from pipeline.formats.joint_map import joint_map_text, read_joint_map
    from pipeline.inspection import inspect_file
    from pipeline.takes import Reading
    from pipeline.targets import find_target

    if write_map and write_map.suffix.lower() != ".toml":
        raise UserError("a joint map is a .toml file. Give it that extension.", write_map)
    if write_map and write_map.exists():
        raise UserError(
            "exists, and may hold your edits. Delete it, or use another name.", write_map
        )
    report = inspect_file(find_target(file), Reading(source_fps, up, read_joint_map(joint_map)))
    if write_map:
        write_bytes(write_map, joint_map_text(report["mapping"]).encode())
    if as_json:
        print(json.dumps(report))
    else:
        _print_skeleton(report)
        if "error" not in report:
            _print_motion(report)
        if write_map:
            say(f"\nWrote {write_map}. Use it with --map for a take, or --target-map for a target.")
    if "error" in report:
        raise UserError(report["error"], report["file"])


def _print_skeleton(report: dict[str, Any]) -> None:
    bones = {joint: bone for bone, joint in report["mapping"].items()}
    depths: dict[str | None, int] = {None: 0}
    rows = []
    for joint in report["joints"]:
        depths[joint["name"]] = depths[joint["parent"]] + 1
        rows.append((" " * depths[joint["name"]] + joint["name"], bones.get(joint["name"], "")))
    width = max(len(name) for name, _ in rows)
    say(f"{report['file']}: {len(rows)} joints, and the humanoid bones that they map to")
    for name, bone in rows:
        say(f"{name:{width}}  {bone}".rstrip())
    if lacking := [bone for bone, joint in report["mapping"].items() if not joint]:
        say(f"No joint for: {', '.join(lacking)}")


def _print_motion(report: dict[str, Any]) -> None:
    say(f"\nUnits: {report['units']} (thigh plus shin {report['leg_metres']:.2f} m)")
    say(f"Up: {report['up']}")
    say(f"Rest pose: {'standing' if report['rest_pose_stands'] else 'not a standing pose'}")
    for animation in report["animations"]:
        heading = "\n{name}: {frames} frame{s} at {fps:g} fps, {seconds:.2f} s"
        say(heading.format(**animation, s="s" * (animation["frames"] > 1)))
        for side, contacts in animation["contacts"].items():
            shown = " ".join(f"{start}:{stop}" for start, stop in contacts[:_CONTACTS_SHOWN])
            more = len(contacts) - _CONTACTS_SHOWN
            say(f"  {side} foot planted: {shown or 'never'}{f' and {more} more' * (more > 0)}")
        for note in animation["notes"]:
            say(f"  note: {note}")
