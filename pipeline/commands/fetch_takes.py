from typing import Annotated

import typer


def command(
    mirror: Annotated[
        str | None,
        typer.Option(
            metavar="DIR_OR_URL",
            help="A folder or web address that holds the takes, laid out as in clips/takes.toml.",
        ),
    ] = None,
) -> None:
    """Download and verify the captured takes that clips/takes.toml lists."""
    from pipeline.fetch import fetch_takes, listed_takes

    fetch_takes(listed_takes(), mirror)
