"""What is held on the gamepads. All are read afresh each frame, so any may come or go."""

import math
from collections.abc import Iterable

from panda3d.core import InputDevice, InputDeviceManager

_DEAD_ZONE = 0.2
_BUTTONS = {
    **{f"face_{letter}": letter for letter in "abxy"},
    **{f"dpad_{way}": f"dpad-{way}" for way in ("up", "down", "left", "right")},
    **{
        f"{side[0]}{theirs}": f"{side}-{ours}"
        for side in ("left", "right")
        for theirs, ours in (
            ("shoulder", "bumper"),
            ("trigger", "trigger"),
            ("stick", "stick-press"),
        )
    },
    "start": "start",
    "back": "back",
}


def connected_gamepads() -> Iterable[InputDevice]:
    kind = InputDevice.DeviceClass(InputDevice.DeviceClass.gamepad)
    return InputDeviceManager.get_global_ptr().get_devices(kind)


def seat_gamepads(seats: list[InputDevice | None]) -> list[int]:
    """Give each new one the first free number, and return those that have fallen free.

    The others keep theirs, so that no player's gamepad passes to another.
    """
    pads = list(connected_gamepads())
    gone = [number for number, pad in enumerate(seats) if pad is not None and pad not in pads]
    for number in gone:
        seats[number] = None
    for pad in pads:
        if pad not in seats:
            free = next((number for number, each in enumerate(seats) if each is None), len(seats))
            seats[free : free + 1] = [pad]
    return gone


def read_gamepad(pad: InputDevice) -> dict[str, float]:
    """How far each input is pushed, above 0 and up to 1. Those at rest are left out."""
    pushed: list[tuple[str, float]] = []
    pad.poll()
    held = (button.handle.name for button in pad.buttons if button.pressed)
    pushed += [(_BUTTONS[name], 1.0) for name in held if name in _BUTTONS]
    axes = {state.axis.name: state.value for state in pad.axes}
    for side in ("left", "right"):
        pushed.append((f"{side}-trigger", _past_dead_zone(axes.get(f"{side}_trigger", 0.0))))
        # The dead zone is round, so that it does not bend the stick's direction.
        x, y = axes.get(f"{side}_x", 0.0), axes.get(f"{side}_y", 0.0)
        gain = _past_dead_zone(math.hypot(x, y)) / max(math.hypot(x, y), _DEAD_ZONE)
        ways = (("right", x), ("left", -x), ("up", y), ("down", -y))
        pushed += [(f"{side}-stick-{way}", value * gain) for way, value in ways]
    # Sorted, so that of a trigger's button and its axis the firmer push stays.
    return {name: value for name, value in sorted(pushed) if value > 0}


def _past_dead_zone(push: float) -> float:
    return min(1.0, max(0.0, (push - _DEAD_ZONE) / (1 - _DEAD_ZONE)))
