import math

import numpy as np
import pytest

from tests.fuses import IDLE, WALK, new_contest, run, stand, stand_in, started, until
from yellowman.games.fuse import GAME
from yellowman.games.fuse.bomb import BLAST_REACH, RADIUS
from yellowman.games.fuse.options import COLOURS
from yellowman.world.controls import Controls

SWING, GO_OFF, BACK = Controls(throw=True), Controls(shoot=True), Controls(forward=-1)
VERDICTS = "score", "draw", "over"
SEATS = pytest.mark.parametrize("seat", [0, 1])


def only(seat, controls):
    return {("left", "right")[seat]: controls}


def reach(contest, seat, cell, *kinds):
    stand_in(contest, seat, cell)
    return until(contest, *kinds, limit=2, **only(seat, WALK))


def push_detonator(contest, seat):
    """With the other bomb far from it."""
    maze = contest.round.maze
    stand_in(contest, 1 - seat, maze.detonators[seat])
    reach(contest, seat, maze.detonators[1 - seat], "plunge")


def lit_contest():
    """The left has lit the right's fuse, in the court."""
    contest = started()
    reach(contest, 0, contest.round.matches[0], "match")
    stand(contest, 0, -3, -3, (0, -3))
    stand(contest, 1, -1.5, -3)
    until(contest, "lit", left=SWING, limit=1)
    return contest


def test_the_options_and_their_defaults():
    wanted = {"players": 2, "matches": 1, "scissors": 1, "left": "Azure", "right": "Cardinal"}
    assert GAME.defaults == wanted | {"floor": None} and GAME.difficulty == "hard"
    names = "Grape Lemon Azure Cardinal Lime Ice Brass Copper Charcoal Chocolate Gunmetal"
    assert " ".join(COLOURS) == names
    assert [name for name in COLOURS if COLOURS[name].is_metal] == ["Brass", "Copper", "Gunmetal"]


@pytest.mark.parametrize("name", ["Lemon", "Charcoal"])
def test_two_of_one_colour_can_be_told_apart(name):
    contest = new_contest(left=name, right=name)
    assert len(set(contest.names)) == 2
    assert math.dist(*(paint.colour for paint in contest.paints)) > 0.4


@pytest.mark.parametrize(("players", "moved"), [(0, [1, 1]), (1, [0, 1]), (2, [0, 0])])
def test_the_computer_plays_the_seats_that_people_do_not(players, moved):
    contest = started(players=players)
    run(contest, 3)
    assert [len(bomb.trail) > 1 for bomb in contest.round.bombs] == moved


@SEATS
def test_each_person_steers_one_bomb_and_only_after_the_countdown(seat):
    contest = new_contest()
    me, other = (contest.round.bombs[each] for each in (seat, 1 - seat))
    start, theirs, facing = me.feet, other.feet, me.facing
    assert run(contest, 3, WALK, WALK) == ["round", "count", "count", "count"]
    assert np.allclose(me.feet, start, atol=0.01)
    run(contest, 0.8, **only(seat, WALK))
    assert math.dist(me.feet, start) > 1.5 and np.allclose(other.feet, theirs, atol=0.01)
    run(contest, 0.3, **only(seat, Controls(right=1)))
    assert me.facing < facing - 0.8


def test_bombs_collide_and_bounce_apart():
    contest = started(matches=0)
    stand(contest, 0, -3, 0)
    stand(contest, 1, 3, 0)
    left, right = contest.round.bombs
    until(contest, "bump", left=WALK, right=WALK, limit=2)
    assert left.speed < 0 and right.speed < 0
    for _ in range(240):
        run(contest, 1 / 60, WALK)
        assert math.dist(left.feet, right.feet) > 2 * RADIUS - 0.02


@SEATS
def test_reaching_the_others_detonator_blows_it_up_and_scores(seat):
    contest = started()
    push_detonator(contest, seat)
    assert until(contest, *VERDICTS) == "score"
    assert [bomb.is_alive for bomb in contest.round.bombs] == [seat == 0, seat == 1]
    assert (contest.scores[seat], contest.scores[1 - seat]) == (1, 0)


def test_a_lit_fuse_burns_for_two_minutes():
    contest = lit_contest()
    lit_at = contest.seconds
    assert not contest.round.bombs[0].has_match and not contest.round.matches
    stand(contest, 0, 3, 3)
    stand(contest, 1, -3, -3)
    assert run(contest, 119.9) == ["tick"] * 10
    until(contest, "blast")
    assert contest.seconds - lit_at == pytest.approx(120, abs=0.05)
    assert until(contest, *VERDICTS) == "score" and contest.scores == [1, 0]


def test_a_match_needs_the_other_near_ahead_and_on_this_side_of_the_hedge():
    contest = started(matches=0)
    play, garden = contest.round, contest.garden
    stand(contest, 1, 0, 0)
    stand(contest, 0, -1.5, 0)
    assert run(contest, 1, SWING) == []
    play.bombs[0].has_match = True
    for place in ((-2.5, 0), (-1.5, 0, (-9, 0))):
        stand(contest, 0, *place)
        assert set(run(contest, 1.2, SWING)) == {"swing"}
    a, b = garden.centres[list(garden.gaps[garden.hedged.argmax()]), :2]
    stand(contest, 0, *(a + 0.22 * (b - a)), b)
    stand(contest, 1, *(b + 0.22 * (a - b)))
    assert "lit" not in run(contest, 1.2, SWING) and play.bombs[0].has_match


def test_one_that_is_struck_stands_dizzy_for_a_moment():
    contest = lit_contest()
    stand(contest, 1, 0, -3)
    struck = contest.round.bombs[1]
    run(contest, 2, right=WALK)
    assert struck.feet[1] == pytest.approx(-3)
    run(contest, 1.5, right=WALK)
    assert struck.feet[1] > -2


def test_scissors_cut_a_lit_fuse_once():
    contest = lit_contest()
    run(contest, 3)
    stand_in(contest, 0, 0)
    reach(contest, 1, contest.round.scissors[0], "cut")
    bomb = contest.round.bombs[1]
    assert bomb.fuse is None and not bomb.has_scissors and not contest.round.scissors


def test_a_lit_bomb_can_still_win_at_the_detonator():
    contest = lit_contest()
    run(contest, 3)
    push_detonator(contest, 1)
    assert until(contest, *VERDICTS) == "score" and contest.scores == [0, 1]


def test_a_lit_bomb_can_catch_the_other_in_its_blast_and_nobody_scores():
    contest = lit_contest()
    contest.round.bombs[1].fuse = 0.5
    assert until(contest, *VERDICTS) == "draw"
    assert contest.scores == [0, 0] and len(contest.round.blasts) == 2


@SEATS
@pytest.mark.parametrize("is_beside", [True, False])
def test_its_own_detonator_arms_the_self_destruct_key(seat, is_beside):
    contest = started()
    assert run(contest, 0.5, GO_OFF, GO_OFF) == []
    reach(contest, seat, contest.round.maze.detonators[seat], "armed")
    stand(contest, seat, -3, -3)
    stand(contest, 1 - seat, *((-1.5, -3) if is_beside else (3, 3)))
    assert run(contest, 0.5) == []
    assert until(contest, *VERDICTS, **only(seat, GO_OFF)) == ("draw" if is_beside else "score")
    assert (contest.scores[seat], contest.scores[1 - seat]) == (0, not is_beside)


@pytest.mark.parametrize(("flight", "verdict"), [(WALK, "score"), (BACK, "draw"), (IDLE, "draw")])
def test_a_blast_grows_and_can_be_outrun(flight, verdict):
    contest = started(matches=0, scissors=0)
    stand(contest, 0, -3.6, 0)
    stand(contest, 1, -1.6, 0, (-9 if flight is BACK else 9, 0))
    contest.round.bombs[0].is_armed = True
    until(contest, "blast", left=GO_OFF)
    radii = []
    while contest.phase == "play":
        kinds = run(contest, 1 / 60, right=flight)
        radii.append(contest.round.blasts[0].radius)
    assert kinds == [verdict]
    assert radii == sorted(radii) and radii[0] < 1 and radii[-1] >= BLAST_REACH


def test_both_detonators_at_once_is_a_draw():
    contest = started()
    for seat in (0, 1):
        stand_in(contest, seat, contest.round.maze.detonators[1 - seat])
    assert until(contest, *VERDICTS, left=WALK, right=WALK) == "draw"


@SEATS
def test_each_round_has_a_new_maze_and_the_first_to_three_wins(seat):
    contest, mazes = new_contest(left="Lime", right="Ice"), set()
    for scorer in (seat, 1 - seat, 1 - seat, seat, seat):
        assert contest.outcome == "unfinished"
        until(contest, "go")
        assert all(bomb.is_alive and not bomb.is_armed for bomb in contest.round.bombs)
        mazes.add(contest.garden.hedged.tobytes())
        push_detonator(contest, scorer)
        last = until(contest, *VERDICTS)
    assert len(mazes) == 5 and last == "over" and sorted(contest.scores) == [2, 3]
    assert (contest.outcome, contest.verdict) == [("won", "Lime wins"), ("lost", "Ice wins")][seat]
    assert not contest.is_defeat
