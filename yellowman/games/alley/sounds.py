"""What is heard in the alley."""

import numpy as np

from yellowman.games.alley.events import Event
from yellowman.games.alley.rules import Alley
from yellowman.games.alley.scene import AlleyScene
from yellowman.view.sound import Sound


class AlleySounds:
    def __init__(self, game: Alley, sound: Sound) -> None:
        self._game, self._sound = game, sound

    def follow(self, events: list[Event]) -> None:
        self._sound.play_events(events)

    def update(self, scene: AlleyScene, seconds: float) -> None:
        game, sound = self._game, self._sound
        sound.listen(*scene.eye)
        if scene.has_stepped:
            sound.play("step", game.street.hero.feet[0])
        sound.play_nearest("step", np.reshape(scene.footsteps, (-1, 3)), 1)
        scene.footsteps.clear()
        sound.hold("alley-city", 1.0)
        if game.steps and game.outcome == "unfinished":
            is_fighting = any(gunman.is_alert for gunman in game.gunmen)
            sound.hold(*(("alley-chase", 1.0) if is_fighting else ("alley-theme", 0.35)))
