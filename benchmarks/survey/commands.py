"""Every pipeline command as a whole process, at a usual size and at ten times that or more."""

import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.captures import FPS, gait, lap, write_amc, write_bvh, write_glb
from benchmarks.commandline import timed
from benchmarks.timing import Reading

_FORMATS = ("bam", "glb", "bvh")
_GAITS = (("walk_slow", 0.7), ("walk", 1.4), ("jog", 2.8), ("run", 4.5), ("walk_back", 1.0))


def run() -> Iterator[Reading]:
    for module in ("pipeline", "yellowman"):
        yield timed(f"{module} --help", "--help", says="--help", module=module)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        libraries = {count: _library(folder / f"{count} takes", count) for count in (5, 20, 200)}
        yield from _one_take(folder)
        yield from _folders(folder, libraries)
        yield from _verbs(folder, libraries)
        yield from _models(folder)


def _one_take(folder: Path) -> Iterator[Reading]:
    for seconds in (20, 200):
        says = f"{seconds * FPS} frames"
        for kind, write in (("amc", write_amc), ("glb", write_glb), ("bvh", write_bvh)):
            take = write(folder / f"take.{kind}", lap(), seconds)
            yield timed(f"inspect, {seconds} s of .{kind}", "inspect", take, says=says)
        for kind in _FORMATS:
            output = folder / f"out.{kind}"
            yield timed(f"retarget, {seconds} s to .{kind}", "retarget", take, "-o", output)
        yield timed(f"preview, {seconds} s to .png", "preview", take, "-o", folder / "sheet.png")
    for seconds in (1, 10):
        options = ("--seconds", str(seconds), "-o", folder / "film.gif")
        yield timed(f"preview, {seconds} s to .gif", "preview", take, *options, rounds=1)


def _folders(folder: Path, libraries: dict[int, Path]) -> Iterator[Reading]:
    output = folder / "converted"
    empty = partial(shutil.rmtree, output, ignore_errors=True)
    cases = [(20, "bam", 1), *((200, kind, jobs) for kind in _FORMATS for jobs in (1, 2))]
    for count, kind, jobs in cases:
        command = ("retarget", libraries[count], "-o", output, f"--format={kind}", f"--jobs={jobs}")
        label = f"retarget, {count} takes to .{kind}, {jobs} job{'s' * (jobs > 1)}"
        yield timed(label, *command, says=f"Converted {count} of", rounds=1, before=empty)
    yield timed(f"retarget, {count} takes done already", *command, says=f"{count} done already")


def _verbs(folder: Path, libraries: dict[int, Path]) -> Iterator[Reading]:
    asset = folder / "hero.bam"
    for count, takes in libraries.items():
        rounds = 3 if count == 5 else 1
        yield timed(f"verb, {count} takes", "verb", takes, "-o", asset, rounds=rounds)
    for kind, seconds in (("bvh", 8), *((kind, 800) for kind in _FORMATS)):
        options = ("--set", "speed=1.4", "--seconds", str(seconds), "-o", folder / f"out.{kind}")
        yield timed(f"sample, {seconds} s to .{kind}", "sample", asset, *options)


def _models(folder: Path) -> Iterator[Reading]:
    for side in (16, 224, 708):
        count, model = 2 * side**2, _torus(folder / "torus.tri", side)
        command = ("model", model, "-o", folder / "torus.bam")
        says, rounds = f"{count} triangles, closed, genus 1", 3 if count < 1e6 else 1
        yield timed(f"model, {count:,} triangles", *command, says=says, rounds=rounds)


def _library(folder: Path, count: int) -> Path:
    """Walks and runs of four strides, each at a speed and a turn of its own."""
    folder.mkdir()
    random = np.random.default_rng(count)
    for number in range(count):
        like, speed = _GAITS[number % len(_GAITS)]
        clip = gait(like, speed=speed * random.uniform(0.8, 1), turn=random.uniform(-30, 30))
        write_bvh(folder / f"{like}_{number}.bvh", clip)
    return folder


def _torus(path: Path, side: int) -> Path:
    """A TRI model in which half of the triangles face inwards."""
    around, through = np.indices((side, side)) * (2 * np.pi / side)
    radius = 2 + np.cos(through)
    points = np.dstack([radius * np.cos(around), radius * np.sin(around), np.sin(through)])
    corner = np.arange(side**2).reshape(side, side)
    opposite = np.roll(corner, (1, 1), (0, 1))
    triangles = np.array(
        [np.dstack([corner, np.roll(corner, 1, axis), opposite]) for axis in (0, 1)]
    )
    with path.open("w") as file:
        for rows, style in ((points.reshape(-1, 3), "%.6f"), (triangles.reshape(-1, 3), "%d")):
            np.savetxt(file, rows, style, header=str(len(rows)), comments="")
    return path
