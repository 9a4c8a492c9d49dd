"""Keeps planted feet where they landed, fits them to the ground, and bends the legs to match.

Everything here is in the root's space: the origin between the feet, facing +Y.
"""

import math

from yellowman.algebra import (
    Quaternion,
    Vector,
    add,
    dot,
    inverse,
    multiply,
    normalise,
    rotate,
    scale,
    subtract,
)
from yellowman.animation.curves import ease, spring
from yellowman.animation.kinematics import reach
from yellowman.animation.packing import Record, Records, Tables
from yellowman.animation.sampling import get_quaternion, get_vector, set_quaternion
from yellowman.animation.table import (
    BALL,
    CARRIER,
    FOOT,
    JOINTS,
    LEG_WIDTH,
    PLANTED,
    SHIN,
    STRIDING,
    THIGH,
    TOES,
)
from yellowman.arrays import Floats
from yellowman.jit import inline

# Lengths are in metres for a body of size 1, and stiffnesses in radians a second.
_MOST_STRAIN = 0.3
_UNCOMFORTABLE = 0.07
_STEP_SECONDS = 0.3
_RELEASE = 14.0
_SHUFFLE_LIFT = 0.05
_HEEL, _TOE = -0.2, 0.06
_STEEPEST = 0.52
_GROUND_STIFFNESS = 36.0
_HIGHEST_STEP = 0.45
_MOST_CROUCH = 0.06
_UNCROUCH = 30.0

Travel = tuple[float, float, float, float]
"""The root's move over the floor since the last update: x, y, and the turn's sine and cosine."""


@inline
def hold_foot(
    tables: Tables,
    side: int,
    player: Record,
    feet: Records,
    travel: Travel,
    dt: float,
    pose: Floats,
) -> tuple[float, float]:
    """Correct the ball of one foot in `pose`. Returns its velocity over the floor."""
    foot, other, at, size = feet[side], feet[1 - side], side * LEG_WIDTH, tables.size
    gait = tables.verbs[player["verb"]]["gait"]
    x, y, planted = float(pose[at + BALL]), float(pose[at + BALL + 1]), pose[at + PLANTED] > 0.5
    if not player["started"]:
        foot["x"], foot["y"], foot["planted"], foot["held"] = x, y, planted, planted
        foot["off_x"] = foot["off_y"] = foot["off_x_rate"] = foot["off_y_rate"] = 0.0
    if planted and not foot["planted"] and not gait:
        player["events"] |= 1 << side
    foot["planted"] = planted
    moved_x, moved_y, sine, cosine = travel
    behind_x, behind_y = foot["x"] - moved_x, foot["y"] - moved_y
    was_x, was_y = cosine * behind_x + sine * behind_y, cosine * behind_y - sine * behind_x

    # A standing character whose foot was left out of place takes a small step.
    strain = math.sqrt(foot["off_x"] ** 2 + foot["off_y"] ** 2)
    foot["stepping"] = max(foot["stepping"] - dt, 0.0)
    if strain > _UNCOMFORTABLE * size and foot["held"] and other["held"] and not gait:
        foot["stepping"] = _STEP_SECONDS
    held = planted and foot["stepping"] == 0
    per_second = 1 / dt if dt > 0 else 0.0
    if held and foot["held"]:
        off_x, off_y = was_x - x, was_y - y
        slip = min(_MOST_STRAIN * size / (math.sqrt(off_x * off_x + off_y * off_y) + 1e-9), 1.0)
        foot["off_x_rate"] = (off_x * slip - foot["off_x"]) * per_second
        foot["off_y_rate"] = (off_y * slip - foot["off_y"]) * per_second
        foot["off_x"], foot["off_y"] = off_x * slip, off_y * slip
    else:
        foot["off_x"], foot["off_x_rate"] = spring(
            foot["off_x"], foot["off_x_rate"], 0.0, _RELEASE, dt
        )
        foot["off_y"], foot["off_y_rate"] = spring(
            foot["off_y"], foot["off_y_rate"], 0.0, _RELEASE, dt
        )
    foot["held"], foot["x"], foot["y"] = held, x + foot["off_x"], y + foot["off_y"]
    velocity_x, velocity_y = (foot["x"] - was_x) * per_second, (foot["y"] - was_y) * per_second

    # Near a stand the examples hardly lift their feet, yet a foot that moves must not scrape.
    scraping = min(math.sqrt(velocity_x**2 + velocity_y**2) / (0.7 * size), 1.0)
    lift = 0.0 if held else _SHUFFLE_LIFT * size * scraping * ease(pose[STRIDING], 0.8, 0.3)
    foot["lift"], foot["lift_rate"] = spring(foot["lift"], foot["lift_rate"], lift, 45.0, dt)
    lowest = tables.legs[side]["ball_height"] + foot["lift"]
    pose[at + BALL], pose[at + BALL + 1] = foot["x"], foot["y"]
    pose[at + BALL + 2] = max(pose[at + BALL + 2], lowest)
    return velocity_x, velocity_y


@inline
def fit_to_ground(
    tables: Tables,
    side: int,
    foot: Record,
    heights: Vector,
    velocity: tuple[float, float],
    dt: float,
    pose: Floats,
) -> tuple[Vector, Vector, Vector]:
    """Raise and tip a foot for the ground's `heights` at its heel, its toe and ahead of it.

    Returns where to ask for those heights next time.
    """
    at, size = side * LEG_WIDTH, tables.size
    # Over a ledge or inside a wall, the ground is no guide.
    heel = heights[0] * (abs(heights[0]) < _HIGHEST_STEP * size)
    toe = heights[1] * (abs(heights[1]) < _HIGHEST_STEP * size)
    beyond = heights[2] if abs(heights[2]) < 1.5 * _HIGHEST_STEP * size else toe
    slope = (toe - heel) / ((_TOE - _HEEL) * size)
    height = toe - _TOE * size * slope
    if abs(slope) > _STEEPEST:  # The edge of a stair.
        height, slope = max(heel, toe, beyond), 0.0
    elif abs(beyond - toe - slope * foot["ahead"]) < 0.02 * size:
        height += beyond - toe
    else:
        height = max(height, beyond)
    foot["ground"], foot["ground_rate"] = spring(
        foot["ground"], foot["ground_rate"], height, _GROUND_STIFFNESS, dt
    )
    foot["slope"], foot["slope_rate"] = spring(
        foot["slope"], foot["slope_rate"], slope, _GROUND_STIFFNESS, dt
    )
    pose[at + BALL + 2] += foot["ground"]

    turn = normalise(get_quaternion(pose, at + FOOT))
    x, y, _ = rotate(turn, get_vector(tables.legs[side]["forward"], 0))
    per_length = 1 / math.sqrt(x * x + y * y + 1e-6)
    x, y, tip = x * per_length, y * per_length, 0.5 * foot["slope"]
    set_quaternion(pose, at + FOOT, multiply((y * tip, -x * tip, 0.0, 1.0), turn))
    # Looking ahead by the spring's own lag lifts a foot before it reaches a stair.
    moving, pointing = (velocity[0], velocity[1], 0.0), (x, y, 0.0)
    ahead = scale(moving, 2 / _GROUND_STIFFNESS)
    foot["ahead"] = dot(ahead, pointing)
    ball = add((foot["x"], foot["y"], 0.0), scale(moving, dt))
    tip_of_toe = add(ball, scale(pointing, _TOE * size))
    return add(ball, scale(pointing, _HEEL * size)), tip_of_toe, add(tip_of_toe, ahead)


@inline
def bend_legs(tables: Tables, player: Record, feet: Records, dt: float, pose: Floats) -> None:
    """Set the legs' joints so that the feet are where `pose` says, crouching if they must."""
    hips = normalise(get_quaternion(pose, JOINTS + 4 * tables.carrier))
    pelvis = add(get_vector(pose, CARRIER), get_vector(tables.rest[tables.carrier], 0))
    legs = (
        _leg(tables.legs[0], 0, hips, pelvis, pose),
        _leg(tables.legs[1], LEG_WIDTH, hips, pelvis, pose),
    )
    crouch = 0.0
    for side in range(2):
        _, _, _, target, longest = legs[side]
        room = longest * longest - target[0] ** 2 - target[1] ** 2
        needed = -target[2] - math.sqrt(max(room, min(0.25 * longest * longest, target[2] ** 2)))
        if needed > 0:
            # A foot in the air may as well fall short.
            clear = pose[side * LEG_WIDTH + BALL + 2] - tables.legs[side]["ball_height"]
            clear -= feet[side]["ground"]
            crouch = max(crouch, needed * ease(clear / tables.size, 0.12, 0.0))
    # Past a little, a foot that lags must rather slip. But the body does stoop to a lower stair.
    most = _MOST_CROUCH * tables.size + player["rise"] - min(feet[0]["ground"], feet[1]["ground"])
    crouch = min(crouch, max(most, 0.0))
    rising, rate = spring(player["crouch"], player["crouch_rate"], crouch, _UNCROUCH, dt)
    player["crouch"], player["crouch_rate"] = (rising, rate) if rising > crouch else (crouch, 0.0)
    crouch = player["crouch"]
    pose[CARRIER + 2] -= crouch
    for side in range(2):
        leg, at = tables.legs[side], side * LEG_WIDTH
        thigh, shin, foot, target, longest = legs[side]
        target = add(target, (0.0, 0.0, crouch))
        target = scale(target, min(longest / math.sqrt(dot(target, target) + 1e-12), 1.0))
        upper, lower = (
            rotate(thigh, get_vector(leg["thigh"], 0)),
            rotate(shin, get_vector(leg["shin"], 0)),
        )
        turns = reach(upper, lower, rotate(thigh, get_vector(leg["hinge"], 0)), target)
        thigh, shin = multiply(turns[0], thigh), multiply(turns[1], shin)
        set_quaternion(pose, JOINTS + 4 * leg["hip"], multiply(inverse(hips), thigh))
        set_quaternion(pose, JOINTS + 4 * leg["knee"], multiply(inverse(thigh), shin))
        set_quaternion(pose, JOINTS + 4 * leg["ankle"], multiply(inverse(shin), foot))
        if leg["toes"] >= 0:
            set_quaternion(pose, JOINTS + 4 * leg["toes"], get_quaternion(pose, at + TOES))


@inline
def _leg(
    leg: Record, at: int, hips: Quaternion, pelvis: Vector, pose: Floats
) -> tuple[Quaternion, Quaternion, Quaternion, Vector, float]:
    """The rotations of thigh, shin and foot; from hip to ankle; and how far the leg may reach."""
    thigh = normalise(get_quaternion(pose, at + THIGH))
    knee = normalise(get_quaternion(pose, at + SHIN))
    foot = normalise(get_quaternion(pose, at + FOOT))
    ankle = subtract(get_vector(pose, at + BALL), rotate(foot, get_vector(leg["ball"], 0)))
    target = subtract(ankle, add(pelvis, rotate(hips, get_vector(leg["socket"], 0))))
    span = add(get_vector(leg["thigh"], 0), rotate(knee, get_vector(leg["shin"], 0)))
    # A knee pops as it locks straight, so past the examples' own bend it gives way ever less.
    usual, wanted = math.sqrt(dot(span, span)), math.sqrt(dot(target, target))
    spare = max(0.99 * leg["length"] - usual, 0.002 * leg["length"])
    extra = max(wanted - usual, 0.0)
    longest = min(wanted, usual) + extra * spare / math.sqrt(spare * spare + extra * extra)
    return thigh, multiply(thigh, knee), foot, target, longest
