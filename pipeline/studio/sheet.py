"""Contact sheets and GIFs, drawn without a display."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from panda3d.core import GraphicsOutput
from PIL import Image, ImageDraw, ImageFont

from pipeline.studio.act import Act
from pipeline.studio.bones import SIDE_COLOURS
from pipeline.studio.stage import Stage, View
from yellowman.view.offscreen import open_buffer, photograph

_SUPERSAMPLING = 2
_CAPTION = 26
_LANE = 5
_INK, _PAPER = (232, 234, 240), (30, 33, 41)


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
            turns = (0, 40, 90, 140, 180, 270)
            shots = [(0, replace(view, heading=math.radians(turn)), f"{turn}°") for turn in turns]
        else:
            moments = np.linspace(0, act.clip.seconds, 8) if times is None else times
            frames = [act.frame_at(seconds) for seconds in moments]
            shots = [(f, view, f"{f * act.clip.frame_time:.2f} s, frame {f}") for f in frames]
        with _studio(act, cell) as (buffer, stage):
            pictures = []
            for frame, angle, label in shots:
                stage.show(frame, angle, skeleton=skeleton)
                pictures.append(_labelled(photograph(buffer).reduce(_SUPERSAMPLING), label))
        strip = _joined(pictures, across=True)
        rows += [_labelled(Image.new("RGB", (strip.width, _CAPTION), _PAPER), act.title), strip]
        if act.contacts:
            rows.append(_timeline(act, strip.width, [frame for frame, _, _ in shots]))
    return _joined(rows, across=False)


@contextmanager
def _studio(act: Act, cell: tuple[int, int]) -> Iterator[tuple[GraphicsOutput, Stage]]:
    buffer = open_buffer(cell[0] * _SUPERSAMPLING, cell[1] * _SUPERSAMPLING)
    try:
        yield buffer, Stage(buffer.make_display_region(), act)
    finally:
        buffer.engine.remove_window(buffer)


def _labelled(picture: Image.Image, text: str) -> Image.Image:
    ImageDraw.Draw(picture).text((8, 5), text, _INK, ImageFont.load_default(13))
    return picture


def _timeline(act: Act, width: int, shown: list[int]) -> Image.Image:
    """A lane for each contact over the whole clip, with a tick at each frame that is shown."""
    picture = Image.new("RGB", (width, _LANE * (len(act.contacts) + 2)), _PAPER)
    draw, sides, step = ImageDraw.Draw(picture), act.sides(), width / len(act.clip)
    for lane, (joint, planted) in enumerate(act.contacts.items(), 1):
        colour = tuple(round(255 * value) for value in SIDE_COLOURS[sides[joint]])
        for start, end in np.flatnonzero(np.diff(np.r_[False, planted, False])).reshape(-1, 2):
            draw.rectangle((start * step, lane * _LANE, end * step, (lane + 1) * _LANE - 2), colour)
    for frame in shown:
        draw.line(((frame + 0.5) * step, 0, (frame + 0.5) * step, picture.height), _INK)
    return picture


def _joined(pictures: Sequence[Image.Image], across: bool) -> Image.Image:
    widths, heights = zip(*(picture.size for picture in pictures), strict=True)
    size = (sum(widths), max(heights)) if across else (max(widths), sum(heights))
    whole, at = Image.new("RGB", size, _PAPER), 0
    for picture in pictures:
        whole.paste(picture, (at, 0) if across else (0, at))
        at += picture.width if across else picture.height
    return whole
