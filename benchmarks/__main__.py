"""`python -m benchmarks [--wide] [--only MODULE] [--json FILE]`"""

import importlib
import json
import pkgutil
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any

import typer

from benchmarks import peers, survey
from pipeline.files import write_bytes


def main(
    wide: Annotated[bool, typer.Option(help="Time every feature instead, with no peers.")] = False,
    only: Annotated[list[str] | None, typer.Option(help="Run only this module.")] = None,
    file: Annotated[Path | None, typer.Option("--json")] = None,
) -> None:
    """Time our code and its peers in turn, and print the medians."""
    rows = list(_survey(only) if wide else _contest(only))
    if file:
        write_bytes(file, json.dumps(rows, indent=1).encode())


def _contest(only: list[str] | None) -> Iterator[dict[str, Any]]:
    results = _run(peers, only)
    print(f"{'':20}{'ours (ms)':>12}{'peer (ms)':>12}{'ratio':>9}")
    for result in results:
        times = f"{1000 * result.ours:12.4f}{1000 * result.peer:12.4f}"
        print(f"{result.name:20}{times}{result.ratio:8.1f}×", flush=True)
        yield {**asdict(result), "ratio": result.ratio}


def _survey(only: list[str] | None) -> Iterator[dict[str, Any]]:
    readings = _run(survey, only)
    print(f"{'':44}{'median (ms)':>12}{'99% (ms)':>12}{'peak (MB)':>11}")
    for each in readings:
        slowest = "" if each.slowest is None else f"{1000 * each.slowest:.3f}"
        memory = "" if each.megabytes is None else f"{each.megabytes:.0f}"
        figures = f"{1000 * each.seconds:12.3f}{slowest:>12}{memory:>11}"
        print(f"{each.name:44}{figures}  {each.note}".rstrip(), flush=True)
        yield asdict(each)


def _run(package: ModuleType, only: list[str] | None) -> Iterator[Any]:
    names = [module.name for module in pkgutil.iter_modules(package.__path__)]
    if unknown := set(only or ()) - set(names):
        raise typer.BadParameter(f"{unknown.pop()} is none of {', '.join(names)}")
    modules = (importlib.import_module(f"{package.__name__}.{name}") for name in only or names)
    return (row for module in modules for row in module.run())


if __name__ == "__main__":
    typer.run(main)
