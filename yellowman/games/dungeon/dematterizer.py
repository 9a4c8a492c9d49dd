"""The tool in his hand: three prongs round a glowing core."""

import math

from yellowman.view.held import Held, Part, block, tube
from yellowman.view.stage import Stage

_SHELL, _DARK, _BONE = (0.36, 0.4, 0.5), (0.03, 0.035, 0.05), (0.7, 0.68, 0.58)
_CORE, _GLOVE, _SLEEVE = (0.15, 0.8, 1.3), (0.8, 0.8, 0.8), (0.95, 0.62, 0.03)
_AXIS = 0.065


def dematterizer(stage: Stage) -> Held:
    def barrel(start: float, end: float, *radii: float, colour: tuple[float, ...]) -> Part:
        glow = float(colour == _CORE)
        return tube((0, start, _AXIS), (0, end, _AXIS), radii, colour, glow)

    parts = [
        barrel(-0.08, 0.06, 0.012, 0.03, 0.035, 0.036, 0.033, colour=_SHELL),
        barrel(0.06, 0.17, 0.036, 0.03, colour=_CORE),
        barrel(0.165, 0.2, 0.03, 0.026, 0.012, colour=_DARK),
        barrel(0.215, 0.245, 0.002, 0.011, 0.011, 0.002, colour=_CORE),
        *(barrel(y, y + 0.006, 0.039, 0.039, colour=_DARK) for y in (0.09, 0.13)),
        barrel(-0.047, -0.041, 0.03, 0.032, colour=_CORE),
        block((0, -0.01, 0), (0.032, 0.045, 0.11), _DARK, -0.25),
        tube((0.012, -0.07, -0.02), (0.004, 0.025, 0), (0.028, 0.038, 0.04, 0.024), _GLOVE),
        tube((-0.012, -0.04, 0.012), (-0.03, 0.035, 0.03), (0.016, 0.015, 0.013, 0.007), _GLOVE),
        tube((0.022, -0.1, -0.032), (0.012, -0.065, -0.02), (0.043, 0.038), (0.03, 0.3, 0.5)),
        tube((0.1, -0.32, -0.13), (0.02, -0.095, -0.03), (0.052, 0.046, 0.036), _SLEEVE),
    ]
    for prong in range(3):
        across, up = math.sin(prong * math.tau / 3), math.cos(prong * math.tau / 3)
        root, knee, tip = (
            (out * across, along, _AXIS + out * up)
            for out, along in ((0.034, 0.0), (0.058, 0.15), (0.024, 0.28))
        )
        parts += [
            tube(root, knee, (0.011, 0.007, 0.01), _BONE),
            tube(knee, tip, (0.01, 0.001), _BONE),
        ]
    return Held(stage, parts, muzzle=(0.0, 0.25, _AXIS), grip=(0.27, 0.5, -0.25))
