"""The process that checks and compiles each draft."""

import _thread
import pickle
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from traceback import walk_stack
from types import FrameType
from typing import TYPE_CHECKING

from pipeline.studio.editor.link import Link
from pipeline.studio.editor.messages import Built, Draft, Found
from yellowman.memory import tidy_memory

if TYPE_CHECKING:
    from yellowman.world.level import Level

_QUICK_CHECKS = 0.1
"""Seconds for which checks go before the picture."""
_PAUSE, _GLANCE = 0.5, 0.02
"""Seconds without an edit before the light is baked, and between looks for an edit."""


class _Stale(BaseException):
    pass


def review_drafts(link: Link, path: Path) -> None:
    while True:
        *_, draft = link.receive_all()
        with suppress(_Stale):
            _review(link, draft, path)
            tidy_memory()


def _review(link: Link, draft: Draft, path: Path) -> None:
    """The unlit level is always finished, so that the picture keeps up with a long drag."""
    from pipeline.levels.review import Review

    review, started = Review(draft.text, path), time.monotonic()
    checks = review.findings()
    for findings in checks:
        link.send(Found(draft.number, findings))
        if link.has_mail or time.monotonic() - started > _QUICK_CHECKS:
            break
    link.send(unlit := _packed(draft.number, review.level(lit=False), False))
    paused = time.monotonic() + _PAUSE
    while True:
        with _until_mail(link):
            later = next(checks, None)
        if later is None:
            break
        link.send(Found(draft.number, later))
    if unlit.level:
        with _until_mail(link):
            while time.monotonic() < paused:
                time.sleep(_GLANCE)
            lit = _packed(draft.number, review.level(), True)
        link.send(lit)


def _packed(number: int, level: "Level | None", is_lit: bool) -> Built:
    if level is None:
        return Built(number, None, is_lit)
    boxes = level.rooms.cell_box[: len(level.rooms.solid)]
    low, high = boxes[:, :3].min(axis=0).tolist(), boxes[:, (3, 4, 2)].max(axis=0).tolist()
    x, y, z, facing = level.places.start.tolist()
    return Built(number, pickle.dumps(level), is_lit, tuple(low), tuple(high), (x, y, z), facing)


@contextmanager
def _until_mail(link: Link) -> Iterator[None]:
    """Raise `_Stale` within, as Ctrl-C would, as soon as a newer draft has come."""
    if link.has_mail:
        raise _Stale
    over = threading.Event()

    def interrupt(_signal: int, frame: FrameType | None) -> None:
        # A module or a kernel that was left half loaded would spoil every later draft.
        owners = (each.f_globals.get("__name__", "") for each, _ in walk_stack(frame))
        is_loading = any(name.startswith(("importlib", "numba", "threading")) for name in owners)
        if link.has_mail and not is_loading and not over.is_set():
            over.set()
            raise _Stale

    def watch() -> None:
        while not over.wait(_GLANCE):
            if link.has_mail:
                _thread.interrupt_main()

    signal.signal(signal.SIGINT, interrupt)
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except Exception:
        if not over.is_set():  # If it is, compiled code has wrapped the interruption.
            raise
    finally:
        was_interrupted = over.is_set()
        over.set()
    if was_interrupted:
        raise _Stale
