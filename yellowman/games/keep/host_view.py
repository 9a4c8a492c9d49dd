"""Draws the sentinels. What each plays and how it glows follow from the rules' state alone."""

import numpy as np

from yellowman.arrays import Bools, Floats, Ints
from yellowman.directions import direction, turns_between, yaws_of
from yellowman.games.keep import minds
from yellowman.games.keep.rules import Keep
from yellowman.paths import assets_folder
from yellowman.view.camera import Shot
from yellowman.view.sprites import sprites
from yellowman.view.stage import Stage
from yellowman.view.throng import Style, Throng
from yellowman.world.controls import STEP
from yellowman.world.particles import GLOW_FRAME

_STANDING_SPEED = 0.25
_CRUMBLING_SECONDS, _FLASH_SECONDS = 1.3, 0.16
_DAWN_SPEED = 16.0
"""Once he has won, they fall in a ring that spreads from the last fire this fast."""
_BEHIND, _CLEAR = -1.5, 2.7
"""Depths from the camera: behind which none is drawn, and within which they fade."""
_ALWAYS_CLEAR = 1.2
"""However near to him the camera is, they fade within this, or one would fill the picture."""
_STONE = Style(calm=(0.42, 0.05, 1.3), weathering=1.0)
_EYES = np.array([0, 0.16, 0.1, 1])
_SPIRIT, _WRATH = np.array([(0.55, 0.16, 0.95, 0), (1.0, 0.26, 0.04, 0)])


class HostView:
    def __init__(self, game: Keep, stage: Stage) -> None:
        self._game, host = game, game.host
        self.throng = Throng(stage, assets_folder() / "sentinel.bam", len(host.feet), _STONE)
        self.throng.response = 0.2
        self._before = self._now = host.feet, host.minds.facing.copy()
        self._strength = host.strength.copy()
        self._swinging = self._has_halo = np.zeros(len(host.feet), bool)
        self._since_end = 0.0
        self.toppled = np.zeros(0, np.int64)
        """Those whom his victory felled during the last draw."""

    def follow(self) -> None:
        host = self._game.host
        self._before, self._now = self._now, (host.feet, host.minds.facing.copy())

    def draw(self, blend: float, seconds: float, shot: Shot, lamps: Floats) -> Floats:
        """Returns where feet came down."""
        host, throng = self._game.host, self.throng
        (feet, facing), (next_feet, next_facing) = self._before, self._now
        throng.position = feet + (next_feet - feet) * blend
        throng.facing = facing + (next_facing - facing) * blend
        state, timer = self._states(seconds)
        self._play(state, timer, (next_facing - facing) / STEP)
        self._colour(state, timer, seconds)
        depth = (host.centres - shot.eye) @ direction(shot.yaw, shot.pitch)
        throng.clear_within = min(_CLEAR, max(_ALWAYS_CLEAR, shot.distance - 0.7))
        self._has_halo = (depth > throng.clear_within) & (throng.glow > 0.3)
        wanted = (state != minds.GONE) & (depth > _BEHIND)
        throng.draw(seconds, wanted, host.room, host.walkers.ground, lamps)
        return throng.position[throng.stepped() & (state >= minds.HUNTING) & (state < minds.FALLEN)]

    def halos(self) -> Floats:
        """Sprites for the eyes of those drawn, which show from afar and flare before a blow."""
        throng = self.throng
        who = throng.shown[self._has_halo[throng.shown]]
        head, anger = throng.joint_transform("Head", who), throng.anger[who]
        colour = (_SPIRIT + np.outer(anger, _WRATH - _SPIRIT)) * throng.glow[who, None]
        eyes = head @ _EYES
        eyes[:, :2] += 0.7 * throng.lean[who]
        return sprites(eyes, 0.22 + 0.4 * anger, colour, GLOW_FRAME)

    def _states(self, seconds: float) -> tuple[Ints, Floats]:
        """The rules stop when the game ends, so what happens after that is played out here."""
        game, host = self._game, self._game.host
        state, timer = host.minds.state, host.minds.timer
        if game.outcome == "unfinished":
            self._since_end = 0.0
            return state, timer
        self._since_end += seconds
        timer, down = timer - self._since_end, state == minds.FALLEN
        state = np.where(host.up, minds.HUNTING, state)
        if game.outcome == "won":
            away = np.linalg.norm(host.feet - game.hearths.coals[game.hearths.order[-1]], axis=1)
            since = self._since_end - away / _DAWN_SPEED
            falls = host.up & (since > 0)
            self.toppled = np.flatnonzero(falls & (since <= seconds))
            timer, down = np.where(falls, minds.FALLEN_SECONDS - since, timer), down | falls
        return np.where(down, np.where(timer > 0, minds.FALLEN, minds.GONE), state), timer

    def _play(self, state: Ints, timer: Floats, turn: Floats) -> None:
        throng, walkers = self.throng, self._game.host.walkers
        velocity = walkers.bodies.velocity * (self._since_end == 0)
        speed = np.hypot(velocity[:, 0], velocity[:, 1])
        heading = turns_between(throng.facing, yaws_of(velocity)) * (speed > _STANDING_SPEED)
        throng.set(speed=speed, turn=np.degrees(turn), heading=np.degrees(heading))
        choices: dict[str, Bools] = {
            "dormant": state <= minds.STIRRING,
            "wake": state == minds.WAKING,
            "die": state >= minds.FALLEN,
            "fall": ~walkers.grounded,
            "move": speed > _STANDING_SPEED,
        }
        throng.play("idle")
        for verb, who in reversed(choices.items()):
            throng.play(verb, who)

        swinging = (state == minds.STRIKING) & (timer <= minds.SWING_SECONDS)
        throng.layer("strike", swinging & ~self._swinging)
        throng.layer(None, (state >= minds.REELING) | (state <= minds.STIRRING))
        self._swinging = swinging

    def _colour(self, state: Ints, timer: Floats, seconds: float) -> None:
        throng, host = self.throng, self._game.host
        awake = (state >= minds.WAKING) & (state < minds.FALLEN)
        stirring = (state == minds.STIRRING) * (0.1 + 0.06 * np.sin(4 * timer))
        throng.glow += (awake + stirring - throng.glow) * min(1.0, 5 * seconds)
        throng.anger += ((state == minds.STRIKING) - throng.anger) * min(1.0, 12 * seconds)
        throng.decay[:] = (state == minds.FALLEN) * np.clip(1 - timer / _CRUMBLING_SECONDS, 0, 1)

        struck = host.strength < self._strength
        self._strength = host.strength.copy()
        throng.flash[:] = np.maximum(throng.flash - seconds / _FLASH_SECONDS, struck)
        thrown = 0.28 * host.walkers.bodies.velocity[:, :2] * (state == minds.REELING)[:, None]
        throng.lean += (np.clip(thrown, -0.45, 0.45) - throng.lean) * min(1.0, 22 * seconds)
