"""A body that swims with six degrees of freedom, under a level surface."""

import math

import numpy as np

from yellowman.algebra import Vector, add, cross, dot, rotate, scale
from yellowman.arrays import Floats
from yellowman.directions import direction, rightward
from yellowman.world.bodies import Bodies, Substance, advance
from yellowman.world.controls import MAX_PITCH, STEP, Controls
from yellowman.world.rooms import Rooms

RADIUS = 0.45
TOP_SPEED, TOP_BACKWARDS = 5.0, 2.0
STROKE_SECONDS = 0.7
STROKE_GAIN = 2.7
"""Metres a second, from the first half of each stroke."""
MAX_TURN_RATE = 7.0
_SCULL = 7.5
"""The acceleration sideways, up and down."""
_DRAG, _COASTING_DRAG, _CROSS_DRAG, _TANGLE_DRAG = 0.55, 1.4, 3.0, 2.6
"""Shares of her speed that she loses each second."""
_KEEL = 0.75
"""How much of a turn her velocity follows."""
_TURN_LAG, _ROLL_LAG, _ROLL_RATE = 0.085, 0.28, 2.6
_RIGHTS_AFTER, _RIGHTING_RATE = 1.5, 1.9
_DETENT = 0.7
"""How much further she must be asked to pitch, once she is upright or head down, to go over."""
HEAD = 0.5
"""Within this depth her mouth is in the air."""
_FLESH = Substance(bounce=0.5, weight=0.0)


class Swimmer:
    def __init__(self, rooms: Rooms, room: int, position: Floats, yaw: float, surface: float):
        self._rooms, self._surface, self._body = rooms, surface, Bodies.pool(1)
        self.position, self.velocity = self._body.position[0], self._body.velocity[0]
        self.is_tangled = False
        """Set it while weeds hold her back."""
        self.place(room, position, yaw)

    def place(self, room: int, position: Floats, yaw: float, pitch: float = 0.0) -> None:
        """At rest."""
        self._body.spawn([0], room, position, 0.0, RADIUS, _FLESH)
        right, forward = rightward(yaw), direction(yaw, pitch)
        self.axes: Floats = np.array([right, forward, np.cross(right, forward)])
        """Its rows are her right, her forward and her up."""
        self.before, self.axes_before = self.position.copy(), self.axes
        self.spin: Floats = np.zeros(3)
        """Radians a second, about each of her axes."""
        self.stroke = 0.0
        """The phase of her tail, which drives her from 0 to 0.5."""
        self.effort = 0.0
        """From -1 to 1: how hard she has lately been swimming forwards."""
        self.has_struck_out = False
        """Whether a stroke began in the last step."""
        self._drive = self._strain = 0.0
        self._since_roll = math.inf

    @property
    def room(self) -> int:
        return int(self._body.room[0])

    @property
    def forward(self) -> Floats:
        forward: Floats = self.axes[1]
        return forward

    @property
    def is_surfaced(self) -> bool:
        return bool(self.position[2] > self._surface - HEAD)

    def pose(self, blend: float) -> tuple[Floats, Floats]:
        """Her position and axes, `blend` of the way through the last step."""
        _, forward, up = (self.axes_before + blend * (self.axes - self.axes_before)).tolist()
        return self.before + blend * (self.position - self.before), _axes(forward, up)

    def step(self, controls: Controls) -> Floats:
        """Returns the change in her velocity from whatever she bounced off."""
        self.before, self.axes_before = self.position.copy(), self.axes
        is_under = self.position[2] < self._surface
        self._turn(controls, _KEEL if is_under else 0.0)
        thrust = self._beat(controls.forward)
        if is_under:
            self._swim(controls, thrust)
        else:
            # Enough to wriggle off a rock.
            self.velocity[:2] += 0.4 * thrust * self.forward[:2]
            self.velocity[:2] *= 1 - _DRAG * STEP
        self._body.substance[0, 2] = not is_under
        meant = self.velocity.copy()
        advance(self._rooms, self._body, STEP)
        change: Floats = (self.velocity - meant) * (self._body.struck[0] >= 0)
        return change

    def rebound(self, centre: Floats, reach: float, least: float = 0.5) -> Floats:
        """Bounce off a ball that she is within `reach` of, leaving at `least` so fast."""
        away = self.position - centre
        distance = math.hypot(*away)
        if not 0 < distance < reach:
            return np.zeros(3)
        leaving = float(self.velocity @ away) / distance
        change: Floats = away / distance * max(0.0, max(least, -_FLESH.bounce * leaving) - leaving)
        self.velocity += change
        return change

    def _turn(self, controls: Controls, keel: float) -> None:
        right, forward, up = self.axes.tolist()
        # While she is the right way up, she turns about the vertical, so the horizon stays level.
        level = max(0.0, 1 - 2 * abs(right[2])) if up[2] > 0 else 0.0
        tilt, turn = (
            min(MAX_TURN_RATE, max(-MAX_TURN_RATE, angle / STEP))
            for angle in (controls.tilt, controls.turn)
        )
        self._since_roll = 0.0 if controls.roll else self._since_roll + STEP
        roll, lag = controls.roll * _ROLL_RATE, _ROLL_LAG
        if self._since_roll > _RIGHTS_AFTER:
            lean = 3 * math.atan2(right[2], up[2])
            roll = min(_RIGHTING_RATE, max(-_RIGHTING_RATE, lean)) * (1 - forward[2] ** 2)
            lag /= 2
        self.spin += ((tilt, roll, turn) - self.spin) * STEP / (_TURN_LAG, lag, _TURN_LAG)
        about_right, about_forward, about_up = (self.spin * STEP).tolist()
        if level and self._is_held_back(forward[2], about_right):
            about_right = 0.0
        steering = add(scale(right, about_right), scale(up, about_up * (1 - level)))
        steering = add(steering, (0.0, 0.0, about_up * level))
        whole = add(steering, scale(forward, about_forward))
        self.axes = _axes(_turned(forward, whole), _turned(up, whole))
        self.velocity[:] = _turned(self.velocity.tolist(), scale(steering, keel))

    def _is_held_back(self, climb: float, tilt: float) -> bool:
        """A steep dive does not tip her over by accident. It takes a further push to loop."""
        pitch = math.asin(min(1.0, max(-1.0, climb))) + tilt
        is_steep = abs(pitch) > MAX_PITCH and pitch * tilt > 0
        self._strain = self._strain * (1 - STEP) + abs(tilt) * is_steep
        return is_steep and self._strain < _DETENT

    def _beat(self, asked: float) -> float:
        """Move her tail on, and return the speed that it adds. A stroke that is begun is ended."""
        self.has_struck_out = bool(asked and (not self._drive or asked * self._drive < 0))
        if self.has_struck_out:
            self._drive = asked
            if self.stroke >= 0.5:
                self.stroke = 0.0
        self.effort += (self._drive - self.effort) * 6 * STEP
        if not self._drive:
            return 0.0
        start, self.stroke = self.stroke, self.stroke + STEP / STROKE_SECONDS
        push = math.cos(math.tau * min(start, 0.5)) - math.cos(math.tau * min(self.stroke, 0.5))
        thrust = self._drive * STROKE_GAIN * push / 2
        if self.stroke >= 1:
            self.stroke, self._drive = 0.0, 0.0
        return thrust

    def _swim(self, controls: Controls, thrust: float) -> None:
        right, forward, _ = self.axes
        along = float(self.velocity @ forward)
        across = self.velocity - along * forward
        weeds = _TANGLE_DRAG * self.is_tangled
        drag = _DRAG if controls.forward * along > 0 else _COASTING_DRAG
        along *= 1 - (drag + weeds) * STEP
        across *= 1 - (_CROSS_DRAG + weeds) * STEP
        velocity = across + (along + thrust) * forward + _SCULL * STEP * controls.right * right
        # Up is always towards the air, however she lies, and it does not lift her out.
        headroom = max(0.0, 4 * (self._surface - 0.25 - self.position[2]))
        velocity[2] += _SCULL * STEP * min(controls.rise, headroom)
        along = float(velocity @ forward)
        velocity += (min(TOP_SPEED, max(-TOP_BACKWARDS, along)) - along) * forward
        self.velocity[:] = velocity * (TOP_SPEED / max(TOP_SPEED, math.hypot(*velocity)))


def _turned(vector: Vector, angles: Vector) -> Vector:
    """By a rotation vector."""
    angle = math.hypot(*angles)
    x, y, z = scale(angles, math.sin(angle / 2) / (angle or 1.0))
    return rotate((x, y, z, math.cos(angle / 2)), vector)


def _axes(forward: Vector, up: Vector) -> Floats:
    right = cross(forward, up)
    rows = right, forward, cross(right, forward)
    return np.array([scale(row, dot(row, row) ** -0.5) for row in rows])
