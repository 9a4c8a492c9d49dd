"""Stone chips, dust and spirit: what flies when sentinels wake, are struck and fall."""

import numpy as np

from yellowman.arrays import Floats, Ints
from yellowman.directions import UP
from yellowman.world.bodies import Substance
from yellowman.world.particles import GLOW_FRAME, SMOKE_FRAMES, SPARK_FRAME, Kind, Particles
from yellowman.world.rooms import Rooms

_SPARKS = range(SPARK_FRAME, SPARK_FRAME + 1)
_CHIP = Kind(
    ((0.06, 0.2, 0.19, 0.2, 1.0), (0.05, 0.1, 0.1, 0.12, 1.0), (0.02, 0.05, 0.05, 0.06, 0.6)),
    (0.7, 1.4),
    _SPARKS,
    Substance(bounce=0.35, friction=0.6),
)
_DUST = Kind(
    (
        (0.15, 0.0, 0.0, 0.0, 0.0),
        (0.4, 0.1, 0.1, 0.12, 0.35),
        (0.55, 0.05, 0.05, 0.06, 0.2),
        (0.7, 0, 0, 0, 0),
    ),
    (0.7, 1.3),
    SMOKE_FRAMES,
    Substance(weight=0.04, drag=2.5),
)
_SPIRIT = Kind(
    ((0.035, 1.0, 0.8, 1.0, 0.4), (0.03, 0.65, 0.3, 1.0, 0.3), (0.01, 0.15, 0.02, 0.4, 0.0)),
    (0.5, 1.3),
    _SPARKS,
    Substance(weight=-0.22, drag=2.2),
    streak=0.02,
)
_FLARE = Kind(
    ((0.4, 0.6, 0.35, 0.9, 0.0), (0.8, 0.2, 0.07, 0.4, 0.0), (0.9, 0.0, 0.0, 0.0, 0.0)),
    (0.25, 0.35),
    range(GLOW_FRAME, GLOW_FRAME + 1),
    Substance(weight=0.0),
)
_BLOW = Kind(
    ((0.03, 1.0, 0.9, 0.5, 0.6), (0.025, 1.0, 0.3, 0.05, 0.4), (0.01, 0.3, 0.02, 0.0, 0.0)),
    (0.25, 0.6),
    _SPARKS,
    Substance(bounce=0.4, drag=1.5),
    streak=0.02,
)
_SHOWERS = {
    "wake": ((_DUST, 2, 1.0), (_SPIRIT, 5, 1.8), (_FLARE, 1, 0.0)),
    "hit": ((_CHIP, 5, 3.0), (_SPIRIT, 6, 3.5)),
    "fell": ((_CHIP, 10, 4.0), (_SPIRIT, 16, 4.0), (_DUST, 1, 1.0), (_FLARE, 1, 0.0)),
    "hurt": ((_BLOW, 40, 5.0),),
    "land": ((_DUST, 3, 1.5),),
    "gate": ((_DUST, 16, 3.0), (_CHIP, 12, 2.0)),
}
"""For each kind of event: what flies, how many, and how fast."""


class Debris:
    def __init__(self, rooms: Rooms) -> None:
        self._particles = Particles(rooms, (_CHIP, _DUST, _SPIRIT, _FLARE, _BLOW), 3072)

    def scatter(self, event: str, positions: Floats, room: Ints) -> None:
        """Show one kind of event at some places (N, 3). Most kinds show nothing here."""
        for kind, count, speed in _SHOWERS.get(event, ()):
            at = np.repeat(positions + 0.05 * UP, count, axis=0)
            self._particles.emit(kind, len(at), room.repeat(count), at, 0.2 * speed * UP, speed)

    def update(self, seconds: float) -> Floats:
        return self._particles.step(seconds)
