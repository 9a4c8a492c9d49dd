"""What the panel says: what she faces, what a key would do, lessons, and the way on."""

import math
from typing import NamedTuple

from yellowman.arrays import Floats
from yellowman.games.reef import items as goods
from yellowman.games.reef.events import Event
from yellowman.games.reef.guide import Aim, Course, Errand
from yellowman.games.reef.items import CHEST, KEY, PEARL, ROCK, TURTLE, URCHIN, WAND
from yellowman.games.reef.rules import LOW_AIR, MEAL, Reef, Refusal
from yellowman.games.reef.things import PEARLS
from yellowman.view.input import Input
from yellowman.view.ornaments import Cap, Phrase

REFUSALS: dict[Refusal, str] = {
    "full": "Your bag is full. Drop something.",
    "locked": "It is locked. It takes a key in your hand.",
    "no use": "That is of no use here.",
    "no room": "It would be lost there.",
    "nothing": "Your hand is empty.",
    "recharging": "The wand is not ready.",
}
_AIMS: dict[Aim, str] = {
    "pearl": "To a pearl",
    "key": "To a key",
    "chest": "To a chest",
    "turtle": "To a lost turtle",
    "mother": "To the turtle's mother",
}
_DEEDS = {"crack": "Crack the urchin", "eat": "Eat it", "unlock": "Unlock", "open": "Open"}
_USES = {
    "key": "it opens a chest.",
    "rock": "it cracks urchins.",
    "urchin": "a rock cracks it.",
    "cracked urchin": "it heals you.",
    "wand": "it freezes sharks and lobsters.",
    "turtle": "his mother is on the map.",
}
_LAST_FEW = 2
_STEERS_EVERY, _CHOOSES_EVERY = 10, 120
"""Steps."""


class Lead(NamedTuple):
    words: str
    point: Floats
    """Where to swim straight to."""
    metres: float


class Coach:
    def __init__(self, game: Reef, source: Input) -> None:
        self._game, self._input, self._course = game, source, Course(game.waters, game.swimmer)
        self.errands: list[Errand] = game.errands()
        self.lead: Lead | None = None
        self.needs_air = False
        self._errand: Errand | None = None
        self._progress = 0.0
        self._seen: dict[str, int] = {}
        """How many events of each kind there have been."""

    def follow(self, events: list[Event]) -> None:
        game = self._game
        for event in events:
            self._seen[event.kind] = self._seen.get(event.kind, 0) + 1
            if event.kind in ("pearl", "unlock", "gift", "take", "drop"):
                self._errand = None
            if event.kind in ("pearl", "unlock", "gift"):
                self._progress = game.seconds
        if game.steps % _STEERS_EVERY == 1:
            self.errands = game.errands()
            self.lead = self._find_lead()

    def name(self, item: int) -> str:
        items = self._game.items
        kind = goods.KINDS[items.kind[item]]
        return f"cracked {kind}" if kind == "urchin" and items.is_open[item] else kind

    def caption(self) -> str:
        """Of what she faces."""
        items, faced = self._game.items, self._game.faced
        state = "locked " * bool(items.is_locked[faced]) + "lost " * bool(
            items.kind[faced] == TURTLE
        )
        return (state + self.name(faced)).capitalize() if faced >= 0 else ""

    def in_hand(self) -> Phrase:
        """What she holds, and what it is for."""
        if (held := self._game.held) < 0:
            return []
        name = self.name(held)
        return [f"{name.capitalize()}: {_USES[name]}", *self._caps("drop"), "Drop"]

    def prompt(self) -> Phrase:
        """What the keys would do now."""
        game, hands, words = self._game, self._game.hands, list[str | Cap]()
        faced, use = game.faced, hands.on_use()
        kind = game.items.kind[faced] if faced >= 0 else -1
        if use and use.deed in _DEEDS and (faced >= 0 or use.deed == "crack" or game.health < 0.9):
            words += [*self._caps("use"), _DEEDS[use.deed]]
        elif kind == CHEST:
            words += self._choose(KEY, "Choose the key") or ["Find a key to open it"]
        elif kind == URCHIN:
            words += self._choose(ROCK, "Rock") or ["A rock cracks it."]
        elif use and use.deed == "zap" and not game.recharge and hands.hunter_ahead() >= 0:
            words += [*self._caps("use"), "Freeze it"]
        if kind not in (-1, CHEST):
            deed = {URCHIN: "Carry (it pricks)", PEARL: "Take the pearl"}.get(kind, "Pick up")
            words += [*self._caps("take"), deed]
        return words

    def lesson(self) -> Phrase:
        game, seen, hands, caps = self._game, self._seen, self._game.hands, self._caps
        if self.needs_air:
            return ["Air! Rise with", *caps("rise"), "or swim into a big bubble"]
        if seen.get("stroke", 0) < 3 and not game.retries:
            steer = "the mouse" if self._input.device == "key" else "the right stick"
            return ["Swim with", *caps("forward"), f"and steer with {steer}"]
        if (
            game.creatures.is_chasing.any()
            and seen.get("freeze", 0) < 2
            and hands.slot_of(WAND) >= 0
        ):
            choice = [] if hands.slot == hands.slot_of(WAND) else self._choose(WAND, "")[:1]
            return ["Face the hunter and use the wand", *choice, *caps("use")]
        if game.health < 1 - MEAL and not seen.get("eat"):
            return ["Crack an urchin with a rock, and eat it to heal"]
        if not game.pearls:
            return ["Swim to the pearl, face it and press", *caps("take")]
        if game.pearls == 1 and game.seconds < self._progress + 7:
            rolls = caps("rollLeft", "rollRight")
            return ["Rise and sink with", *caps("rise", "sink"), "and roll with", *rolls]
        if sum(item >= 0 for item in hands.bag) > 1 and not seen.get("choose"):
            choose = [*caps("next"), "or hold", *caps("point"), "and click"]
            return ["Choose with", *choose[: 4 if self._input.device == "key" else 1]]
        return []

    def _caps(self, *actions: str) -> list[str | Cap]:
        return list(map(Cap, self._input.labels(*actions)))

    def _choose(self, kind: int, words: str) -> list[str | Cap]:
        slot = self._game.hands.slot_of(kind)
        action = f"slot{slot + 1}" if self._input.device == "key" else "next"
        return [*self._caps(action), words] if slot >= 0 else []

    def _find_lead(self) -> Lead | None:
        """To air when it is short, and on for the first and last pearls or when she is lost."""
        game, her = self._game, self._game.swimmer
        air = Lead("To air", *game.way_to_air())
        is_short = game.air < LOW_AIR or game.is_short_of_air(air.metres)
        self.needs_air = not her.is_surfaced and (is_short or (self.needs_air and game.air < 0.9))
        if self.needs_air:
            return air if air.metres < math.inf else None
        is_stuck = game.seconds - self._progress >= game.tuning.patience
        mothers = [each for each in self.errands if each.aim == "mother"]
        if not (is_stuck or mothers or not 0 < game.pearls < PEARLS - _LAST_FEW):
            return None
        choices = mothers or self.errands
        same = [each for each in choices if self._errand and each[:2] == self._errand[:2]]
        is_fresh = same and game.steps % _CHOOSES_EVERY != 1
        self._errand = errand = same[0] if is_fresh else self._course.nearest(choices)
        if errand is None:
            return None
        point, metres = self._course.to(errand.position, errand.room)
        return Lead(_AIMS[errand.aim], point, metres) if metres < math.inf else self.lead
