"""A page for choosing a picture from the player's folders."""

import os
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

from yellowman.errors import UserError
from yellowman.pictures import SUFFIXES, read_picture
from yellowman.view.menu import Menus, Page, Row

_MOST_ENTRIES = 20_000


def printable(name: str) -> str:
    """A file's name, which may be long, or not be text at all."""
    shown = "".join(letter if letter.isprintable() else "?" for letter in name)
    return shown if len(shown) <= 60 else f"...{shown[-57:]}"


def browse(menus: Menus, title: str, now: Path | None, take: Callable[[Path | None], None]) -> None:
    """It opens beside the picture in use. `take` is given None for the game's own."""
    page = Page(title, [], "panel")

    def choose(path: Path | None) -> None:
        try:
            if path:
                read_picture(path, 1)
        except UserError as error:
            page.rows[page.row] = page.rows[page.row]._replace(hint=f"This {error.cause}")
            return
        take(path)
        menus.back()

    def enter(folder: Path) -> None:
        place = printable(str(folder))
        folders, pictures, trouble = _listing(folder)
        rows = [Row("The game's own", partial(choose, None), trouble or place)]
        if folder.parent != folder:
            rows.append(Row("▲ Up a folder", partial(enter, folder.parent), trouble or place))
        page.row, page.first, menus.spots = len(rows) - 1, 0, []
        rows += [Row(printable(each.name), partial(choose, each), place) for each in pictures]
        rows += [Row(f"▶ {printable(each.name)}", partial(enter, each), place) for each in folders]
        page.rows = [*rows, Row("Back", menus.back)]

    enter(now.parent if now and os.path.isdir(now.parent) else Path.home())  # noqa: PTH112
    menus.open(page)


def _listing(folder: Path) -> tuple[list[Path], list[Path], str]:
    """Its folders, its pictures, and why they may not be all."""
    try:
        with os.scandir(folder) as scan:
            entries = list(islice(scan, _MOST_ENTRIES))
    except OSError as error:
        return [], [], f"This folder cannot be read: {error.strerror}."
    folders, pictures = [], []
    for entry in sorted(entries, key=lambda entry: entry.name.casefold()):
        if entry.name.startswith("."):
            continue
        if os.path.isdir(entry):  # noqa: PTH112 (Unlike a Path's, it never raises.)
            folders.append(Path(entry))
        elif entry.name.lower().endswith(SUFFIXES):
            pictures.append(Path(entry))
    is_cut = len(entries) == _MOST_ENTRIES
    return folders, pictures, f"Only {_MOST_ENTRIES:,} of its files are listed." * is_cut
