from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from pipeline.levels.prop_files import SHIPPED
from tests.pipeline.studio.looking import preview, previewing
from yellowman.paths import SOURCES


@pytest.fixture
def built(opengl, assets, monkeypatch):
    monkeypatch.setenv("YELLOWMAN_ASSETS", str(assets["YELLOWMAN_ASSETS"]))


@pytest.fixture
def plan(monkeypatch, tmp_path):
    """Previews a shipped map, and returns the figure as it was drawn."""
    drawn, draw = [], FigureCanvasAgg.draw
    monkeypatch.setattr(FigureCanvasAgg, "draw", lambda self: (draw(self), drawn.append(self)))

    def figure(name):
        assert not preview(SOURCES / "maps" / name, "-o", tmp_path / "plan.png")
        return drawn[-1].figure

    return figure


def marked(figure, label):
    marks = [each for axes in figure.axes for each in axes.collections if each.get_label() == label]
    return sum(len(each.get_offsets()) for each in marks)


def test_a_plan_marks_a_games_own_things_and_no_labels_overlap(plan):
    figure, text = plan("alley.toml"), (SOURCES / "maps/alley.toml").read_text("utf-8")
    assert marked(figure, "gunman") == text.count('kind = "gunman"') > 0
    for labels in (figure.axes[0].texts, plan("keep.toml").axes[0].texts):
        boxes = [label.get_window_extent() for label in labels]
        assert len(boxes) > 15 and not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_a_grids_plan_has_its_slices_and_its_things(plan):
    figure = plan("dungeon/cells.toml")
    assert len(figure.axes) > 1 and (marked(figure, "battery"), marked(figure, "start")) == (9, 1)


def test_a_prop_is_shown_from_six_sides(built, tmp_path):
    assert not preview(SHIPPED / "pawnshop.toml", "-o", tmp_path / "shop.png")
    top, bottom = np.split(np.asarray(Image.open(tmp_path / "shop.png"), int)[..., :3], 2)
    front, _, side, back = *np.split(top, 3, axis=1), np.split(bottom, 3, axis=1)[0]
    wide, thin = ((cell[40:] != cell[-1, 0]).any(axis=2).mean() for cell in (front, side))
    assert wide > 0.2 > 0.1 > thin > 0
    neon = [(cell[40:, :, 0] - cell[40:, :, 2] > 130).sum() for cell in (front, back)]
    assert neon[0] > 50 + 5 * neon[1]


def test_a_users_prop_turns_in_a_gif_with_the_props_beside_it(built, tmp_path):
    (tmp_path / "plank.toml").write_text('parts = [{ file = "box.tri", scale = [3, 0.1, 1] }]')
    (tmp_path / "Fence.TOML").write_text(
        'parts = [{ prop = "plank", count = 2, step = [0, 0, 1] }]'
    )
    assert not preview(tmp_path / "Fence.TOML", "-o", tmp_path / "fence.gif", "--angle", 0)
    gif, covered = Image.open(tmp_path / "fence.gif"), []
    for quarter in range(4):
        gif.seek(gif.n_frames * quarter // 4)
        frame = np.asarray(gif.convert("RGB"))[40:]
        covered.append((frame != frame[-1, 0]).any(axis=2).mean())
    assert min(covered[::2]) > 5 * max(covered[1::2]) > 0


def test_a_mistake_in_a_prop_names_its_file(tmp_path):
    (tmp_path / "bad.toml").write_text('parts = [{ prop = "windoe" }]')
    assert "bad.toml, line 1: needs 'windoe.toml'" in preview(tmp_path / "bad.toml")


def test_a_prop_turns_in_a_window_until_it_is_dragged(built, display):
    with previewing(display, "^facade", SHIPPED / "facade.toml") as window:

        def changes():
            before = np.asarray(window.screen(), int)
            return lambda: (np.abs(np.asarray(window.screen()) - before) > 40).mean() > 0.02

        window.after("mousemove --window {} 500 300", changes())
        window.after("mousedown 1", window.titled("paused"))
        window.after("mousemove --window {} 700 400 mouseup 1", changes())
