"""Over each half: its score, what its bomb carries, its fuse's clock, and what to do next."""

import math

from yellowman.bindings import WALKING
from yellowman.directions import turn_between, yaw_of
from yellowman.games.fuse.bomb import BLAST_REACH, FUSE_SECONDS
from yellowman.games.fuse.events import Event
from yellowman.games.fuse.rules import COUNTDOWN_SECONDS, WINNING_SCORE, Contest
from yellowman.games.fuse.scene import FuseScene
from yellowman.view import ornaments
from yellowman.view.canvas import NIGHT, Box, Canvas, Colour
from yellowman.view.input import Input
from yellowman.view.ornaments import Cap, Phrase

BOMB = "●"
_WHITE, _ALARM = Colour(1, 1, 1), Colour(1.0, 0.36, 0.2)
_PLATE = Colour(0.04, 0.07, 0.16, 0.88)
_GO_SECONDS, _ADVICE_SECONDS, _NEWS_SECONDS = 0.8, 7.0, 2.2
_NEWS = {"match": "A match!", "scissors": "Scissors!", "cut": "Snip!", "armed": "Armed!"}
_CAUSES = {
    "detonator": "{winner} found the detonator",
    "fuse": "{loser}'s fuse ran out",
    "self-destruct": "{loser} went off alone",
}


class FuseHud:
    def __init__(self, contest: Contest, source: Input) -> None:
        self._contest, self._input = contest, source
        self._news = [("", -math.inf)] * 2
        """For each half: some words, and the rules' time at which they came."""

    def follow(self, events: list[Event]) -> None:
        contest = self._contest
        for event in events:
            if event.kind in _NEWS:
                gaps = [math.dist(bomb.feet, event.position) for bomb in contest.round.bombs]
                self._news[gaps[1] < gaps[0]] = _NEWS[event.kind], contest.seconds

    def draw(self, canvas: Canvas, scene: FuseScene, seconds: float) -> None:
        canvas.box(Box.about(canvas.width / 2, canvas.height / 2, 6, canvas.height), NIGHT)
        for seat, shot in enumerate(scene.shots):
            x = canvas.width * (0.25 + 0.5 * seat)
            self._score(canvas, seat, x)
            if self._contest.phase != "verdict" and self._contest.round.bombs[seat].is_alive:
                self._compass(canvas, seat, x, shot.yaw)
                self._fuse(canvas, seat, x)
                self._belongings(canvas, seat, x)
                if advice := self.advice(seat):
                    colour, room = canvas.theme.text, canvas.width / 2 - 40
                    ornaments.phrase(canvas, advice, x, canvas.height - 36, 23, colour, room)
        self._announce(canvas)

    def advice(self, seat: int) -> Phrase:
        contest, play = self._contest, self._contest.round
        me, other, rival = play.bombs[seat], play.bombs[1 - seat], contest.names[1 - seat]
        if seat in contest.computers or me.doom is not None:
            return []
        if not other.is_alive or other.doom is not None:
            return ["Run from the blast!"] * (math.dist(me.feet, other.feet) < BLAST_REACH + 2)
        if me.fuse is not None and not me.has_scissors:
            first = "Find scissors or" if play.scissors else "Find"
            return [f"{first} the detonator, or catch {rival}"]
        if me.has_match and other.fuse is None:
            return [*self._keys(seat, "throw"), f"lights {rival}'s fuse, from close by"]
        if contest.phase == "ready" and not contest.verdicts:
            return [*self._keys(seat, *WALKING), "to walk and turn"]
        if other.fuse is not None:
            can_hide = bool(play.scissors) and not me.has_scissors
            return [f"{rival} is lit. Keep away" + ", and take the scissors" * can_hide]
        if contest.phase == "ready" or contest.phase_seconds < _ADVICE_SECONDS:
            return [f"Find the detonator under the {rival} balloon"]
        if me.is_armed:
            return [*self._keys(seat, "shoot"), f"beside {rival} blows up both, for a draw"]
        return []

    def headline(self) -> tuple[str, str, int | None]:
        """What is announced across both halves, the line under it, and whose colour it has."""
        contest = self._contest
        if contest.phase == "ready":
            count = max(1, math.ceil(COUNTDOWN_SECONDS - contest.phase_seconds))
            is_last = max(contest.scores) == WINNING_SCORE - 1
            return str(count), f"Round {len(contest.verdicts) + 1}{': match point' * is_last}", None
        if contest.phase == "play":
            return "Go!" * (contest.phase_seconds < _GO_SECONDS), "", None
        scorer = contest.verdicts[-1]
        if scorer is None:
            return "A draw", "Both went up, so nobody scores", None
        winner, loser = contest.names[scorer], contest.names[1 - scorer]
        line = _CAUSES[contest.round.cause].format(winner=winner, loser=loser)
        return f"{winner} {'scores' if contest.outcome == 'unfinished' else 'wins'}!", line, scorer

    def _keys(self, seat: int, *actions: str) -> list[Cap]:
        return [Cap(label) for label in self._input.labels(*actions, seat=seat)]

    def _plate(self, canvas: Canvas, box: Box, seat: int | None) -> Colour:
        """A bright colour frames a dark plate, and any other fills it. Returns that for words."""
        paint = None if seat is None else self._contest.paints[seat]
        colour = paint.colour if paint else canvas.theme.accent
        red, green, blue, _ = colour
        is_bright = 0.3 * red + 0.6 * green + 0.1 * blue > 0.5
        ink = colour if is_bright else _WHITE
        canvas.box(box, _PLATE if is_bright else colour, 12)
        canvas.box(box, ink, 12, 3)
        return ink

    def _score(self, canvas: Canvas, seat: int, x: float) -> None:
        contest = self._contest
        colour = self._plate(canvas, Box.about(x, 38, 330, 56), seat)
        is_computer = seat in contest.computers
        canvas.text(contest.names[seat], x - 150, 38 - 8 * is_computer, 32, colour, 0, room=170)
        canvas.text("computer" * is_computer, x - 150, 53, 17, colour, 0)
        for point in range(WINNING_SCORE):
            if point < contest.scores[seat]:
                canvas.text(BOMB, x + 54 + 39 * point, 38, 50, colour)
            else:
                canvas.ring(x + 52 + 39 * point, 40, 13, 2.5, colour.faded(0.7))

    def _compass(self, canvas: Canvas, seat: int, x: float, yaw: float) -> None:
        """Where the balloon is, while it is out of the picture."""
        play = self._contest.round
        way = play.garden.centres[play.maze.detonators[1 - seat]] - play.bombs[seat].feet
        turn = turn_between(yaw, yaw_of(way))
        if abs(turn) > 0.6 and self._contest.phase == "play":
            x -= math.copysign(canvas.width / 4 - 32, turn)
            colour = self._plate(canvas, Box.about(x, 130, 42, 42), 1 - seat)
            canvas.text("◀" if turn > 0 else "▶", x, 130, 36, colour)

    def _fuse(self, canvas: Canvas, seat: int, x: float) -> None:
        left = self._contest.round.bombs[seat].fuse
        if left is not None:
            minutes, seconds = divmod(math.ceil(left), 60)
            is_flashing = left < 10 and left % 1 > 0.5
            canvas.box(Box.about(x, 110, 200, 74), _PLATE, 12)
            canvas.text(f"{minutes}:{seconds:02}", x, 101, 46, _WHITE if is_flashing else _ALARM)
            ornaments.bar(canvas, Box.about(x, 133, 164, 7), left / FUSE_SECONDS, _ALARM)
        words, since = self._news[seat]
        if (age := self._contest.seconds - since) < _NEWS_SECONDS:
            colour = canvas.theme.accent.faded(2 * (_NEWS_SECONDS - age))
            canvas.glow(Box.about(x, 215, 330, 110), NIGHT.faded(0.6 * colour.alpha), 1.6)
            canvas.text(words, x, 215, 44, colour)

    def _belongings(self, canvas: Canvas, seat: int, x: float) -> None:
        bomb = self._contest.round.bombs[seat]
        things = {"Match": bomb.has_match, "Scissors": bomb.has_scissors, "Armed": bomb.is_armed}
        left = x - canvas.width / 4 + 16
        for row, name in enumerate(name for name, has in things.items() if has):
            box = Box(left, canvas.height - 108 - 42 * row, 108, 36)
            colour = self._plate(canvas, box, None)
            canvas.text(name, left + 54, box.top + 18, 23, colour)

    def _announce(self, canvas: Canvas) -> None:
        words, line, seat = self.headline()
        if words:
            x, y = canvas.width / 2, 0.26 * canvas.height
            width = max(canvas.measure(words, 76), canvas.measure(line, 26)) + 70
            box = Box(x - width / 2, y - 52, width, 140 if line else 104)
            colour = self._plate(canvas, box, seat)
            canvas.text(words, x, y, 76, colour)
            canvas.text(line, x, y + 62, 26, colour)
