from pathlib import Path
from typing import Annotated

import typer

from yellowman.errors import UserError


def command(
    file: Annotated[
        Path, typer.Argument(metavar="MAP.toml", help="A map, or the name of a new one.")
    ],
    game: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The game that a new map is for.", show_default="ask"),
    ] = None,
) -> None:
    """Make or change a map in a window: a plan beside the game's own view of it."""
    from pipeline.studio.editor import NEEDS
    from yellowman.games.game import NAMES

    if game is not None and game.lower() not in NAMES:
        raise UserError(f"--game is one of {', '.join(NAMES)}.")
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        raise UserError(f"The editor cannot start: {error}. {NEEDS}") from error
    from pipeline.studio.editor.opening import edit

    edit(file, game and game.lower())
