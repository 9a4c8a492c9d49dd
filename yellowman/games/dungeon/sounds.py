"""What is heard in the dungeon."""

import numpy as np

from yellowman.games.dungeon.events import Event
from yellowman.games.dungeon.goal import goal
from yellowman.games.dungeon.guards import SNIFFING
from yellowman.games.dungeon.rules import Dungeon
from yellowman.games.dungeon.scene import DungeonScene
from yellowman.games.dungeon.things import BATTERIES
from yellowman.view.sound import Sound
from yellowman.world.controls import STEP

_WARNINGS = np.array([2.0, 1.4, 0.9, 0.55, 0.3])
"""A cube bleeps so many seconds before it returns."""
_PING_SECONDS, _SNIFF_SECONDS = 3.5, 1.3


class DungeonSounds:
    def __init__(self, game: Dungeon, sound: Sound) -> None:
        self._game, self._sound, self._clock = game, sound, 0.0

    def follow(self, events: list[Event]) -> None:
        game = self._game
        self._sound.play_events(events)
        gone = np.flatnonzero(game.floor.away)
        if len(gone) and game.outcome == "unfinished":
            ahead = game.floor.away[gone, None] - _WARNINGS - STEP / 2
            due = gone[((ahead >= -STEP) & (ahead < 0)).any(axis=1)]
            self._sound.play_nearest("dungeon-warning", game.level.cubes.centres(due), 1)

    def update(self, scene: DungeonScene, seconds: float) -> None:
        game, sound, floor = self._game, self._sound, self._game.floor
        self._clock += seconds
        sound.listen(*scene.eye)
        is_outdoors = game.level.cubes.sky
        sound.hold("wind" if is_outdoors else "dungeon-air", 1.0)
        if not game.steps or game.outcome != "unfinished":
            return
        if scene.stepped:
            sound.play("step" if is_outdoors else "dungeon-step", game.hero.feet[0])
        sound.play_nearest("dungeon-talons", scene.guards.footsteps, 2)
        sound.hold("dungeon-hum", 0.25 + 0.75 * (game.batteries == BATTERIES), 0, floor.teleporter)
        if game.hunted:
            sound.hold("dungeon-chase", 1.0)
        else:
            sound.hold("dungeon-theme", 0.3)
        if self._clock % _PING_SECONDS < seconds and game.batteries < BATTERIES:
            sound.play("dungeon-ping", goal(game))
        if self._clock % _SNIFF_SECONDS < seconds:
            sniffers = floor.guards.walkers.bodies.position[floor.guards.state == SNIFFING]
            sound.play_nearest("dungeon-sniff", sniffers, 1)
