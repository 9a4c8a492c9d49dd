"""How each game is to be played: as the command line says, or else as it was last time."""

from pathlib import Path
from typing import cast

from yellowman.choices import Value
from yellowman.errors import UserError
from yellowman.games.game import Game
from yellowman.pictures import read_picture
from yellowman.settings import Difficulty, Settings


class Preferences:
    def __init__(self, settings: Settings, difficulty: Difficulty | None, autoplay: bool) -> None:
        self._settings, self._difficulty, self._autoplay = settings, difficulty, autoplay
        self.for_this_run: dict[str, dict[str, Value]] = {}
        """By game: options that are not remembered, and hold until a menu changes them."""

    def options(self, game: Game) -> dict[str, Value]:
        """The bot plays as it does with no window, whatever is remembered."""
        values = game.defaults | self._remembered(game) | self.for_this_run.get(game.name, {})
        values.update(game.autoplay if self._autoplay else {})
        return {name: values[name] for name in game.defaults}

    def difficulty(self, game: Game) -> Difficulty:
        if self._difficulty and self._difficulty in game.difficulties:
            return self._difficulty
        if self._autoplay:
            return game.usual_difficulty(autoplay=True)
        if game.difficulty:
            return cast(Difficulty, self._remembered(game).get("difficulty", game.difficulty))
        return self._settings.difficulty

    def choose(self, game: Game, name: str, value: Value) -> None:
        self.for_this_run.get(game.name, {}).pop(name, None)
        self._settings.games.setdefault(game.name, {})[name] = value

    def choose_difficulty(self, game: Game, difficulty: Difficulty) -> None:
        self._difficulty = None
        if game.difficulty:
            self.choose(game, "difficulty", difficulty)
        else:
            self._settings.difficulty = difficulty

    def drop_unreadable(self, game: Game) -> str:
        """Do without a picture that has gone or broken, and say so. It may be back next time."""
        for name, value in self.options(game).items():
            if isinstance(value, Path):
                try:
                    read_picture(value, 1)
                except UserError:
                    self.for_this_run.setdefault(game.name, {})[name] = None
                    return (
                        f"The picture chosen for the {name} cannot be read. Using the game's own."
                    )
        return ""

    def _remembered(self, game: Game) -> dict[str, Value]:
        return {} if self._autoplay else self._settings.games.get(game.name, {})
