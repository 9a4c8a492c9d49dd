"""`python -m pipeline`: gathers the commands, and shows bad input without a traceback."""

import importlib
import pkgutil
import sys

import typer

from pipeline import commands
from pipeline.terminal import plain
from yellowman.errors import UserError


def main(arguments: list[str] | None = None) -> None:
    app = typer.Typer(
        help="From motion capture and typed models to Panda3D characters.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)
    for module in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{module.name}").command
        app.command(module.name.replace("_", "-"))(command)
    try:
        app(arguments)
    except UserError as error:
        sys.exit(plain(f"error: {error}"))
