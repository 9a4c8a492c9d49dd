"""The colours and the emblem in which a game's menus and HUD are drawn."""

from typing import NamedTuple


class Colour(NamedTuple):
    red: float
    green: float
    blue: float
    alpha: float = 1.0

    def faded(self, share: float) -> "Colour":
        return Colour(self.red, self.green, self.blue, self.alpha * min(1.0, max(0.0, share)))


class Theme(NamedTuple):
    """By default, gold by firelight."""

    accent: Colour = Colour(1.0, 0.78, 0.3)
    """Headings, and whatever is chosen."""
    text: Colour = Colour(0.94, 0.89, 0.78)
    trim: Colour = Colour(0.66, 0.5, 0.26)
    """Frames and lines."""
    glow: Colour = Colour(1.0, 0.42, 0.1)
    emblem: str = "♨"
    """A character of our font, shown over the game's title."""
    gilt: bool = True
    """Whether headings shade to the colour of embers."""
