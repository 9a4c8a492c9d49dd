"""A seat at the game's window: real X events through xdotool, and a fake gamepad."""

import subprocess
from types import SimpleNamespace

from panda3d.core import GamepadButton, InputDevice

from yellowman.directions import turn_between, yaw_of
from yellowman.session import Session
from yellowman.settings import Settings
from yellowman.view import gamepad
from yellowman.view.offscreen import photograph
from yellowman.view.window import Window


class FakePad:
    """Panda3D has no virtual gamepad. This has its device's shape, and its own handles."""

    def __init__(self, **state):
        self.state = state

    def poll(self):
        self.buttons, self.axes = [], []
        for name, value in self.state.items():
            if isinstance(value, bool):
                handle = getattr(GamepadButton, name)()
                self.buttons.append(SimpleNamespace(handle=handle, pressed=value))
            else:
                self.axes.append(SimpleNamespace(axis=getattr(InputDevice.Axis, name), value=value))


def xdotool(words, env=None):
    command = ["xdotool", *words.split()]
    done = subprocess.run(command, env=env, check=True, capture_output=True, timeout=300)
    return done.stdout.decode().strip()


class Seat:
    """ShowBase allows one in a process."""

    def __init__(self, is_seated=True, **settings):
        self.pads = []
        gamepad.connected_gamepads = lambda: self.pads
        self.settings = Settings(**settings)
        self.window = Window("Yellow Man", self.settings)
        self.session = Session(self.window, self.settings, 0, None, autoplay=False)
        self.session.screens.show_games()
        self.id = self.window.output.get_window_handle().get_int_handle()
        if is_seated:
            self.sit_down()

    def sit_down(self):
        self.do(f"windowfocus --sync {self.id} mousemove --window {self.id} 5 5")

    @property
    def game(self):
        return self.session.match.rules

    @property
    def page(self):
        pages = self.session.menus.pages
        return pages[-1].title if pages else None

    def wait(self, seconds=0):
        """The game's clock is ours, so a slow machine changes nothing."""
        for _ in range(max(1, round(seconds / 0.1))):
            self.session.frame(0.1 if seconds else 0.02)

    def do(self, *commands):
        for words in commands:
            # A busy server gives two taps of one key the same time, as if the key were repeating.
            verb, *rest = words.split()
            is_repeated = verb == "key" and len(set(rest)) < len(rest)
            for each in [f"key {key}" for key in rest] if is_repeated else [words]:
                xdotool(each)
            self.wait()

    def tap(self, *buttons):
        for button in buttons:
            for is_down in (True, False):
                self.pads[0].state[button] = is_down
                self.wait()

    def point(self, label, part="row", column=0, along=0.5):
        menus, scale = self.session.menus, self.session.canvas.scale
        row = [row.label for row in menus.pages[-1].rows].index(label)
        box = next(spot.box for spot in menus.spots if spot[1:] == (row, part, column))
        x, y = (box.left + along * box.width) * scale, (box.top + box.height / 2) * scale
        self.do(f"mousemove --window {self.id} {x:.0f} {y:.0f}")

    def click(self, *place, **more):
        self.point(*place, **more)
        self.do("click 1")

    def throw_at(self, target):
        for _ in range(16):
            turn = turn_between(self.game.controls.yaw, yaw_of(target - self.game.hero.feet[0]))
            self.do(f"mousemove_relative -- {max(-120, min(120, -turn / 0.0028)):.0f} 0")
        self.do("click 1")

    def picture(self):
        return photograph(self.window.output)
