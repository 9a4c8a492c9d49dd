"""Menus: a stack of pages, worked by mouse, keyboard or gamepad. `menu_view` draws them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from yellowman.bindings import Device, rebind
from yellowman.settings import Settings
from yellowman.view.canvas import Box
from yellowman.view.input import Input, Press

COLUMNS: tuple[tuple[Device, int], ...] = (("key", 0), ("key", 1), ("pad", 0))
"""The device and slot of each cell in a row of bindings."""
SHOWN_ROWS = 12
"""In a panel, above its last row, which never scrolls away."""
_REPEAT_AFTER, _REPEAT_EVERY = 0.45, 0.09
_LISTENING_SECONDS = 6.0
_WAYS = ("up", "down", "left", "right")
_COMMANDS: dict[tuple[Device, str], str] = {
    **{("key", way): way for way in _WAYS},
    **{("key", key): way for key, way in zip("wsad", _WAYS, strict=True)},
    **{("pad", f"{part}-{way}"): way for part in ("dpad", "left-stick") for way in _WAYS},
    **dict.fromkeys((("key", "enter"), ("key", "space"), ("pad", "a")), "choose"),
    **dict.fromkeys((("key", "escape"), ("key", "mouse-right"), ("pad", "b")), "back"),
    **dict.fromkeys((("key", "delete"), ("key", "backspace"), ("pad", "x")), "clear"),
    **{("key", name): name for name in ("mouse-left", "wheel-up", "wheel-down")},
}
"""These cannot be rebound, so the menus always work."""


class Slider(NamedTuple):
    share: Callable[[], float]
    drag: Callable[[float], None]


class Row(NamedTuple):
    """A button, a setting with a value, or the bindings of an action."""

    label: str
    act: Callable[[], None] | None = None
    hint: str | Callable[[], str] = ""
    value: Callable[[], str] | None = None
    turn: Callable[[int], None] | None = None
    slider: Slider | None = None
    action: str | None = None
    note: str = ""
    """A small line under a button's label."""

    @property
    def advice(self) -> str:
        return self.hint if isinstance(self.hint, str) else self.hint()


class Lesson(NamedTuple):
    """How a game is played."""

    points: Sequence[str]
    actions: Mapping[str, str]
    """With their titles."""


@dataclass
class Page:
    title: str
    rows: list[Row]
    style: Literal["title", "plain", "panel", "lesson"] = "plain"
    line: str = ""
    can_leave: bool = True
    leave: Callable[[], None] | None = None
    """What going back does, if not to show the page below."""
    lesson: Lesson | None = None
    deaf_for: float = 0.0
    """Seconds, so that a player who is still fighting chooses nothing by accident."""
    row: int = 0
    column: int = 0
    first: int = 0
    """The top row in view."""
    age: float = 0.0


class Spot(NamedTuple):
    """Something that the mouse can point at."""

    box: Box
    row: int
    part: Literal["row", "less", "more", "slider", "cell", "scroll"] = "row"
    column: int = 0


class Menus:
    def __init__(self, source: Input, settings: Settings, play: Callable[[str], None]) -> None:
        self.input, self.settings, self._play = source, settings, play
        self.pages: list[Page] = []
        self.spots: list[Spot] = []
        """As last drawn, the uppermost first."""
        self.listening = 0.0
        """Seconds left in which to press a new binding."""
        self._pointer: tuple[float, float] | None = None
        self._dragged: Spot | None = None
        self._repeating: Press | None = None
        self._until_repeat = 0.0
        self._has_lone_ctrl = False

    def open(self, page: Page) -> None:
        if not self.pages:
            # Wherever the pointer went during play, it has not pointed at this page.
            self._pointer = None
        self.pages.append(page)
        self._forget()

    def back(self) -> None:
        self.pages.pop()
        self._forget()

    def close(self) -> None:
        self.pages.clear()
        self._forget()

    def update(self, pointer: tuple[float, float] | None, seconds: float) -> list[Press]:
        """Act on this frame's input, and return the presses that mean nothing to a menu."""
        self.pages[-1].age += seconds
        if self.listening:
            self._listen(seconds)
            return []
        has_moved = bool(pointer and self._pointer and pointer != self._pointer)
        self._pointer = pointer
        if self.pages[-1].age < self.pages[-1].deaf_for:
            return []
        if has_moved and not self._dragged:
            self.input.device = "key"
            self._point()
        unused = []
        for press in self.input.presses + self._repeats(seconds):
            command = None if press.chord else _COMMANDS.get((press.device, press.name))
            if not command and "pause" in self.input.actions(press):
                command = "back"
            if not command or not self.pages:
                unused.append(press)
            elif not self.listening:
                if command in _WAYS and press in self.input.presses:
                    self._repeating, self._until_repeat = press, _REPEAT_AFTER
                self._obey(command)
        self._drag()
        return unused

    def _forget(self) -> None:
        self.spots, self.listening, self._dragged, self._repeating = [], 0.0, None, None

    def _repeats(self, seconds: float) -> list[Press]:
        press = self._repeating
        if not press or not self.input.is_down(press.device, press.name):
            return []
        self._until_repeat -= seconds
        if self._until_repeat > 0 or self.input.presses:
            return []
        self._until_repeat = _REPEAT_EVERY
        return [press]

    def _obey(self, command: str) -> None:
        page = self.pages[-1]
        row, way = page.rows[page.row], -1 if command.endswith(("up", "left")) else 1
        if command in ("up", "down"):
            self._select((page.row + way) % len(page.rows), page.column)
        elif command in ("left", "right") and row.action:
            self._select(page.row, (page.column + way) % len(COLUMNS))
        elif command in ("left", "right") and row.turn:
            self._turn(row, way)
        elif command == "choose":
            self._choose(row)
        elif command == "back" and page.can_leave:
            self._play("back")
            (page.leave or self.back)()
        elif command == "clear" and row.action:
            self._bind(None)
        elif command == "mouse-left":
            self._click()
        elif command.startswith("wheel"):
            self._scroll(page.first + way)

    def _select(self, row: int, column: int) -> None:
        page = self.pages[-1]
        if (row, column) != (page.row, page.column):
            page.row, page.column = row, column
            self._play("tick")
        if row < len(page.rows) - 1:
            page.first = min(row, max(page.first, row - SHOWN_ROWS + 1))

    def _scroll(self, first: int) -> None:
        page = self.pages[-1]
        page.first = max(0, min(first, len(page.rows) - 1 - SHOWN_ROWS))
        if page.row < len(page.rows) - 1:
            page.row = min(max(page.row, page.first), page.first + SHOWN_ROWS - 1)

    def _turn(self, row: Row, way: int) -> None:
        assert row.turn
        row.turn(way)
        self._play("tick")

    def _choose(self, row: Row) -> None:
        if row.act:
            self._play("choose")
            row.act()
        elif row.action:
            self._play("choose")
            self.listening, self._has_lone_ctrl = _LISTENING_SECONDS, False
        elif row.turn and not row.slider:
            self._turn(row, 1)

    def _point(self) -> Spot | None:
        place = self._pointer
        spot = next((spot for spot in self.spots if place and spot.box.holds(*place)), None)
        if spot and spot.part != "scroll":
            self._select(spot.row, spot.column if spot.part == "cell" else self.pages[-1].column)
        return spot

    def _click(self) -> None:
        if spot := self._point():
            row = self.pages[-1].rows[spot.row]
            if spot.part in ("slider", "scroll"):
                self._dragged = spot
            elif spot.part in ("less", "more"):
                self._turn(row, -1 if spot.part == "less" else 1)
            else:
                self._choose(row)

    def _drag(self) -> None:
        if self._dragged and self._pointer:
            page, box, (x, y) = self.pages[-1], self._dragged.box, self._pointer
            if self._dragged.part == "scroll":
                self._scroll(round((y - box.top) / box.height * len(page.rows) - SHOWN_ROWS / 2))
            elif slider := page.rows[self._dragged.row].slider:
                slider.drag((x - box.left) / box.width)
        if not self.input.is_down("key", "mouse-left"):
            self._dragged = None

    def _listen(self, seconds: float) -> None:
        page = self.pages[-1]
        device = COLUMNS[page.column][0]
        self.listening = max(0.0, self.listening - seconds)
        for press in self.input.presses:
            is_wanted = press.device == device
            if press.name == "escape" and is_wanted and page.rows[page.row].action == "pause":
                return self._bind("escape")
            if press.name == "escape" or (press.name in ("b", "mouse-left") and not is_wanted):
                self.listening = 0.0
                return self._play("back")
            if press.name == "ctrl" and is_wanted:
                self._has_lone_ctrl = True
            elif is_wanted:
                return self._bind(press.chord or press.name)
        # Only on its way up is Ctrl known not to be starting a chord.
        if self._has_lone_ctrl and not self.input.is_down("key", "ctrl"):
            self._bind("ctrl")
        return None

    def _bind(self, name: str | None) -> None:
        page = self.pages[-1]
        (device, slot), action = COLUMNS[page.column], page.rows[page.row].action
        assert action
        rebind(self.settings.bindings, device, action, slot, name)
        self.listening = 0.0
        self._play("choose" if name else "back")
