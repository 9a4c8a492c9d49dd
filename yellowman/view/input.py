"""The keyboard, the mouse's buttons and the gamepads, as the actions that they are bound to."""

from typing import NamedTuple

from yellowman.bindings import CHORD, LABELS, SCHEMES, Device, Scheme, input_name
from yellowman.settings import Settings

_PRESSED, _RELEASED = 0.55, 0.35
"""A stick or trigger counts as a button between these, with no chatter at either."""


class Press(NamedTuple):
    device: Device
    name: str
    chord: str | None = None
    """With Ctrl held, its name as a chord."""


class Input:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.scheme: Scheme = "hero"
        """That of the game in hand, by which actions are named here."""
        self.layout: dict[str, str] = {}
        """From a key's name, which is its place on a US keyboard, to what is printed on it."""
        self.device: Device = "key"
        """The one last used."""
        self.presses: list[Press] = []
        """Those of this frame, in order."""
        self._arriving: list[Press] = []
        self._keys: dict[str, Press] = {}
        self._pad: dict[str, float] = {}
        self._pad_down: set[str] = set()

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

    def next_frame(self, pad: dict[str, float]) -> None:
        """Take in the keys that have arrived, and the gamepads' state."""
        down = {
            name
            for name, push in pad.items()
            if push > (_RELEASED if name in self._pad_down else _PRESSED)
        }
        self.presses = self._arriving + [
            Press("pad", name) for name in sorted(down - self._pad_down)
        ]
        self._arriving, self._pad, self._pad_down = [], pad, down
        if self.presses:
            self.device = self.presses[-1].device

    def is_down(self, device: Device, name: str) -> bool:
        if device == "pad":
            return name in self._pad_down
        return any(press.name == name for press in self._keys.values())

    def inputs(self, device: Device, action: str) -> tuple[str, ...]:
        """None, for an action that the scheme lacks."""
        return self._settings.bindings.get((device, SCHEMES[self.scheme].get(action, "")), ())

    def actions(self, press: Press) -> list[str]:
        """A chord that is bound hides its plain key, so Ctrl-Space does not also jump."""
        for name in (press.chord, press.name):
            found = [
                each for each in SCHEMES[self.scheme] if name in self.inputs(press.device, each)
            ]
            if found:
                return found
        # Whatever the bindings, there is a way to the menu.
        return ["pause"] if press.name in ("escape", "start") else []

    def strength(self, action: str) -> float:
        """How firmly an action is held, from 0 to 1."""
        if any(action in self.actions(press) for press in self._keys.values()):
            return 1.0
        names = self.inputs("pad", action)
        return max((self._pad.get(name, 0.0) for name in names), default=0.0)

    def label(self, device: Device, name: str) -> str:
        if name.startswith(CHORD):
            return f"Ctrl {LABELS['key'][name.removeprefix(CHORD)]}"
        printed = self.layout.get(name, "") if device == "key" and not name.isdigit() else ""
        # Our font has Latin letters only.
        if len(printed) == 1 and "!" <= printed <= "ž":
            return printed.upper() if len(printed.upper()) == 1 else printed
        return LABELS[device][name]

    def labels(self, *actions: str) -> list[str]:
        """The first input of each action, on the device in use. A whole stick is named once."""
        found = []
        for action in actions:
            device: Device = self.device if self.inputs(self.device, action) else "key"
            names = self.inputs(device, action)
            found.append(self.label(device, names[0]) if names else "Unbound")
        for whole in ("Left stick", "Right stick", "D-pad"):
            if len(found) > 1 and all(label.startswith(whole) for label in found):
                return [whole]
        return found
