"""`python -m benchmarks [--json FILE]`"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from benchmarks import animate, collide
from pipeline.files import write_bytes


def main(file: Annotated[Path | None, typer.Option("--json")] = None) -> None:
    """Time our kernels and their peers in turn, and print the medians."""
    print(f"{'':16}{'ours (ms)':>12}{'peer (ms)':>12}{'ratio':>9}")
    rows = []
    for benchmark in (animate, collide):
        for result in benchmark.run():
            times = f"{1000 * result.ours:12.4f}{1000 * result.peer:12.4f}"
            print(f"{result.name:16}{times}{result.ratio:8.1f}×", flush=True)
            rows.append({**asdict(result), "ratio": result.ratio})
    if file:
        write_bytes(file, json.dumps(rows, indent=1).encode())


if __name__ == "__main__":
    typer.run(main)
