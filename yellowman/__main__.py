"""`python -m yellowman`: builds whatever is missing, then plays."""

import json
import math
import os
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import get_args

from yellowman.errors import UserError
from yellowman.games.maps import OWN_LEVEL, choose_map
from yellowman.paths import SOURCES, assets_folder
from yellowman.settings import Difficulty


class Game(StrEnum):
    KEEP = "keep"


_ABOUT = """Yellow Man lights the cold braziers of a ruined keep.
W A S D move, Shift runs, Space jumps, the mouse looks, its left button throws and G shoots.
Esc opens the menu, which has the options and all the controls."""


def _parser() -> ArgumentParser:
    """Not typer, as the pipeline has: the game would hold its 15 MB for as long as it runs."""
    parser = ArgumentParser("yellowman", description=_ABOUT, allow_abbrev=False)
    add, games = parser.add_argument, [game.value for game in Game]
    add("game", nargs="?", choices=games, help="The game to play. With none, the title menu opens.")
    add("--map", dest="map_file", type=Path, metavar="FILE", help="Play a map of your own.")
    usual = "By default normal, or in a window your last choice."
    add("--difficulty", type=str.lower, choices=get_args(Difficulty), help=usual)
    add("--seed", type=int, default=0, help="One seed gives the same run every time (default: 0).")
    add("--headless", action="store_true", help="Run with no window, as fast as possible.")
    add("--autoplay", action="store_true", help="Let the bot play.")
    add("--seconds", type=float, help="Stop after this much time (headless: 600).")
    add("--screenshot", type=Path, metavar="FILE.png", help="Save the last frame, as .png or .jpg.")
    add("--json", dest="as_json", action="store_true", help="Print the result as one JSON object.")
    return parser


def play(
    game: str | None,
    map_file: Path | None,
    difficulty: Difficulty | None,
    seed: int,
    headless: bool,
    autoplay: bool,
    seconds: float | None,
    screenshot: Path | None,
    as_json: bool,
) -> None:
    if seconds is not None and not math.isfinite(seconds):
        raise UserError("--seconds needs a number, such as 30.")
    if screenshot and screenshot.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise UserError(
            "cannot be a screenshot. Give a name that ends in .png or .jpg.", screenshot
        )
    if map_file:
        if not map_file.is_file():
            raise UserError("is not a file. Give the path of a map: see docs/maps.md.", map_file)
        choose_map(map_file)

    with _building():
        from yellowman import app

    at_title, game = not (game or map_file or autoplay), game or Game.KEEP
    level = assets_folder() / (OWN_LEVEL if map_file else f"maps/{game}.npz")
    request = app.Request(level, seed, difficulty, autoplay, seconds, screenshot)
    rules = app.run_headless(request) if headless else app.run_in_window(request, at_title)
    if as_json:
        print(json.dumps({"game": game, "seed": seed, **rules.report()}))
    elif rules.steps or not at_title or headless:
        lit, wanted = rules.progress
        outcome = rules.outcome.capitalize()
        print(f"{outcome}: {lit} of {wanted} braziers lit in {rules.seconds:.1f} s.")


@contextmanager
def _building() -> Iterator[None]:
    """Build meanwhile, in a process of its own, so that the game never holds the build's memory."""
    places = os.pathsep.join(filter(None, [str(SOURCES), os.environ.get("PYTHONPATH")]))
    command = [sys.executable, "-P", "-m", "pipeline", "build"]
    with subprocess.Popen(command, env=os.environ | {"PYTHONPATH": places}) as build:
        yield
    if build.returncode < 0:
        raise UserError("The build was killed, perhaps for lack of memory. Start the game again.")
    if build.returncode:
        sys.exit(build.returncode)


def main(arguments: list[str] | None = None) -> None:
    parser = _parser()
    options = vars(parser.parse_args(arguments))
    for name in ("seed", "seconds"):
        if (options[name] or 0) < 0:
            parser.error(f"--{name} cannot be negative.")
    try:
        play(**options)
    except KeyboardInterrupt:
        sys.exit(130)
    except UserError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
