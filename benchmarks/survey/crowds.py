"""Crowds of 1 to 10,000, and what other cores and levels of detail gain. By the wall clock."""

import math
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from panda3d import core

from benchmarks.runners import keep_busy, runner
from benchmarks.timing import Reading
from yellowman.view.crowd import Crowd
from yellowman.view.offscreen import open_buffer, photograph

_SPACING = 2.0


def run() -> Iterator[Reading]:
    with runner() as asset:
        for count in (1, 10, 100, 1000, 10_000):
            yield _posing(asset, count, cores=False, detail=False)
        for count in (1000, 10_000):
            yield _posing(asset, count, cores=True, detail=False)
            yield _posing(asset, count, cores=False, detail=True)
            yield _posing(asset, count, cores=True, detail=True)
        for count in (1000, 10_000):
            yield from _drawing(asset, count)


def _field(asset: Path, count: int) -> tuple[Crowd, "core.NodePath[Any]"]:
    """A square of characters who run on the spot, and a camera that looks across from a corner."""
    crowd, side = Crowd(asset, count), math.ceil(math.sqrt(count))
    crowd.root_motion = False
    crowd.position[:, :2] = _SPACING * np.transpose(np.divmod(np.arange(count), side))
    lens = core.PerspectiveLens()
    lens.set_fov(90, 58.7)
    camera = crowd.node.attach_new_node(core.Camera("camera", lens))
    camera.set_pos_hpr((-3, -3, 4), (-45, -12, 0))
    return crowd, camera


def _posing(asset: Path, count: int, cores: bool, detail: bool) -> Reading:
    crowd, camera = _field(asset, count)
    crowd.threads = crowd.threads if cores else 1
    crowd.set_camera(camera if detail else None)
    name = f"pose {count:,}, threads: {crowd.threads}" + ", detail" * detail
    return Reading.of_frames(name, _times(keep_busy(crowd), 200), f"{len(crowd.shown):,} shown")


def _drawing(asset: Path, count: int) -> Iterator[Reading]:
    crowd, camera = _field(asset, count)
    buffer = open_buffer(1920, 1080)
    buffer.make_display_region().set_camera(camera)
    step = keep_busy(crowd)
    for detail in (False, True):
        crowd.set_camera(camera if detail else None)
        step()
        if not np.ptp(np.asarray(photograph(buffer))):
            raise RuntimeError("nothing was drawn, so the timing means nothing")

        def draw() -> None:
            step()
            buffer.engine.render_frame()
            buffer.get_screenshot()  # Waits until the frame is really drawn.

        name = f"pose and draw {count:,} at 1080p" + ", detail" * detail
        seconds = float(np.median(_times(draw, 5)))
        yield Reading(name, seconds, note=buffer.get_gsg().driver_renderer)
    buffer.engine.remove_window(buffer)


def _times(work: Callable[[], None], frames: int) -> list[float]:
    ticks = [time.perf_counter()]
    for _ in range(frames):
        work()
        ticks.append(time.perf_counter())
    return np.diff(ticks).tolist()
