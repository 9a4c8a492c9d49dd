"""A character's adverbs and its place in the world, one character at a time and in float64."""

import math

from yellowman.algebra import ease
from yellowman.animation.curves import arc, spring
from yellowman.animation.graph import keeps_pace
from yellowman.animation.packing import Record, State, Tables
from yellowman.animation.table import HEADING, SPEED
from yellowman.jit import inline

_TELEPORT = 1.5  # Metres, for its size, beyond what the verb would travel in one update.
_QUICKEST = 5.0  # m/s², for its size, that its own legs can accelerate a body.
_NINE_TENTHS = 3.9  # Time × stiffness in which a critically damped spring makes 90% of a change.


@inline
def follow_adverbs(
    tables: Tables, state: State, who: int, response: float, root_motion: bool, dt: float
) -> None:
    """Each covers 90% of a change in `response` seconds, or as fast as legs can manage."""
    player, values, rates = state.players[who], state.adverbs[who, 0], state.adverbs[who, 1]
    for adverb in range(len(values)):
        goal = state.asked[who, adverb]
        if adverb == SPEED:
            goal = max(goal, 0.0) if keeps_pace(tables, player) else 0.0
            if root_motion and tables.verbs[player["asked"]]["gait"]:
                # Speed beyond the gait's own would not show, and yet would take time to lose.
                goal = min(goal, tables.limits[player["asked"], 1, SPEED])
        elif adverb == HEADING:
            goal += 360 * math.floor((values[adverb] - goal) / 360 + 0.5)
        if not player["started"] or response <= 0:
            values[adverb], rates[adverb] = goal, 0.0
            continue
        if root_motion and (adverb == SPEED or adverb == HEADING):  # noqa: SIM109
            # Chasing a goal that is never far ahead, a spring keeps to a top rate.
            most = _QUICKEST * tables.size * response / 2
            if adverb == HEADING:
                most = math.degrees(most / max(values[SPEED], 1e-6))
            goal = min(max(goal, values[adverb] - most), values[adverb] + most)
        values[adverb], rates[adverb] = spring(
            values[adverb], rates[adverb], goal, _NINE_TENTHS / response, dt
        )


@inline
def move_root(state: State, who: int, dt: float) -> None:
    """Apply `dt` seconds of the velocity that the last pose had."""
    player, position, facing = state.players[who], state.position[who], state.facing[who]
    right, forward, turn = player["velocity"][0], player["velocity"][1], player["velocity"][2]
    x, y, _, _ = arc(right, forward, turn, dt)
    sine, cosine = _doubled(*_half_angle(player, facing))
    position[0] += cosine * x - sine * y
    position[1] += sine * x + cosine * y
    state.facing[who] = facing + turn * dt


@inline
def measure_travel(
    tables: Tables, state: State, who: int, root_motion: bool
) -> tuple[bool, float, float, float, float]:
    """How the root has moved over the floor since it was last posed, whoever moved it.

    Returns whether it got here on its feet, then x and y in the root's space as it was, and the
    turn's sine and cosine. It marks this as the place where it was last posed.
    """
    player, position, facing = state.players[who], state.position[who], state.facing[who]
    right, forward, turn = player["velocity"][0], player["velocity"][1], player["velocity"][2]
    was_sine, was_cosine = _doubled(player["sine"], player["cosine"])
    east, north = position[0] - player["x"], position[1] - player["y"]
    x, y = was_cosine * east + was_sine * north, was_cosine * north - was_sine * east
    turned = facing != player["facing"]
    player["sine"], player["cosine"] = _half_angle(player, facing)
    player["x"], player["y"], player["facing"] = position[0], position[1], facing
    now_sine, now_cosine = _doubled(player["sine"], player["cosine"])
    sine = now_sine * was_cosine - now_cosine * was_sine
    cosine = now_cosine * was_cosine + now_sine * was_sine

    meant = math.sqrt(right * right + forward * forward) * player["owed"]
    moved = math.sqrt(x * x + y * y)
    if moved > (1 + root_motion) * meant + _TELEPORT * tables.size or not player["started"]:
        return False, 0.0, 0.0, 0.0, 1.0
    # A character that is not moved at all walks in place, as if on a treadmill.
    share = 0.0 if root_motion else ease(moved / (meant + 1e-9), 0.5, 0.1)
    if share > 0:
        belt_x, belt_y, half_sine, half_cosine = arc(right, forward, turn, share * player["owed"])
        x, y = x + belt_x, y + belt_y
        if not turned:
            sine, cosine = _doubled(half_sine, half_cosine)
    return True, x, y, sine, cosine


@inline
def _half_angle(player: Record, facing: float) -> tuple[float, float]:
    if player["started"] and facing == player["facing"]:
        return player["sine"], player["cosine"]
    return math.sin(0.5 * facing), math.cos(0.5 * facing)


@inline
def _doubled(sine: float, cosine: float) -> tuple[float, float]:
    return 2 * sine * cosine, 1 - 2 * sine * sine
