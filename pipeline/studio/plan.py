"""A map's plan, drawn from above."""

import warnings
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from PIL import Image

from pipeline.levels import schema
from pipeline.levels.compiler import Draft, draft_map
from yellowman.errors import UserError
from yellowman.files import replacing
from yellowman.world.rooms import NOWHERE

_INK, _FIRE, _GATE, _POST, _START = "#23252d", "#f07818", "#d01c3c", "#7a3cc8", "#12914a"
_MOST_LABELS = 300


def preview_map(path: Path, output: Path | None) -> None:
    """Write the plan as a PNG or, with no output, show it in a window."""
    if output and output.suffix.lower() != ".png":
        raise UserError("a map's plan is a .png. Give it that extension.", output)
    picture = draw_plan(draft_map(path))
    if output is None:
        _show(picture)
    else:
        with replacing(output) as scratch:
            picture.save(scratch)
        print(f"Wrote {output}")


def draw_plan(draft: Draft) -> Image.Image:
    corners = np.concatenate([room.outline for room in draft.shapes])
    low, size = corners.min(axis=0) - 2, np.ptp(corners, axis=0) + 4
    inches = np.maximum(size * np.clip(size.max() / 9, 8, 22) / size.max(), (6, 3)) + 1
    canvas = FigureCanvasAgg(Figure(tuple(inches), layout="constrained"))
    axes = canvas.figure.add_subplot(aspect="equal", xlabel="x, metres east", ylabel="y, north")
    axes.set(xlim=(low[0], low[0] + size[0]), ylim=(low[1], low[1] + size[1]), axisbelow=True)
    axes.grid(color="#e4e4e8")
    _rooms(axes, draft)
    _marks(axes, draft)
    canvas.figure.legend(loc="outside lower center", ncols=4, frameon=False)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # A letter that the font lacks shows as a box.
        canvas.draw()  # type: ignore[no-untyped-call]
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")  # type: ignore[no-untyped-call]


def _rooms(axes: Axes, draft: Draft) -> None:
    """Floors by their height, and clear enough for a room below another to show through."""
    rooms, middles = draft.rooms, [np.mean(room.outline, axis=0) for room in draft.shapes]
    heights = np.array([room.floor_at(*at) for room, at in zip(draft.shapes, middles, strict=True)])
    scale = Normalize(heights.min() - 1, heights.max() + 1)
    floors = PolyCollection([room.outline for room in draft.shapes], alpha=0.4, array=heights)
    floors.set(cmap=colormaps["viridis"], norm=scale)
    axes.add_collection(floors)
    axes.figure.colorbar(floors, label="floor height, metres", shrink=0.3)
    props = [prop.outline for prop in draft.furnisher.props]
    axes.add_collection(PolyCollection(props, facecolor="#6d6a66", label="solid"))

    walls = []
    for index, room in enumerate(draft.shapes):
        for face in rooms.faces_of(index):
            if rooms.plane_of(face)[2] == 0 and rooms.beyond[face] == NOWHERE:
                x, y, z = rooms.polygon(face).T
                if (at_foot := z - room.floor - np.c_[x, y] @ room.slope < 0.01).sum() > 1:
                    walls.append(np.c_[x, y][at_foot])
    axes.add_collection(LineCollection(walls, color=_INK, linewidth=1.4, label="wall"))
    for room, (x, y) in zip(
        draft.shapes[: min(len(draft.texts), _MOST_LABELS)], middles, strict=False
    ):
        wide, long = np.ptp(room.outline, axis=0)
        _label(axes, x, y, room.name, _INK, 90 if long > 1.8 * wide else 0)


def _marks(axes: Axes, draft: Draft) -> None:
    fires, named = draft.fires, draft.furnisher.braziers
    windows = [each.text.at for each in draft.passages if isinstance(each.text, schema.Window)]
    saves = draft.checkpoints[(draft.checkpoints != draft.start).any(axis=1)]
    for label, points, marker, size, colour in (
        ("window", windows, "d", 18, "#2878d0"),
        ("sentinel's post", draft.posts.position, ".", 26, _POST),
        ("flame", fires.position[fires.lit], ".", 30, _FIRE),
        ("cold brazier", fires.position[~fires.lit], "*", 170, _FIRE),
        ("gate", draft.gates.position, "X", 60, _GATE),
        ("checkpoint", saves, "P", 40, _START),
        ("start", [draft.start], "o", 70, _START),
    ):
        if len(points):
            x, y = np.array(points)[:, :2].T
            axes.scatter(x, y, size, colour, marker=marker, label=label, zorder=3)
    names = {fire: name for name, fire in named.items()}
    for fire, name in names.items():
        x, y, _ = fires.position[fire]
        _label(axes, x, y, f"{name}\n\n", _FIRE)
    for fire, (x, y, _) in zip(draft.gates.fire.tolist(), draft.gates.position, strict=True):
        _label(axes, x, y, f"\n\n{names[fire]}", _GATE)


def _label(axes: Axes, x: float, y: float, text: str, colour: str, turn: float = 0) -> None:
    halo = [withStroke(linewidth=2.5, foreground="white")]
    place = {"ha": "center", "va": "center", "rotation": turn}
    axes.text(x, y, text, place, color=colour, size=9, parse_math=False, path_effects=halo)


def _show(picture: Image.Image) -> None:
    from panda3d.core import CardMaker, Texture, WindowProperties

    from pipeline.studio.window import open_window, texture_of

    base, texture = open_window(), texture_of(picture)
    fit = min(1.0, 900 / max(picture.size))
    width, height = round(picture.width * fit), round(picture.height * fit)
    base.win.request_properties(WindowProperties(title="Plan", size=(width, height)))
    texture.minfilter = Texture.FT_linear_mipmap_linear
    card = CardMaker("plan")
    card.set_frame_fullscreen_quad()
    base.render2d.attach_new_node(card.generate()).set_texture(texture)
    base.accept("escape", base.userExit)
    base.run()
