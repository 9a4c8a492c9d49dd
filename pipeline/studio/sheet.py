"""Contact sheets and GIFs, drawn without a display."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from pipeline.studio.act import Act
from pipeline.studio.captions import INK, PAPER, labelled, lanes
from pipeline.studio.stage import Stage, View
from yellowman.view.offscreen import open_buffer, photograph

_COLUMNS = 8
_GIF_FRAME_TIME = 0.04  # A GIF counts in hundredths of a second.
_GIF_CELL = (320, 360)
_SUPERSAMPLING = 2
_CAPTION = 24
ALL_ROUND = {
    "front": (0, 10),
    "front right": (40, 10),
    "right": (90, 10),
    "back": (180, 10),
    "back left": (220, 10),
    "above": (320, 55),
}
"""Heading and pitch, in degrees."""
_TURNTABLE_FRAMES = 72


def contact_sheet(
    acts: Sequence[Act],
    times: Sequence[float] | None = None,
    view: View | None = None,
    cell: tuple[int, int] = (240, 320),
    skeleton: bool = False,
) -> Image.Image:
    """A row for each act, at `times` in seconds, or at 8 moments from its start to its end.

    An act of one frame is shown from all round instead.
    """
    view = view or View()
    rows = []
    for act in acts:
        if len(act.clip) == 1 and times is None:
            shots = [(0, View(*np.radians(angles))) for angles in ALL_ROUND.values()]
            labels = list(ALL_ROUND)
        else:
            moments = np.linspace(0, act.clip.seconds, _COLUMNS) if times is None else times
            shots = [(act.frame_at(seconds), view) for seconds in moments]
            labels = [act.moment(frame) for frame, _ in shots]
        strip = joined(list(map(labelled, _shoot(act, shots, cell, skeleton), labels)), True)
        rows += [labelled(Image.new("RGB", (strip.width, _CAPTION), PAPER), act.title), strip]
        if act.contacts and len(act.clip) > 1:
            rows.append(lanes(act, strip.width))
            for frame, _ in shots:
                x = (frame + 0.5) / len(act.clip) * strip.width
                ImageDraw.Draw(rows[-1]).line((x, 0, x, rows[-1].height), INK)
    return joined(rows, across=False)


def write_gif(path: Path, acts: Sequence[Act], view: View, skeleton: bool = False) -> None:
    """Acts of one length side by side. A still one goes round instead."""
    reels = []
    for act in acts:
        if len(act.clip) == 1:
            shots = [(0, each) for each in all_round(view)]
        else:
            count = max(round(act.clip.seconds / _GIF_FRAME_TIME), 1)
            shots = [(act.frame_at(step * _GIF_FRAME_TIME), view) for step in range(count)]
        reels.append(
            [labelled(shot, act.title) for shot in _shoot(act, shots, _GIF_CELL, skeleton)]
        )
    frames = [joined([reel.pop(0) for reel in reels], across=True) for _ in range(len(reels[0]))]
    save_gif(path, frames)


def all_round(view: View) -> list[View]:
    turns = np.linspace(0, math.tau, _TURNTABLE_FRAMES, endpoint=False)
    return [replace(view, heading=view.heading + turn) for turn in turns]


def save_gif(path: Path, frames: Sequence[Image.Image]) -> None:
    # One palette for all, or shading would flicker from frame to frame.
    samples = joined(frames[:: len(frames) // 4 + 1], across=False)
    palette = samples.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1000)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(path, save_all=True, append_images=rest, duration=1000 * _GIF_FRAME_TIME, loop=0)


def _shoot(
    act: Act, shots: list[tuple[int, View]], cell: tuple[int, int], skeleton: bool
) -> Iterator[Image.Image]:
    buffer = open_buffer(cell[0] * _SUPERSAMPLING, cell[1] * _SUPERSAMPLING)
    try:
        stage = Stage(buffer.make_display_region(), act)
        for frame, view in shots:
            stage.show(frame, view, skeleton=skeleton)
            yield photograph(buffer).reduce(_SUPERSAMPLING)
    finally:
        buffer.engine.remove_window(buffer)


def joined(pictures: Sequence[Image.Image], across: bool) -> Image.Image:
    widths, heights = zip(*(picture.size for picture in pictures), strict=True)
    size = (sum(widths), max(heights)) if across else (max(widths), sum(heights))
    whole, at = Image.new("RGB", size, PAPER), 0
    for picture in pictures:
        whole.paste(picture, (at, 0) if across else (0, at))
        at += picture.width if across else picture.height
    return whole
