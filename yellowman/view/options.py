"""The pages and the hot keys that change the settings."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from yellowman.bindings import (
    ACTIONS,
    DETAIL,
    HOT_KEYS,
    LOOKING,
    RESOLUTIONS,
    SEATS,
    SLOTS,
    WALKING,
    default_bindings,
)
from yellowman.settings import CHOICES, SPANS, Settings
from yellowman.view.menu import Menus, Page, Row, Slider

_T = TypeVar("_T")
SIDES = ("Left", "Right")
"""The players of a split screen."""


def options_page(menus: Menus) -> Page:
    settings = menus.settings

    def resize(way: int) -> None:
        now = (settings.screen_width, settings.screen_height)
        beyond = [size for size in RESOLUTIONS[::way] if (size > now if way > 0 else size < now)]
        _set_resolution(settings, (beyond or RESOLUTIONS[::way])[0])

    rows = [
        Row(
            "Window size",
            hint="Full screen always has the size of the desktop.",
            value=lambda: f"{settings.screen_width} × {settings.screen_height}",
            turn=resize,
        ),
        _switch(settings, "fullscreen", "Full screen"),
        _choice(
            settings,
            "quality",
            "Quality",
            CHOICES["quality"],
            "Auto is High on a graphics card, and Low without one.",
        ),
        _slider(
            settings,
            "field_of_view",
            "Field of view",
            "°",
            "The angle from the top of the picture to its bottom.",
        ),
        _switch(settings, "stereo", "Red and blue stereo", "For glasses with red on the left eye."),
        _switch(
            settings,
            "frame_rate",
            "Frame rate",
            "While it shows, the keep is seen from high above.",
        ),
        _switch(settings, "sound", "Sound"),
        _slider(settings, "volume", "Volume", "%"),
        _slider(settings, "music_volume", "Music", "%"),
        _slider(settings, "mouse_sensitivity", "Mouse speed", "%"),
        _slider(settings, "stick_sensitivity", "Stick speed", "%", "For the look keys too."),
        _switch(settings, "invert_look", "Invert up and down"),
        Row("Back", menus.back),
    ]
    return Page("Options", rows, "panel")


def controls_page(menus: Menus, own: Mapping[str, str]) -> Page:
    """`own` gives the titles of the game's actions, beside those that every game has."""
    swap = "If another action has the input that you press, the two swap."
    seats, shared = SEATS[menus.input.scheme], (*DETAIL, *HOT_KEYS)
    used = (*WALKING, *LOOKING, *SLOTS, *" ".join(own).split())
    sides = [f"{side} player: " for side in SIDES] if len(seats) > 1 else [""]
    rows = [
        Row(side + own.get(action, ACTIONS[name].title), hint=swap, action=name)
        for side, seat in zip(sides, seats, strict=True)
        for action, name in seat.items()
        if action in used
    ]
    rows += [
        Row(ACTIONS[name].title, hint=swap, action=name) for name in shared if name in seats[0]
    ]
    shown = {row.action for row in rows}
    defaults = {place: names for place, names in default_bindings().items() if place[1] in shown}
    rows.append(Row("Restore the defaults", lambda: menus.settings.bindings.update(defaults)))
    return Page("Controls", [*rows, Row("Back", menus.back)], "panel")


def use_hot_key(settings: Settings, action: str, has_eagle: bool) -> str:
    """Change the setting that an action stands for, if any. Returns words for the screen."""
    if action == "view":
        settings.first_person = not settings.first_person
    elif action == "frameRate":
        settings.frame_rate = not settings.frame_rate
        if has_eagle and settings.frame_rate and not settings.first_person:
            return "Eagle's-eye view, for as long as the frame rate shows"
    elif action == "fullscreen":
        settings.fullscreen = not settings.fullscreen
    elif action in ("widen", "narrow"):
        _nudge(settings, "field_of_view", 1 if action == "widen" else -1)
        return f"Field of view {settings.field_of_view}°"
    elif action.startswith("resolution"):
        _set_resolution(settings, RESOLUTIONS[int(action[-1])])
        return ACTIONS[action].title
    return ""


def _set_resolution(settings: Settings, size: tuple[int, int]) -> None:
    (settings.screen_width, settings.screen_height), settings.fullscreen = size, False


def _nudge(settings: Settings, name: str, way: int) -> None:
    setattr(settings, name, SPANS[name].clamp(getattr(settings, name) + way * SPANS[name].step))


def _switch(settings: Settings, name: str, label: str, hint: str = "") -> Row:
    return Row(
        label,
        hint=hint,
        value=lambda: "On" if getattr(settings, name) else "Off",
        turn=lambda _: setattr(settings, name, not getattr(settings, name)),
    )


def wheel_row(
    label: str,
    values: Sequence[_T],
    now: Callable[[], _T],
    take: Callable[[_T], None],
    hint: str = "",
) -> Row:
    """It turns through some values, and round to the first again."""

    def turn(way: int) -> None:
        take(values[(values.index(now()) + way) % len(values)])

    return Row(label, hint=hint, value=lambda: str(now()).capitalize(), turn=turn)


def _choice(settings: Settings, name: str, label: str, words: Sequence[str], hint: str) -> Row:
    now, take = partial(getattr, settings, name), partial(setattr, settings, name)
    return wheel_row(label, words, now, take, hint)


def _slider(settings: Settings, name: str, label: str, unit: str, hint: str = "") -> Row:
    span = SPANS[name]

    def drag(share: float) -> None:
        steps = round(share * (span.high - span.low) / span.step)
        setattr(settings, name, span.clamp(span.low + steps * span.step))

    return Row(
        label,
        hint=hint,
        value=lambda: f"{getattr(settings, name)}{unit}",
        turn=lambda way: _nudge(settings, name, way),
        slider=Slider(lambda: (getattr(settings, name) - span.low) / (span.high - span.low), drag),
    )
