"""Keeps planted feet where they landed, fits them to the ground, and bends the legs to match.

It works on sixteen characters at once: `pose`, `cues` and `stance` are arrays of `Lanes`, so
nothing branches. Everything is in the root's space: the origin between the feet, facing +Y.
"""

import numpy as np

from yellowman.algebra import (
    Quaternion,
    Vector,
    add,
    dot,
    ease,
    inverse,
    multiply,
    normalise,
    rotate,
    scale,
    subtract,
)
from yellowman.animation.curves import spring
from yellowman.animation.kinematics import reach
from yellowman.animation.packing import STANCE_WIDTH, Record, Tables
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
from yellowman.jit import inline
from yellowman.lanes import LaneArray, Lanes, spread

# Cues say what has happened to a character since it was last posed. TRAVEL is x, y, and the turn's
# sine and cosine. HEIGHTS is the ground at each foot's three probes.
DT, SETTLED, IN_GAIT, CLIMBED, TRAVEL, HEIGHTS, CUES = 0, 1, 2, 3, 4, 8, 14

# A stance is what is remembered: a block for each foot, then the pelvis, then x and y of the places
# where the ground is next wanted. Each spring's value is followed by its rate.
_X, _Y, _HELD, _STEPPING, _AHEAD, _OFF_X, _OFF_Y, _GROUND, _SLOPE, _LIFT = (
    *range(5),
    *range(5, 15, 2),
)
_FOOT_WIDTH = 15
_RISE, _CROUCH = 2 * _FOOT_WIDTH, 2 * _FOOT_WIDTH + 2
NEXT_PROBES = _CROUCH + 2

# Lengths are in metres for a body of size 1, and stiffnesses in radians a second.
_MOST_STRAIN = 0.3
_UNCOMFORTABLE = 0.07
_STEP_SECONDS = 0.3
_RELEASE = 14.0
_SHUFFLE_LIFT = 0.05
_HEEL, _TOE = -0.2, 0.06
_STEEPEST = 0.52
_GROUND_STIFFNESS = 36.0
_RISE_STIFFNESS = 14.0
_HIGHEST_STEP = 0.45
_MOST_CROUCH = 0.06
_UNCROUCH = 30.0


@inline
def stand(tables: Tables, cues: LaneArray, stance: LaneArray, pose: LaneArray) -> None:
    """Put the feet on the ground, and say where to look for it next time."""
    for side in range(2):
        foot, other = stance[side * _FOOT_WIDTH :], stance[(1 - side) * _FOOT_WIDTH :]
        velocity = _hold_foot(tables, side, cues, foot, other, pose)
        probes = _fit_to_ground(tables, side, cues, foot, velocity, pose)
        for probe in range(3):
            at = NEXT_PROBES + 2 * (3 * side + probe)
            stance[at], stance[at + 1], _ = probes[probe]
    _raise_body(cues, stance, pose)
    _bend_legs(tables, cues[DT], stance, pose)
    for at in range(STANCE_WIDTH):
        # A spring at rest would sink into denormal numbers, on which processors crawl.
        stance[at] *= abs(stance[at]) > 1e-12


@inline
def _follow(memory: LaneArray, at: int, goal: Lanes, stiffness: float, dt: Lanes) -> Lanes:
    memory[at], memory[at + 1] = spring(memory[at], memory[at + 1], goal, stiffness, dt)
    return memory[at]


@inline
def _hold_foot(
    tables: Tables, side: int, cues: LaneArray, foot: LaneArray, other: LaneArray, pose: LaneArray
) -> Vector:
    """Correct the ball of one foot in `pose`. Returns its velocity over the floor."""
    at, size, dt, settled = side * LEG_WIDTH, tables.size, cues[DT], cues[SETTLED]
    x, y, planted = pose[at + BALL], pose[at + BALL + 1], pose[at + PLANTED] > 0.5
    foot[_X], foot[_Y] = np.where(settled, foot[_X], x), np.where(settled, foot[_Y], y)
    foot[_HELD] = np.where(settled, foot[_HELD], planted)
    for field in range(_OFF_X, _OFF_Y + 2):
        foot[field] = np.where(settled, foot[field], 0.0)
    moved_x, moved_y, sine, cosine = get_quaternion(cues, TRAVEL)
    behind_x, behind_y = foot[_X] - moved_x, foot[_Y] - moved_y
    was_x, was_y = cosine * behind_x + sine * behind_y, cosine * behind_y - sine * behind_x

    # A standing character whose foot was left out of place takes a small step.
    strained = _length(foot[_OFF_X], foot[_OFF_Y]) > _UNCOMFORTABLE * size
    steps = strained * foot[_HELD] * other[_HELD] * (1 - cues[IN_GAIT])
    foot[_STEPPING] = np.where(steps, _STEP_SECONDS, np.maximum(foot[_STEPPING] - dt, 0.0))
    held = np.where(foot[_STEPPING], 0.0, planted)
    still_held, per_second = held * foot[_HELD], np.where(dt, 1 / dt, 0.0)
    slip = np.minimum(_MOST_STRAIN * size / (_length(was_x - x, was_y - y) + 1e-9), 1.0)
    for field, off in ((_OFF_X, slip * (was_x - x)), (_OFF_Y, slip * (was_y - y))):
        released, rate = spring(foot[field], foot[field + 1], 0.0, _RELEASE, dt)
        foot[field + 1] = np.where(still_held, (off - foot[field]) * per_second, rate)
        foot[field] = np.where(still_held, off, released)
    foot[_HELD], foot[_X], foot[_Y] = held, x + foot[_OFF_X], y + foot[_OFF_Y]
    velocity_x, velocity_y = (foot[_X] - was_x) * per_second, (foot[_Y] - was_y) * per_second

    # Near a stand the examples hardly lift their feet, yet a foot that moves must not scrape.
    scraping = np.minimum(_length(velocity_x, velocity_y) / (0.7 * size), 1.0)
    lift = (1 - held) * _SHUFFLE_LIFT * size * scraping * ease(pose[STRIDING], 0.8, 0.3)
    lowest = tables.legs[side]["ball_height"] + _follow(foot, _LIFT, lift, 45.0, dt)
    pose[at + BALL], pose[at + BALL + 1] = foot[_X], foot[_Y]
    pose[at + BALL + 2] = np.maximum(pose[at + BALL + 2], lowest)
    return velocity_x, velocity_y, 0.0


@inline
def _length(x: Lanes, y: Lanes) -> Lanes:
    return np.sqrt(x * x + y * y)


@inline
def _fit_to_ground(
    tables: Tables, side: int, cues: LaneArray, foot: LaneArray, velocity: Vector, pose: LaneArray
) -> tuple[Vector, Vector, Vector]:
    """Raise and tip a foot for the ground's heights at its heel, its toe and ahead of it.

    Returns where to ask for those heights next time.
    """
    at, size, dt = side * LEG_WIDTH, tables.size, cues[DT]
    heel, toe, beyond = get_vector(cues, HEIGHTS + 3 * side)
    # Over a ledge or inside a wall, the ground is no guide.
    heel *= abs(heel) < _HIGHEST_STEP * size
    toe *= abs(toe) < _HIGHEST_STEP * size
    beyond = np.where(abs(beyond) < 1.5 * _HIGHEST_STEP * size, beyond, toe)
    slope = (toe - heel) / ((_TOE - _HEEL) * size)
    height = toe - _TOE * size * slope
    slope_goes_on = abs(beyond - toe - slope * foot[_AHEAD]) < 0.02 * size
    height = np.where(slope_goes_on, height + beyond - toe, np.maximum(height, beyond))
    stair_edge = abs(slope) > _STEEPEST
    height = np.where(stair_edge, np.maximum(np.maximum(heel, toe), beyond), height)
    foot[_GROUND] -= cues[CLIMBED]
    pose[at + BALL + 2] += _follow(foot, _GROUND, height, _GROUND_STIFFNESS, dt)
    tip = 0.5 * _follow(foot, _SLOPE, slope * (1 - stair_edge), _GROUND_STIFFNESS, dt)

    turn = normalise(get_quaternion(pose, at + FOOT))
    x, y, _ = rotate(turn, get_vector(tables.legs[side]["forward"], 0))
    per_length = 1 / np.sqrt(x * x + y * y + 1e-6)
    x, y = x * per_length, y * per_length
    set_quaternion(pose, at + FOOT, multiply((y * tip, -x * tip, 0.0, 1.0), turn))
    # Looking ahead by the spring's own lag lifts a foot before it reaches a stair.
    pointing, ahead = (x, y, 0.0), scale(velocity, 2 / _GROUND_STIFFNESS)
    foot[_AHEAD] = dot(ahead, pointing)
    ball = add((foot[_X], foot[_Y], 0.0), scale(velocity, dt))
    tip_of_toe = add(ball, scale(pointing, _TOE * size))
    return add(ball, scale(pointing, _HEEL * size)), tip_of_toe, add(tip_of_toe, ahead)


@inline
def _raise_body(cues: LaneArray, stance: LaneArray, pose: LaneArray) -> None:
    """The pelvis follows the ground under the feet smoothly, even where the root jumps a stair."""
    left, right = stance[_GROUND:], stance[_FOOT_WIDTH + _GROUND :]
    goal = 0.5 * (left[0] + right[0] + (left[1] + right[1]) / _RISE_STIFFNESS)
    stance[_RISE] -= cues[CLIMBED]
    pose[CARRIER + 2] += _follow(stance, _RISE, goal, _RISE_STIFFNESS, cues[DT])


@inline
def _bend_legs(tables: Tables, dt: Lanes, stance: LaneArray, pose: LaneArray) -> None:
    """Set the legs' joints so that the feet are where `pose` says, crouching if they must."""
    hips = normalise(get_quaternion(pose, JOINTS + 4 * tables.carrier))
    pelvis = add(get_vector(pose, CARRIER), get_vector(tables.rest[tables.carrier], 0))
    legs = (
        _leg(tables.legs[0], 0, hips, pelvis, pose),
        _leg(tables.legs[1], LEG_WIDTH, hips, pelvis, pose),
    )
    crouch = spread(0.0)
    for side in range(2):
        _, _, _, (x, y, z), longest = legs[side]
        room = np.maximum(
            longest * longest - x * x - y * y, np.minimum(0.25 * longest * longest, z * z)
        )
        # A foot in the air may as well fall short.
        clear = pose[side * LEG_WIDTH + BALL + 2] - tables.legs[side]["ball_height"]
        clear -= stance[side * _FOOT_WIDTH + _GROUND]
        crouch = np.maximum(crouch, (-z - np.sqrt(room)) * ease(clear / tables.size, 0.12, 0.0))
    # Past a little, a foot that lags must rather slip. But the body does stoop to a lower stair.
    lower_ground = np.minimum(stance[_GROUND], stance[_FOOT_WIDTH + _GROUND])
    most = _MOST_CROUCH * tables.size + stance[_RISE] - lower_ground
    crouch = np.minimum(crouch, np.maximum(most, 0.0))
    rising = _follow(stance, _CROUCH, crouch, _UNCROUCH, dt)
    stance[_CROUCH + 1] *= rising > crouch
    stance[_CROUCH] = crouch = np.maximum(rising, crouch)
    pose[CARRIER + 2] -= crouch
    for side in range(2):
        leg, at = tables.legs[side], side * LEG_WIDTH
        thigh, shin, foot, target, longest = legs[side]
        target = add(target, (0.0, 0.0, crouch))
        target = scale(target, np.minimum(longest / np.sqrt(dot(target, target) + 1e-12), 1.0))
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
    leg: Record, at: int, hips: Quaternion, pelvis: Vector, pose: LaneArray
) -> tuple[Quaternion, Quaternion, Quaternion, Vector, Lanes]:
    """The rotations of thigh, shin and foot; from hip to ankle; and how far the leg may reach."""
    thigh = normalise(get_quaternion(pose, at + THIGH))
    knee = normalise(get_quaternion(pose, at + SHIN))
    foot = normalise(get_quaternion(pose, at + FOOT))
    ankle = subtract(get_vector(pose, at + BALL), rotate(foot, get_vector(leg["ball"], 0)))
    target = subtract(ankle, add(pelvis, rotate(hips, get_vector(leg["socket"], 0))))
    span = add(get_vector(leg["thigh"], 0), rotate(knee, get_vector(leg["shin"], 0)))
    # A knee pops as it locks straight, so past the examples' own bend it gives way ever less.
    usual, wanted = np.sqrt(dot(span, span)), np.sqrt(dot(target, target))
    spare = np.maximum(0.99 * leg["length"] - usual, 0.002 * leg["length"])
    extra = np.maximum(wanted - usual, 0.0)
    longest = np.minimum(wanted, usual) + extra * spare / _length(spare, extra)
    return thigh, multiply(thigh, knee), foot, target, longest
