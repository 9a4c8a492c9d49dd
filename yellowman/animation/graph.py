"""Which verb a character plays, and how it gets there from the last one.

A transition plays only the new verb, plus the difference from the old pose dying away
(inertialisation). So it costs next to nothing and can be interrupted at any moment.
"""

import math

from yellowman.algebra import inverse, multiply, normalise
from yellowman.animation.packing import NOTHING, STAY, Record, Tables
from yellowman.animation.sampling import (
    Blend,
    advance,
    blend_verb,
    get_quaternion,
    root_velocity,
    sample_channels,
    sample_verb,
    set_quaternion,
)
from yellowman.animation.table import BALL, CARRIER, JOINTS, LEG_WIDTH, PLANTED, SPEED, VELOCITY
from yellowman.arrays import Floats
from yellowman.jit import inline, subroutine
from yellowman.lanes import as_lanes

_OFFSET, _OFFSET_RATE = 2, 3  # Rows of a history. The two before take turns to be the last pose.
_ENTRY_PHASES = 12
_LATE_PLANTING = 25.0
_STOPPING = 0.3  # m/s
_LAYER_FADE_OUT = 0.3  # s


@inline
def play(
    tables: Tables,
    player: Record,
    adverbs: Floats,
    history: Floats,
    dt: float,
    blend: Blend,
    spare: Floats,
    pose: Floats,
) -> None:
    """Move a character on by `dt` and fill `pose`. `spare` is scratch of a pose's size."""
    _follow_on(tables, player)
    changed = _switch(tables, player, adverbs, history, blend, spare)
    if changed:
        _evaluate(tables, player, adverbs, 0.0, blend, spare, history[_OFFSET])
    _evaluate(tables, player, adverbs, dt, blend, spare, pose)
    if changed:
        _measure_offset(player, history, pose, dt)
    if player["faded"] < player["fade"]:
        player["faded"] += dt
        _add_offset(history, min(player["faded"] / player["fade"], 1.0), player["fade"], pose)
    if dt > 0 or not player["started"]:
        poses, now = as_lanes(history), as_lanes(pose)
        for _ in range(1 if player["started"] else 2):
            player["last"] ^= 1
            for part in range(len(now)):
                poses[player["last"], part] = now[part]
        player["last_dt"] = dt
    for side in range(2 if len(tables.legs) else 0):
        # A gait's steps are its keytimes. Any other verb's are where a foot comes down.
        planted = pose[side * LEG_WIDTH + PLANTED] > 0.5
        if player["started"] and not tables.verbs[player["verb"]]["gait"]:
            player["events"] |= (planted > player["planted"][side]) << side
        player["planted"][side] = planted


@inline
def wants_change(player: Record) -> bool:
    """Whether something was asked for that has not yet begun."""
    other = player["asked"] != player["verb"] or player["asked_layer"] != player["layer"]
    return other or player["restart"] or player["restart_layer"]


@inline
def _follow_on(tables: Tables, player: Record) -> None:
    """Ask for what follows a one-shot that has ended, unless something else was asked for."""
    verb = tables.verbs[player["verb"]]
    unasked = player["asked"] == player["verb"] and not player["restart"]
    if unasked and player["time"] >= verb["segments"] and verb["then"] != STAY:
        player["asked"] = player["last_loop"] if verb["then"] == NOTHING else verb["then"]
    if player["layer"] != NOTHING:
        layer = tables.verbs[player["layer"]]
        unasked = player["asked_layer"] == player["layer"] and not player["restart_layer"]
        if unasked and player["layer_time"] >= layer["segments"] and layer["then"] != STAY:
            player["asked_layer"] = NOTHING


@inline
def _switch(
    tables: Tables, player: Record, adverbs: Floats, history: Floats, blend: Blend, spare: Floats
) -> bool:
    """Start what was asked for. Returns whether there is an old pose to fade from."""
    fade = 0.0
    if player["asked_layer"] != player["layer"] or player["restart_layer"]:
        player["layer"], player["layer_time"] = player["asked_layer"], 0.0
        fade = (
            _LAYER_FADE_OUT if player["layer"] == NOTHING else tables.verbs[player["layer"]]["fade"]
        )
    if (player["asked"] != player["verb"] or player["restart"]) and not _must_slow(
        tables, player, adverbs
    ):
        player["verb"] = player["asked"]
        verb = tables.verbs[player["verb"]]
        fade = verb["fade"]
        if verb["loops"]:
            player["last_loop"] = player["verb"]
        if player["started"]:
            player["time"] = 0.0
            if verb["gait"]:
                player["time"] = _nearest_phase(tables, player, adverbs, history, blend, spare)
            player["leg_time"][0] = player["leg_time"][1] = -1.0
    player["restart"] = player["restart_layer"] = False
    if fade > 0 and player["started"]:
        player["fade"], player["faded"] = fade, 0.0
        return True
    return False


@inline
def keeps_pace(tables: Tables, player: Record) -> bool:
    """Whether the speed that was asked for applies. If not, speed falls to zero."""
    asked = tables.verbs[player["asked"]]
    return asked["gait"] or asked["airborne"]


@inline
def _must_slow(tables: Tables, player: Record, adverbs: Floats) -> bool:
    """A gait comes to a stand before it gives way to a standing loop. A one-shot cannot wait."""
    leaving = player["started"] and tables.verbs[player["verb"]]["gait"]
    standing = tables.verbs[player["asked"]]["loops"] and not keeps_pace(tables, player)
    return leaving and standing and adverbs[SPEED] > _STOPPING * tables.size


@subroutine
def _nearest_phase(
    tables: Tables, player: Record, adverbs: Floats, history: Floats, blend: Blend, pose: Floats
) -> float:
    """The time in a gait at which the feet are most nearly where they are now."""
    blend_verb(tables, player["verb"], adverbs, blend)
    last, best, lowest = history[player["last"]], 0.0, math.inf
    for choice in range(_ENTRY_PHASES):
        time = 2.0 * choice / _ENTRY_PHASES
        player["leg_time"][0] = player["leg_time"][1] = -1.0
        sample_verb(tables, player["verb"], blend, time, player["leg_time"], pose)
        # From a stand every phase fits, and it is best to be about to lift a foot.
        cost = 0.01 * min(abs(player["leg_time"][0] - 0.95), abs(player["leg_time"][1] - 0.95))
        for at in (
            BALL,
            BALL + 1,
            BALL + 2,
            LEG_WIDTH + BALL,
            LEG_WIDTH + BALL + 1,
            LEG_WIDTH + BALL + 2,
        ):
            cost += ((pose[at] - last[at]) / tables.size) ** 2
        if cost < lowest:
            best, lowest = time, cost
    return best


@subroutine
def _evaluate(
    tables: Tables,
    player: Record,
    adverbs: Floats,
    dt: float,
    blend: Blend,
    spare: Floats,
    pose: Floats,
) -> None:
    layer, layer_events = player["layer"], 0
    if layer != NOTHING:
        blend_verb(tables, layer, adverbs, blend)
        player["layer_time"], layer_events = advance(tables, layer, blend, player["layer_time"], dt)
        layer_events &= ~3  # The feet belong to the verb below.
        sample_channels(tables, layer, blend, player["layer_time"], JOINTS, len(spare), spare)
    blend_verb(tables, player["verb"], adverbs, blend)
    player["time"], events = advance(tables, player["verb"], blend, player["time"], dt)
    player["events"] = events | layer_events
    sample_verb(tables, player["verb"], blend, player["time"], player["leg_time"], pose)
    if tables.verbs[player["verb"]]["airborne"]:
        # In the air a body keeps its pace, and nothing holds its feet.
        pose[VELOCITY], pose[VELOCITY + 1], pose[VELOCITY + 2] = root_velocity(adverbs)
        pose[PLANTED] = pose[LEG_WIDTH + PLANTED] = 0.0
    if layer != NOTHING and len(tables.upper_body):
        for joint in tables.upper_body:
            set_quaternion(pose, JOINTS + 4 * joint, get_quaternion(spare, JOINTS + 4 * joint))
        # The waist makes up for the swing of the hips below, so that an aim stays true.
        hips, waist = JOINTS + 4 * tables.carrier, JOINTS + 4 * tables.upper_body[0]
        undo = multiply(inverse(get_quaternion(pose, hips)), get_quaternion(spare, hips))
        set_quaternion(pose, waist, normalise(multiply(undo, get_quaternion(pose, waist))))


@inline
def _measure_offset(player: Record, history: Floats, pose: Floats, dt: float) -> None:
    """`history[_OFFSET]` holds the new verb as it was `dt` ago, and `pose` as it is now."""
    last, before_last = history[player["last"]], history[player["last"] ^ 1]
    offset = history[_OFFSET]
    per_old = 1 / player["last_dt"] if player["last_dt"] > 0 and dt > 0 else 0.0
    per_new = 1 / dt if dt > 0 else 0.0
    for group in range(0, len(pose), 4):
        sign = 1.0
        if group >= JOINTS or (group < CARRIER and group % LEG_WIDTH != BALL):
            alike = 0.0
            for at in range(group, group + 4):
                alike += last[at] * offset[at]
            sign = math.copysign(1.0, alike)
        for at in range(group, group + 4):
            old_rate = sign * (last[at] - before_last[at]) * per_old
            new_rate = (pose[at] - offset[at]) * per_new
            offset[at] = sign * last[at] - offset[at]
            # What goes on as before, like the legs under a new layer, is left alone.
            history[_OFFSET_RATE, at] = (old_rate - new_rate) * (abs(offset[at]) > 1e-5)
    for at in (PLANTED, LEG_WIDTH + PLANTED, VELOCITY, VELOCITY + 1, VELOCITY + 2):
        history[_OFFSET_RATE, at] = 0.0
    for at in (PLANTED, LEG_WIDTH + PLANTED):
        # A foot still on its way is not planted until it has all but arrived.
        offset[at] *= _LATE_PLANTING if offset[at] < 0 else 1.0


@inline
def _add_offset(history: Floats, share: float, fade: float, pose: Floats) -> None:
    """Both curves start with the old pose's value and slope, and end flat at zero."""
    rest = 1 - share
    of_offset = rest * rest * (1 + 2 * share)
    of_rate = fade * share * rest**4
    old, now = as_lanes(history), as_lanes(pose)
    for part in range(len(now)):
        now[part] += of_offset * old[_OFFSET, part] + of_rate * old[_OFFSET_RATE, part]
    for at in (PLANTED, LEG_WIDTH + PLANTED):
        pose[at] = max(pose[at], 0.0)
