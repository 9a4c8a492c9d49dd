"""A gunman: he waits or walks his beat, closes in, raises his gun, fires, and steps aside."""

import math

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP, rightward, turn_between, unit, yaw_of
from yellowman.games.alley.person import Person
from yellowman.games.alley.street import Street
from yellowman.games.alley.things import Gunman
from yellowman.world.grid import first_met
from yellowman.world.things import Placed
from yellowman.world.walkers import RADIUS, STRETCH

SIGHT = 24.0
_FIELD, _SENSED = math.radians(100), 5.0
"""Until he is alert he notices only what is this far to either side, or this close."""
_AMBUSH, _EARSHOT = 9.0, 20.0
"""Metres on foot."""
_RANGES = {"guard": SIGHT, "prowler": 14.0, "ambush": 10.0}
"""From how far each likes to fire."""
_WALK, _RUN, _SIDESTEP = 1.1, 2.9, 1.9
_STARTLED, _STEPPING_OUT, _RECOIL, _REELING, _GUARDING = 0.4, 0.8, 0.3, 0.4, 4.0
"""Seconds. The last is how long a guard waits for the player to show again."""
_DAMAGE = {"Head": 2.0, "Neck": 2.0, "Chest": 0.6, "Spine": 0.6, "Hips": 0.6, "Shoulder": 0.6}
_LIMB_DAMAGE = 0.4
_BULLET_RANGE, _NEAR_MISS = 45.0, 1.5


class GunmanMind(Person):
    def __init__(self, street: Street, who: int, placed: Placed[Gunman]) -> None:
        self.role = placed.thing.role
        super().__init__(street, who, placed)

    @property
    def is_alert(self) -> bool:
        return self.state not in ("calm", "dead")

    def begin(self) -> None:
        super().begin()
        self.strength = self.street.tuning.toughness

    def alert(self) -> None:
        if self.state == "calm":
            self.tell("alert", self.head)
            self.look = yaw_of(self.street.eye - self.feet)
            if self.role == "ambush":
                self.enter("closing", "move", _STEPPING_OUT)
            else:
                self.enter("watching", "idle", _STARTLED)

    def hear(self, distance: float) -> None:
        reach = _AMBUSH if self.role == "ambush" else _EARSHOT
        if self.state == "calm" and distance < reach and self.on_foot() < reach:
            self.alert()

    def struck(self, joint: str, way: Floats) -> None:
        """A wound that he survives spoils his aim."""
        self.strength -= _DAMAGE.get(joint.removeprefix("Left").removeprefix("Right"), _LIMB_DAMAGE)
        if self.strength < 1e-9:
            self.street.cast.gesture(self.who, None)
            self.tell("kill", self.head)
            self._die(way)
        else:
            self.look = yaw_of(-way)
            self.enter("reeling", "idle", _REELING)
            self.street.cast.gesture(self.who, "hurt")

    def on_foot(self) -> float:
        """How far he is from the player."""
        return self.street.heading(self.who, self.street.to_player)[1]

    def sees(self) -> bool:
        """With a clear line from his eyes, and another from his gun's shoulder."""
        street, head = self.street, self.head
        return (
            math.dist(head, street.eye) < SIGHT
            and street.is_in_sight(head)
            and street.is_in_sight(head - 0.22 * UP + 0.2 * rightward(yaw_of(street.eye - head)))
        )

    def _decide(self) -> None:
        way = self.street.eye - self.head
        distance = math.hypot(way[0], way[1])
        if self.state == "calm":
            self._wait(way, distance)
        elif self.state == "aiming":
            self._aim(way, distance)
        elif self.state == "closing":
            self._close_in(way, distance)
        elif self.timer > 0:
            self.look = yaw_of(way)
        elif self.state in ("firing", "reeling"):
            self._step_aside(way)
        elif self.sees() and distance < _RANGES[self.role]:
            self._raise_gun(way)
        elif self.role != "guard" or self.timer < -_GUARDING:
            self.enter("closing", "move")
        elif self.state != "watching":
            self.enter("watching", "idle")

    def _wait(self, way: Floats, distance: float) -> None:
        if self.role == "ambush":
            notices = distance < _AMBUSH and self.on_foot() < _AMBUSH
        else:
            faces = distance < _SENSED or abs(turn_between(self.look, yaw_of(way))) < _FIELD
            notices = faces and self.sees()
        if notices:
            self.alert()
        elif len(self.stops) > 1:
            self._stroll(_WALK)

    def _close_in(self, way: Floats, distance: float) -> None:
        point, left = self.street.heading(self.who, self.street.to_player)
        has_arrived = distance < 2.5 or left == math.inf
        is_near = has_arrived or (self.timer <= 0 and distance < _RANGES[self.role])
        if is_near and self.sees():
            self._raise_gun(way)
        elif left < math.inf:
            self._go(point - self.feet, _RUN)
        else:
            self.enter("watching", "idle")

    def _raise_gun(self, way: Floats) -> None:
        """Unless it is not his turn, or somebody is in the way."""
        street, self.look = self.street, yaw_of(way)
        if len(street.aiming) >= street.tuning.at_once or street.is_screened(
            self.head, way, self.who
        ):
            self._step_aside(way)
        else:
            self.enter("aiming", "aim", street.tuning.warning)
            street.aiming.add(self.who)
            self.tell("cock", self.head)

    def _aim(self, way: Floats, distance: float) -> None:
        self.look = yaw_of(way)
        self.street.cast.set(self.who, pitch=math.degrees(math.atan2(way[2], distance)))
        if not self.sees():
            self.enter("watching", "idle", _STARTLED)
        elif self.timer < 1e-9:
            if not self.street.is_screened(self.head, way, self.who):
                self._fire(distance)
            self.enter("firing", "aim", _RECOIL)

    def _fire(self, distance: float) -> None:
        """He shoots wider at a player who is far off, or moving across his view."""
        street, hero = self.street, self.street.hero.bodies
        muzzle, across = street.cast.muzzle(self.who), rightward(self.look)
        # Held out, the gun may be in a wall, or past the player.
        start = muzzle if distance > 1.5 and street.is_in_sight(muzzle) else self.head
        wide = 0.14 + 0.016 * distance + 0.11 * abs(hero.velocity[0] @ across)
        aside, up = street.random.normal(0, street.tuning.scatter * wide, 2)
        move = _BULLET_RANGE * unit(street.eye + aside * across + (up / 2 - 0.2) * UP - start)
        free, normal = street.ray(start, move)
        struck, grazed = (
            first_met(start[None], move[None], hero.position, np.arange(1), reach, STRETCH)[1][0]
            for reach in (RADIUS, _NEAR_MISS)
        )
        self.tell("volley", muzzle, start + min(free, struck) * move - muzzle)
        street.cast.gesture(self.who, "shoot")
        if struck < free:
            self.tell("hurt", self.head)
        elif grazed < free:
            self.tell("whizz", self.head)
        if free < struck:
            self.tell("ricochet", start + free * move, normal)

    def _step_aside(self, way: Floats) -> None:
        """Facing the player. One who likes it closer comes on at a slant."""
        random, self.look = self.street.random, yaw_of(way)
        seconds = random.uniform(0.6, 1.3)
        closer = 0.0 if self.role == "guard" or math.hypot(way[0], way[1]) < 5 else 0.9
        sides = np.outer(random.permutation([-1, 1]), rightward(self.look))
        ways = _SIDESTEP * unit(sides + closer * unit(way * (1, 1, 0)))
        free = ways[self.street.is_walkable(self.who, ways * seconds)]
        self.enter("dodging", "move" if len(free) else "idle", seconds)
        if len(free):
            self.wish = free[0, 0], free[0, 1]
