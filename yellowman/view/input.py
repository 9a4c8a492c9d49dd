"""The keyboard, the mouse's buttons and the gamepads, as the actions that they are bound to."""

from typing import NamedTuple

from yellowman.bindings import CHORD, HOT_KEYS, LABELS, SEATS, Device, Scheme, input_name
from yellowman.settings import Settings

_PRESSED, _RELEASED = 0.55, 0.35
"""A stick or trigger counts as a button between these, with no chatter at either."""


class Press(NamedTuple):
    device: Device
    name: str
    chord: str | None = None
    """With Ctrl held, its name as a chord."""
    pad: int = 0
    """Which gamepad it is on."""


class Input:
    """Where a method takes a `seat`, that is one person's number, and None stands for anyone."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.scheme: Scheme = "hero"
        """That of the game in hand, by which actions are named here."""
        self.people = 1
        """One alone has the keys of every seat, and all the gamepads."""
        self.pointer: tuple[float, float] | None = None
        """Its place on the canvas, while it is free during play."""
        self.layout: dict[str, str] = {}
        """From a key's name, which is its place on a US keyboard, to what is printed on it."""
        self.device: Device = "key"
        """The one last used."""
        self.presses: list[Press] = []
        """Those of this frame, in order."""
        self._arriving: list[Press] = []
        self._keys: dict[str, Press] = {}
        self._pushes: dict[Press, float] = {}
        self._pad_down: set[Press] = set()
        self._devices: dict[int, Device] = {}
        """The one that each of several people last used."""

    def key_down(self, button: str) -> None:
        """`button` is Panda3D's name for a mouse button or a raw key."""
        name = input_name("key", button)
        if name and button not in self._keys:
            # W A S D is the same cross on every layout, but Ctrl-C is wherever the C is.
            printed = None if name.isdigit() else input_name("key", self.layout.get(name, ""))
            has_ctrl = name != "ctrl" and self.is_down("key", "ctrl")
            self._keys[button] = Press("key", name, CHORD + (printed or name) if has_ctrl else None)
            self._arriving.append(self._keys[button])

    def key_up(self, button: str) -> None:
        self._keys.pop(button, None)

    def release_keys(self) -> None:
        """Call on losing the focus, since another window then hears the keys come up."""
        self._keys.clear()

    def next_frame(self, *pads: dict[str, float]) -> None:
        """Take in the keys that have arrived, and each gamepad's state."""
        self._pushes = {
            Press("pad", name, pad=number): push
            for number, pad in enumerate(pads)
            for name, push in sorted(pad.items())
        }
        before = self._pad_down
        down = [
            press
            for press, push in self._pushes.items()
            if push > (_RELEASED if press in before else _PRESSED)
        ]
        self.presses = self._arriving + [press for press in down if press not in before]
        self._arriving, self._pad_down = [], set(down)
        for press in self.presses:
            self.device = press.device
            for seat in range(self.people):
                if set(self.actions(press, seat)).difference(HOT_KEYS):
                    self._devices[seat] = press.device

    def lose_pad(self, number: int) -> bool:
        """Returns whether someone was playing with it."""
        was_used = (self._devices.pop(number, "key") if self.people > 1 else self.device) == "pad"
        if was_used:
            self.device = "key"
        return was_used

    def is_down(self, device: Device, name: str) -> bool:
        held = self._pad_down if device == "pad" else self._keys.values()
        return any(press.name == name for press in held)

    def inputs(self, device: Device, action: str, seat: int | None = None) -> tuple[str, ...]:
        """None, for an action that the scheme lacks."""
        bindings, found = self._settings.bindings, tuple[str, ...]()
        for names in self._seats(device, seat):
            found += bindings.get((device, names.get(action, "")), ())
        return found

    def actions(self, press: Press, seat: int | None = None) -> list[str]:
        """A chord that is bound hides its plain key, so Ctrl-Space does not also jump."""
        if press.device == "pad" and self.people > 1:
            if seat not in (None, press.pad):
                return []
            seat = min(press.pad, self.people - 1)
        bindings, seats = self._settings.bindings, self._seats(press.device, seat)
        for name in filter(None, (press.chord, press.name)):
            found = {
                action: True
                for names in seats
                for action, bound in names.items()
                if name in bindings[press.device, bound]
            }
            if found:
                return list(found)
        # Whatever the bindings, there is a way to the menu.
        return ["pause"] if press.name in ("escape", "start") else []

    def held(self, seat: int | None = None) -> dict[str, float]:
        """How firmly each action is held, up to 1. Those at rest are left out."""
        found: dict[str, float] = {}
        for press, push in (self._pushes | dict.fromkeys(self._keys.values(), 1.0)).items():
            for action in self.actions(press, seat):
                found[action] = max(push, found.get(action, 0.0))
        return found

    def label(self, device: Device, name: str) -> str:
        if name.startswith(CHORD):
            return f"Ctrl {LABELS['key'][name.removeprefix(CHORD)]}"
        printed = self.layout.get(name, "") if device == "key" and not name.isdigit() else ""
        # Our font has Latin letters only.
        if len(printed) == 1 and "!" <= printed <= "ž":
            return printed.upper() if len(printed.upper()) == 1 else printed
        return LABELS[device][name]

    def labels(self, *actions: str, seat: int = 0) -> list[str]:
        """The first input of each action, on the device in use. A whole stick is named once."""
        found, used = [], self.device_of(seat)
        for action in actions:
            device: Device = used if self.inputs(used, action, seat) else "key"
            names = self.inputs(device, action, seat)
            found.append(self.label(device, names[0]) if names else "Unbound")
        for whole in ("Left stick", "Right stick", "D-pad", "Wheel"):
            if len(found) > 1 and all(label.startswith(whole) for label in found):
                return [whole]
        return found

    def device_of(self, seat: int) -> Device:
        return self._devices.get(seat, "key") if self.people > 1 else self.device

    def _seats(self, device: Device, seat: int | None) -> list[dict[str, str]]:
        seats = SEATS[self.scheme]
        if self.people > 1 and seat is not None:
            return [seats[seat]]
        return seats if device == "key" else seats[:1]
