"""What the players may choose. It imports nothing heavy, since the command line reads it."""

from pathlib import Path
from typing import NamedTuple

from yellowman.theme import Colour

MOST_ITEMS = 8
"""Of matches, and of scissors."""


class Paint(NamedTuple):
    colour: Colour
    is_metal: bool = False

    @property
    def is_dark(self) -> bool:
        return max(self.colour[:3]) < 0.6


COLOURS = {
    "Grape": Paint(Colour(0.62, 0.22, 0.86)),
    "Lemon": Paint(Colour(1.0, 0.9, 0.12)),
    "Azure": Paint(Colour(0.08, 0.5, 1.0)),
    "Cardinal": Paint(Colour(0.9, 0.09, 0.16)),
    "Lime": Paint(Colour(0.55, 0.95, 0.1)),
    "Ice": Paint(Colour(0.72, 0.93, 1.0)),
    "Brass": Paint(Colour(0.9, 0.72, 0.28), is_metal=True),
    "Copper": Paint(Colour(0.9, 0.47, 0.28), is_metal=True),
    "Charcoal": Paint(Colour(0.15, 0.15, 0.17)),
    "Chocolate": Paint(Colour(0.38, 0.2, 0.1)),
    "Gunmetal": Paint(Colour(0.4, 0.44, 0.5), is_metal=True),
}


class Options(NamedTuple):
    players: int = 2
    """How many people play. One person has the left bomb."""
    matches: int = 1
    scissors: int = 1
    left: str = "Azure"
    right: str = "Cardinal"
    floor: Path | None = None
    """The shell paints it."""

    def sides(self) -> list[tuple[str, Paint]]:
        """Each bomb's name and paint. Of two with one colour, the right is a different shade."""
        name, paint = self.right, COLOURS[self.right]
        if self.left == self.right:
            word, shift = ("Pale", 0.45) if paint.is_dark else ("Dark", 0.0)
            shade = Colour(*(0.5 * part + shift for part in paint.colour[:3]))
            name, paint = f"{word} {name}", paint._replace(colour=shade)
        return [(self.left, COLOURS[self.left]), (name, paint)]
