"""Contests of the fuse that need no built assets, and ways to stage a moment in one."""

from functools import cache

import numpy as np

from yellowman.directions import yaw_of
from yellowman.games.fuse.computer import Computer
from yellowman.games.fuse.rules import Contest
from yellowman.games.fuse.things import Hedges
from yellowman.world.controls import STEP, Controls
from yellowman.world.level import bare_level
from yellowman.world.look import Look
from yellowman.world.plan import Room, rectangle
from yellowman.world.rooms import build_rooms
from yellowman.world.things import Placed, pack_things

IDLE, WALK = Controls(), Controls(forward=1)


@cache
def garden_level(cells):
    rooms = build_rooms([Room(rectangle((0, 0), (60, 60)), roof="sky")])
    things = pack_things([Placed(Hedges(at=(0, 0), cells=cells), 0, np.zeros(3))])
    return bare_level(rooms, ["garden"], np.zeros(4), things, Look(game="fuse"))


def new_contest(seed=0, difficulty="hard", cells=7, **options):
    return Contest([garden_level(cells)], seed, difficulty, **options)


def started(*arguments, **options):
    """Just after the word go."""
    contest = new_contest(*arguments, **options)
    until(contest, "go")
    return contest


def run(contest, seconds, left=IDLE, right=IDLE):
    """Returns the kinds of the events."""
    controls = left._replace(others=(right,))
    return [event.kind for _ in range(round(seconds / STEP)) for event in contest.step(controls)]


def until(contest, *kinds, left=IDLE, right=IDLE, limit=200):
    """Step until one of these events, and return it."""
    for _ in range(round(limit / STEP)):
        for kind in run(contest, STEP, left, right):
            if kind in kinds:
                return kind
    raise AssertionError(f"none of {kinds} came")


def stand(contest, seat, x, y, towards=(0, 0)):
    """In the open court, which reaches 4 m from the origin and has posts at (±1.5, ±1.5)."""
    contest.round.bombs[seat].feet = np.array([x, y, 0.0])
    contest.round.walkers.stand([bomb.feet for bomb in contest.round.bombs])
    contest.round.bombs[seat].facing = yaw_of(np.subtract(towards, (x, y)))


def stand_in(contest, seat, cell):
    """A step short of its middle, facing it."""
    centres, ways = contest.garden.centres, contest.round.maze.ways
    x, y, _ = centres[cell] + 0.5 * (centres[ways[cell][0]] - centres[cell])
    stand(contest, seat, x, y, centres[cell, :2])


def duel(left, right, seed, cells):
    """A whole contest between two computers."""
    contest = new_contest(seed, right, cells, players=0)
    contest.computers[0] = Computer(0, left, seed)
    while contest.outcome == "unfinished" and contest.seconds < 1800:
        contest.step(IDLE)
    return contest
