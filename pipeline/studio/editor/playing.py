"""A playtest's own process: it gets ready, waits for one order, carries it out and ends."""

import hashlib
import math
import pickle
from collections.abc import Callable
from pathlib import Path

from pipeline.levels.findings import Spot
from pipeline.levels.prop_files import SHIPPED, own_props
from pipeline.levels.review import Review
from pipeline.levels.source import LOOKS
from pipeline.studio.editor.link import Link
from pipeline.studio.editor.starts import started_at
from pipeline.studio.editor.trial import Compiled, Order, Trial
from yellowman.app import open_window, read_settings
from yellowman.errors import UserError
from yellowman.games.game import Contest, Game, Rules, find_game
from yellowman.games.maps import bare_levels
from yellowman.screens import WAY_BACK
from yellowman.session import Session
from yellowman.world.controls import STEP
from yellowman.world.level import Level

_PATIENCE, _LONGEST = 50.0, 1200.0
"""Seconds of play: with no new ground and nothing gained, and in all."""
_PATCH, _PACE = 2.0, 0.5
"""Metres: the side of a piece of ground, and the gap between the points of a trail."""
_GLANCE, _REPORT = 10, 3600
"""Steps between looks at the bot, and between words about it."""


def serve(link: Link) -> None:
    path, order = link.receive()
    try:
        level = started_at(_compile(link, path, order), order.spot)
        game = find_game(level.look.game)
        if order.is_for_bot:
            link.send(try_bot(game, level, link.send))
        else:
            _play(game, level, link.send)
    except UserError as error:
        link.send(f"This map cannot be played yet. {error}")


def try_bot(game: Game, level: Level, say: Callable[[str], None]) -> Trial:
    """As `--headless --autoplay` plays, but that it gives up once it is getting nowhere."""
    rules = game.make_rules(bare_levels([level]), 0, game.usual_difficulty(True), **game.autoplay)
    bot, trail = game.make_bot(rules), [_spot(rules)]
    patience = math.inf if isinstance(rules, Contest) else _PATIENCE
    seen, limit = set[object](), patience
    while rules.outcome == "unfinished" and rules.seconds < min(limit, _LONGEST):
        rules.step(bot.controls())
        if rules.steps % _GLANCE == 0:
            if math.dist(spot := _spot(rules), trail[-1]) > _PACE:
                trail.append(spot)
            if (state := (*rules.facts()[:2], *(each // _PATCH for each in spot))) not in seen:
                seen.add(state)
                limit = rules.seconds + patience
        if rules.steps % _REPORT == 0:
            say(f"The bot is playing… {_standing(rules)}")
    verdict = {"won": "won", "lost": "lost", "unfinished": "gave up"}[rules.outcome]
    say(f"The bot {verdict}: {_standing(rules)}")
    return Trial(rules.outcome, rules.steps * STEP, (*trail, _spot(rules)))


def _compile(link: Link, path: Path, order: Order) -> Level:
    fingerprint = _fingerprint(order.text, path)
    if order.known and order.known.fingerprint == fingerprint:
        known: Level = pickle.loads(order.known.level)
        return known
    review = Review(order.text, path)
    if (level := review.level()) is None:
        *_, findings = review.findings()
        causes = (problem.cause for problem in findings.problems)
        raise UserError(next(causes, "It needs a room to stand in."))
    link.send(Compiled(fingerprint, pickle.dumps(level)))
    return level


def _fingerprint(text: str, path: Path) -> str:
    files = [file for folder in (own_props(path), SHIPPED, LOOKS) for file in folder.rglob("*")]
    stamps = [(file, file.stat().st_mtime_ns) for file in sorted(files) if file.is_file()]
    return hashlib.sha256(ascii((text, path, stamps)).encode()).hexdigest()


def _play(game: Game, level: Level, say: Callable[[str], None]) -> None:
    """With the player's settings, which it never saves."""
    file, way_back = read_settings(), f"{WAY_BACK.upper()} goes back to the editor"
    window = open_window(file)
    session = Session(window, file.settings, None, None, autoplay=False, is_playtest=True)
    session.load(game, [level])
    session.notice.show(way_back, 5)
    say(f"Playing. {way_back}.")
    while window.is_open:
        session.frame(session.lap())
    assert session.match
    rules = session.match.rules
    verdict = "Played" if rules.outcome == "unfinished" else rules.outcome.capitalize()
    say(f"{verdict}: {_standing(rules)}")


def _standing(rules: Rules) -> str:
    return "  ·  ".join([*rules.facts(), f"{rules.seconds:.0f} s"])


def _spot(rules: Rules) -> Spot:
    x, y, z = rules.whereabouts.tolist()
    return x, y, z
