import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pipeline.arguments import JointMapFile, SourceFps, TargetMapFile, Up
from pipeline.terminal import say
from yellowman.console import plain
from yellowman.errors import UserError
from yellowman.files import replacing

if TYPE_CHECKING:
    from pipeline.verbs.compile import CompiledVerb
    from pipeline.verbs.definition import Definition


def command(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="TAKE...|VERB.toml...",
            help="Takes or folders of walking and running, or files that each define a verb.",
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT.bam", help="The asset.")],
    to: Annotated[
        str, typer.Option(metavar="TARGET", help="A character's name or folder, a .bvh or a glTF.")
    ] = "yellowman",
    name: Annotated[
        str | None,
        typer.Option(help="What the verb is called.", show_default="move, or the TOML file's name"),
    ] = None,
    source_fps: SourceFps = None,
    joint_map: JointMapFile = None,
    target_map: TargetMapFile = None,
    up: Up = None,
    report: Annotated[bool, typer.Option(help="Write OUT.report.html, with plots.")] = True,
) -> None:
    """Make a steerable character from raw takes: a verb, blended by its adverbs."""
    if output.suffix.lower() != ".bam" or output.is_dir():
        raise UserError("verbs are written to a .bam file. Give the output such a name.", output)
    if name is not None and not (name.strip() and name.isprintable()):
        raise UserError(f"--name needs a word such as move, not {name!r}.")

    from pipeline.batch.inputs import Inputs
    from pipeline.formats.joint_map import read_joint_map
    from pipeline.takes import Reading
    from pipeline.targets import find_target, load_performer
    from pipeline.verbs.asset import asset_bytes, repertoire_of
    from pipeline.verbs.compile import compile_verb

    reading = Reading(source_fps, up, read_joint_map(joint_map))
    others = [find_target(to), *filter(None, [joint_map, target_map])]
    files = list(Inputs(inputs, others).takes)
    definitions = [
        replace(each, up=reading.up, joints=reading.joints)
        for each in _definitions(files, name, source_fps)
    ]
    page = output.with_suffix(".report.html")
    takes = [path for each in definitions for path, _ in each.takes]
    target, compiled = load_performer(to, takes, read_joint_map(target_map)), []
    sources = Inputs([*files, *takes], others)
    sources.protect(output)
    sources.protect(page)

    for definition in definitions:
        count = len(definition.takes)
        with _working(f"Making {definition.name} from {count} take{'s' * (count > 1)}"):
            compiled.append(compile_verb(definition, target.rig))
        _describe(definition, compiled[-1])
    contents = {output: asset_bytes(target, compiled)}
    if report:
        with _working("Measuring it for the report"):
            from pipeline.verbs.report import report_html

            repertoire = repertoire_of(target, [each.verb for each in compiled])
            html = report_html(output.name, repertoire, compiled)
        contents[page] = html.encode(errors="replace")
    # Neither takes its name until both are written, so that the report is never another asset's.
    with ExitStack() as writing:
        for path, data in contents.items():
            writing.enter_context(replacing(path)).write_bytes(data)
    for path in contents:
        say(f"Wrote {path}")


def _definitions(files: Sequence[Path], name: str | None, fps: float | None) -> list["Definition"]:
    """One for each VERB.toml, and one for all the takes together, in the order given."""
    from msgspec.structs import replace as changed

    from pipeline.verbs.definition import gait_of, read_definition

    if missing := [file for file in files if not file.exists()]:
        raise UserError("is no file or folder. Check its name.", missing[0])
    verbs = list(filter(_defines_a_verb, files))
    takes = [file for file in files if file not in verbs]
    if name and len(verbs) > 1 and not takes:
        raise UserError("several verbs are named after their files. Leave out --name.")
    definitions = []
    for file in files:
        if file in verbs:
            definition = read_definition(file, None if takes else name)
            timed = [(path, changed(spec, fps=spec.fps or fps)) for path, spec in definition.takes]
            definitions.append(replace(definition, takes=tuple(timed)))
        elif file == takes[0]:
            definitions.append(gait_of(takes, name or "move", fps))
    return definitions


def _defines_a_verb(path: Path) -> bool:
    """A keyed clip is a TOML file too."""
    from pipeline.files import read_toml
    from pipeline.takes import is_keyed

    if not is_keyed(path):
        return False
    keys = read_toml(path, dict[str, Any])
    return "example" in keys or not {"key", "wave", "like"} & set(keys)


def _describe(definition: "Definition", compiled: "CompiledVerb") -> None:
    from pipeline.verbs.figures import adverb_ranges, example_table

    verb = compiled.verb
    for error in compiled.unreadable:
        say(f"warning: left out {error}", error=True)
    count = len(verb.examples)
    say(f"{verb.name}: {verb.kind}, {verb.source}, {count} example{'s' * (count > 1)}")
    if definition.awaits_fetch:
        say("  Stand-ins are in use. For captured motion, run `yellowman-pipeline fetch-takes`.")
    for note in compiled.notes:
        say(f"  {note}")
    rows = example_table(compiled)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for *numbers, takes in rows:
        cells = (cell.rjust(width) for cell, width in zip(numbers, widths, strict=False))
        say(f"  {'  '.join(cells)}  {takes if len(takes) < 48 else takes[:44] + '...'}")
    for line in adverb_ranges(verb):
        say(f"  {line}")


@contextmanager
def _working(task: str) -> Iterator[None]:
    """A spinner and a clock on a terminal, and one line in a log."""
    if not sys.stderr.isatty():
        say(f"{task}...", error=True)
        yield
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        progress.add_task(plain(task), total=None)
        yield
