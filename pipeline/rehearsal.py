"""Runs the commands on a take and a map of our own, so that the build compiles their kernels."""

import io
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from pipeline.commands import inspect, retarget, sample, verb
from pipeline.levels.compiler import compile_map
from yellowman.animation.animator import Animator
from yellowman.paths import assets_folder
from yellowman.view.asset import load_asset

_MAP = """
[[room]]
name = "cell"
outline = [[0, 0], [4, 0], [4, 4], [0, 4]]
things = [{ kind = "start", at = [1, 1] }, { kind = "brazier", at = [3, 3] }]
"""


def rehearse() -> None:
    with TemporaryDirectory() as name:
        bvh, glb, bam = (Path(name, f"walk.{kind}") for kind in ("bvh", "glb", "bam"))
        hero = assets_folder() / "yellowman.bam"
        _run(sample.command, hero, "--set", "speed=1.4", "--seconds", "4", "-o", bvh)
        _run(inspect.command, bvh)
        _run(retarget.command, bvh, "-o", glb)
        _run(verb.command, glb, "--no-report", "-o", bam)
        Path(name, "map.toml").write_text(_MAP)
        compile_map(Path(name, "map.toml"))
    Animator(load_asset(hero).repertoire()).weights()  # As the blend explorer does.


def _run(command: Callable[..., None], *arguments: str | Path) -> None:
    app = typer.Typer(add_completion=False)
    app.command()(command)
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        app(list(map(str, arguments)), standalone_mode=False)
