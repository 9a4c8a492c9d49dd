"""The reef's rules. They need no window."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP, yaw_of
from yellowman.games.reef import creatures as fauna
from yellowman.games.reef.bubbles import Bubbles
from yellowman.games.reef.creatures import Creatures
from yellowman.games.reef.difficulty import TUNING
from yellowman.games.reef.events import WOUNDS, Event, Kind, Wound
from yellowman.games.reef.guide import Errand, errands
from yellowman.games.reef.hands import SLOTS, WAND_RANGE, Act, Hands
from yellowman.games.reef.items import CHEST, PEARL, RADIUS, TURTLE, URCHIN, Items
from yellowman.games.reef.survey import starting_place
from yellowman.games.reef.things import PEARLS, SURFACE, Plant
from yellowman.settings import Difficulty
from yellowman.world import swimming
from yellowman.world.controls import STEP, Controls
from yellowman.world.level import Level
from yellowman.world.play import Outcome, basic_report, counted
from yellowman.world.queries import cast
from yellowman.world.swimming import Swimmer
from yellowman.world.waterways import Waterways

HARM: dict[Wound, float] = {"bite": 0.22, "pinch": 0.1, "sting": 0.12, "prick": 0.06}
CARRYING_COST, MEAL = 0.04, 0.4
"""Shares of her health: lost by picking up an urchin, and gained by eating one."""
LOW_AIR = 0.27
RECHARGE = 2.0
_DROWNING, _BREATHING = 0.14, 0.7
"""Shares of her health, and of her air, in a second."""
_COUGHS_EVERY, _GRACE = 2.6, 0.8
"""Seconds. The second is how long after a wound no urchin pricks her."""
_FROST_SPREAD, _MEETING = 4.0, 4.0
"""Metres: round where the wand strikes, and from a mother who takes her child back."""
_BUBBLES_SHOW, _EASY_PACE, _SPARE_SECONDS = 25.0, 3.2, 6.0
"""For the way to air: metres within which she sees a bubble, her speed, and her margin."""
_KNOCK, _BUMP = 2.5, 1.2
"""Metres a second: at which a wound throws her back, and over which a rebound is a bump."""

_DEATHS = {
    "air": "out of air",
    "bite": "bitten by a shark",
    "pinch": "pinched by a lobster",
    "sting": "stung by a jellyfish",
    "prick": "pricked by an urchin",
}
Refusal = Literal["full", "locked", "no use", "no room", "nothing", "recharging"]


def start(levels: Sequence[Level], seed: int, difficulty: Difficulty) -> "Reef":
    return Reef(levels[0], seed, difficulty)


class Reef:
    level_index = 0
    has_checkpoint = True

    def __init__(self, level: Level, seed: int, difficulty: Difficulty = "normal") -> None:
        self.level, self.difficulty, self.tuning = level, difficulty, TUNING[difficulty]
        random, rooms = np.random.default_rng(seed), level.rooms
        self._start = starting_place(level)
        self.swimmer = her = Swimmer(rooms, *self._start, SURFACE)
        self.items, self.bubbles = Items(level), Bubbles(level, random)
        self.creatures = Creatures(level, self.tuning, random)
        self.hands = Hands(rooms, her, self.items, self.creatures)
        plants = [(*at, each.radius, each.height) for each, _, at in level.things.of(Plant)]
        self._plants = np.reshape(plants, (-1, 5))
        self.waters = Waterways(rooms, SURFACE)
        self._from_start = self.waters.routes_to(her.position, her.room)
        self._way_up = self.waters.routes_up()
        self.controls = Controls(yaw=self._start[2])
        self.outcome: Outcome = "unfinished"
        self.steps = self.pearls = self.wounds = self.retries = 0
        self.air = self.health = 1.0
        self.recharge = 0.0
        """Seconds until the wand is ready."""
        self.refusal: Refusal = "nothing"
        """Why the last `refuse` was."""
        self.last_harm: Wound | Literal["air"] = "air"
        self._events: list[Event] = []
        self._coughed = self._hurt = self._bumped = -math.inf
        self._is_reaching = False
        # This loads the kernel that moves bodies, and wakes those that the title shows.
        self.creatures.step(her, [])

    @property
    def seconds(self) -> float:
        return self.steps * STEP

    @property
    def whereabouts(self) -> Floats:
        return self.swimmer.position

    @property
    def held(self) -> int:
        return self.hands.held

    @property
    def faced(self) -> int:
        return self.hands.faced

    def errands(self) -> list[Errand]:
        return errands(self.items, self.creatures, self.hands)

    def way_to_air(self) -> tuple[Floats, float]:
        """Where to swim straight to, and how far it is: to the surface, or a nearer bubble."""
        her, bubbles = self.swimmer, self.bubbles
        point, distance = self.waters.heading(self._way_up, her.position, her.room)
        way = bubbles.position - her.position
        length = np.linalg.norm(way, axis=1)
        near = np.flatnonzero(bubbles.is_live & (length < min(distance, _BUBBLES_SHOW)))
        seen = near[cast(self.level.rooms, her.room, her.position, way[near], 0.4).share == 1]
        if not len(seen):
            return point, distance
        bubble = seen[length[seen].argmin()]
        return bubbles.position[bubble] + min(1.0, 0.15 * length[bubble]) * UP, length[bubble]

    def is_short_of_air(self, distance: float) -> bool:
        """Whether it is time to make for air that is so far off."""
        left, breath = self.air * self.tuning.breath, self.tuning.breath
        return left < min(distance / _EASY_PACE + _SPARE_SECONDS, 0.6 * breath)

    def step(self, controls: Controls) -> list[Event]:
        self.steps += 1
        events = self._events = list[Event]()
        self._swim(controls)
        self.items.step(events)
        self.bubbles.step(events)
        self.creatures.step(self.swimmer, events)
        self._touch()
        self._breathe()
        self.hands.look()
        self._handle(controls)
        self._reunite()
        for event in events:
            if event.kind in WOUNDS:
                self._wound(event.kind, event.position)
        self.controls = controls
        if self.pearls >= PEARLS or self.health <= 0:
            self.outcome = "won" if self.pearls >= PEARLS else "lost"
            self.health = max(self.health, 0.0)
            self._tell(self.outcome)
        return events

    def retry(self) -> None:
        """She wakes where she began, with all that she had."""
        self.swimmer.place(*self._start)
        self.outcome, self.air, self.health = "unfinished", 1.0, 1.0
        self.retries += 1

    def report(self) -> dict[str, object]:
        her = self.swimmer
        state = her.position, her.axes, self.air, self.health, self.items.position
        return basic_report(self.outcome, self.steps, *state, self.creatures.position) | {
            "pearls": self.pearls,
            "health": round(self.health, 3),
            "wounds": self.wounds,
        }

    def facts(self) -> list[str]:
        facts = [f"{self.pearls} of {PEARLS} pearls"]
        if self.outcome == "lost":
            facts.append(_DEATHS[self.last_harm])
        facts.append(counted(self.wounds, "wound"))
        if self.retries:
            facts.append(counted(self.retries, "fresh start"))
        return facts

    def _tell(self, kind: Kind, position: Floats | None = None, vector: Floats = UP) -> None:
        where = self.swimmer.position if position is None else position
        self._events.append(Event(kind, where.copy(), self.swimmer.room, vector))

    def _refuse(self, why: Refusal) -> None:
        self.refusal = why
        self._tell("refuse")

    def _can_reach(self, place: Floats) -> bool:
        return self.waters.distance(self._from_start, place) < math.inf

    def _swim(self, controls: Controls) -> None:
        her, plants = self.swimmer, self._plants
        x, y, z = her.position
        is_within = np.hypot(plants[:, 0] - x, plants[:, 1] - y) < plants[:, 3] + 0.2
        is_tangled = bool(
            (is_within & (z > plants[:, 2]) & (z < plants[:, 2] + plants[:, 4])).any()
        )
        if is_tangled and not her.is_tangled:
            self._tell("rustle")
        her.is_tangled = is_tangled
        self._bump(her.step(controls))
        if her.has_struck_out:
            self._tell("stroke", vector=-her.forward)
        if (z < SURFACE) != (her.position[2] < SURFACE) and abs(her.velocity[2]) > 1:
            self._tell("splash", vector=her.velocity.copy())

    def _bump(self, change: Floats) -> None:
        if math.hypot(*change) > _BUMP and self.seconds > self._bumped + 0.4:
            self._bumped = self.seconds
            self._tell("bump", vector=change)

    def _touch(self) -> None:
        """Chests, whole urchins, grown turtles and hunters are solid."""
        her, items, creatures = self.swimmer, self.items, self.creatures
        is_spiny = (items.kind == URCHIN) & ~items.is_open
        is_near = ((items.position - her.position) ** 2).sum(axis=1) < 1.0
        for item in np.flatnonzero(is_near & items.is_out & (is_spiny | (items.kind == CHEST))):
            place, reach = items.position[item], RADIUS[items.kind[item]] + swimming.RADIUS + 0.12
            pricks = is_spiny[item] and self.seconds > self._hurt + _GRACE
            if pricks and math.dist(place, her.position) < reach:
                self._tell("prick", place)
            self._bump(her.rebound(place, reach))
        reach = creatures.radius + swimming.RADIUS
        is_solid = creatures.is_hunter | (creatures.kind == fauna.TURTLE)
        for who in np.flatnonzero(is_solid & creatures.is_awake & (creatures.distance < reach)):
            self._bump(her.rebound(creatures.position[who], reach[who]))

    def _wound(self, wound: Wound, source: Floats) -> None:
        self.swimmer.rebound(source, math.inf, _KNOCK)
        self.health -= HARM[wound] * self.tuning.harm
        self._hurt, self.last_harm = self.seconds, wound
        self.wounds += 1

    def _breathe(self) -> None:
        her = self.swimmer
        if her.is_surfaced:
            if her.before[2] <= SURFACE - swimming.HEAD and self.air < 0.9:
                self._tell("breathe")
            self.air = min(1.0, self.air + _BREATHING * STEP)
            return
        self.air = max(0.0, self.air - STEP / self.tuning.breath)
        if (bubble := self.bubbles.catch(her.position)) is not None:
            self.air = 1.0
            self._tell("gulp", bubble)
        next_cough = self._coughed + _COUGHS_EVERY * (0.5 + 2 * self.air)
        if self.air < LOW_AIR and self.seconds > next_cough:
            self._coughed = self.seconds
            self._tell("cough")
        if not self.air:
            self.health, self.last_harm = self.health - _DROWNING * STEP, "air"

    def _handle(self, controls: Controls) -> None:
        hands, last = self.hands, self.controls
        chosen = controls.slot if 0 <= controls.slot < SLOTS else hands.slot
        slot = (chosen + controls.cycle) % SLOTS
        if slot != hands.slot:
            hands.slot = slot
            self._tell("choose")
        self.recharge = max(0.0, self.recharge - STEP)
        # Held down, the key takes the first thing that comes within reach.
        self._is_reaching = controls.take and (self._is_reaching or not last.take)
        if self._is_reaching and hands.faced >= 0:
            self._is_reaching = False
            self._do(hands.on_take(), "locked")
        elif controls.use and not last.use:
            is_chest = hands.faced >= 0 and self.items.kind[hands.faced] == CHEST
            idle: Refusal = "no use" if hands.held >= 0 else "nothing"
            self._do(hands.on_use(), "locked" if is_chest else idle)
        elif controls.drop and not last.drop:
            self._drop()

    def _do(self, act: Act | None, otherwise: Refusal) -> None:
        if act is None:
            return self._refuse(otherwise)
        items, hands, (deed, item) = self.items, self.hands, act
        place = items.position[item] if items.is_out[item] else None
        if deed == "take":
            self._take(item)
        elif deed == "zap":
            self._zap()
        elif deed == "eat":
            self.health = min(1.0, self.health + MEAL)
            hands.bag = [-1 if each == item else each for each in hands.bag]
            items.remove(item)
            self._tell("eat")
        else:
            if deed == "unlock":
                hands.bag[hands.slot] = -1
            items.open(item)
            self._tell("crack" if deed == "crack" else "unlock", place)
        return hands.look()

    def _take(self, item: int) -> None:
        items, hands = self.items, self.hands
        if items.kind[item] == PEARL:
            self.pearls += 1
        elif -1 not in hands.bag:
            return self._refuse("full")
        else:
            hands.slot = hands.bag.index(-1)
            hands.bag[hands.slot] = item
        if items.kind[item] == TURTLE:
            self.creatures.is_carried[hands.strays[item]] = True
        if items.kind[item] == URCHIN:
            # It never kills her.
            self.health = max(self.health - CARRYING_COST, min(self.health, 0.01))
        items.remove(item)
        return self._tell("pearl" if items.kind[item] == PEARL else "take", items.position[item])

    def _drop(self) -> None:
        her, hands, item = self.swimmer, self.hands, self.held
        if item < 0:
            return self._refuse("nothing")
        hits = cast(self.level.rooms, her.room, her.position, 1.1 * her.forward, swimming.RADIUS)
        place, room = hits.position[0], int(hits.room[0])
        landing = self.items.landing(item, place, room)
        if landing[2] > SURFACE or not self._can_reach(landing):
            return self._refuse("no room")
        hands.bag[hands.slot] = -1
        if item in hands.strays:
            self.creatures.settle(hands.strays[item], place, room)
        else:
            self.items.release(item, place, room, yaw_of(her.forward))
        return self._tell("drop", place)

    def _zap(self) -> None:
        if self.recharge:
            return self._refuse("recharging")
        her, creatures, mark = self.swimmer, self.creatures, self.hands.hunter_ahead()
        way = WAND_RANGE * her.forward if mark < 0 else creatures.position[mark] - her.position
        hits = cast(self.level.rooms, her.room, her.position, way)
        end = hits.position[0]
        self.recharge = RECHARGE
        is_caught = np.linalg.norm(creatures.position - end, axis=1) < _FROST_SPREAD
        is_caught &= cast(self.level.rooms, hits.room, end, creatures.position - end).share == 1
        for who in np.flatnonzero(is_caught & creatures.is_hunter):
            creatures.frozen[who], creatures.is_chasing[who] = self.tuning.freeze, False
            self._events.append(creatures.event("freeze", who))
        return self._tell("zap", vector=end - her.position)

    def _reunite(self) -> None:
        """A lost turtle that is brought near to a mother stays with her, and she gives a pearl."""
        her, hands, creatures = self.swimmer, self.hands, self.creatures
        for item, who in list(hands.strays.items()):
            for mother in creatures.mothers if creatures.is_carried[who] else ():
                way = creatures.position[mother] - her.position
                if creatures.distance[mother] > _MEETING or item not in hands.strays:
                    continue
                hits = cast(self.level.rooms, her.room, her.position, way * [[1], [0.6]], 0.2)
                gift, place, room = item + len(creatures.lost), hits.position[1], int(hits.room[1])
                if hits.share[0] == 1 and self._can_reach(self.items.landing(gift, place, room)):
                    del hands.strays[item]
                    hands.bag[hands.bag.index(item)] = -1
                    creatures.settle(who, place, room)
                    creatures.follow(who, mother)
                    self.items.release(gift, place, room, 0.0)
                    self._tell("gift", place)
