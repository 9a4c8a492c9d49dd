import json
import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from pipeline.studio.editor import NEEDS

pytest.importorskip("PySide6.QtWidgets", reason=f"Qt cannot load. {NEEDS}", exc_type=ImportError)

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from pipeline.studio.editor.assets import Assets
from pipeline.studio.editor.backstage import Backstage
from pipeline.studio.editor.live_view import LiveView
from yellowman.games.game import NAMES
from yellowman.paths import SOURCES

pytestmark = pytest.mark.slow

TEMPLATES = SOURCES / "maps" / "templates"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc, or sets up Mesa")


def room(game="keep", things="", name="hall", floor=0, more=""):
    return f"""game = "{game}"
[[room]]
name = "{name}"
outline = [[0, 0], [10, 0], [10, 10], [0, 10]]
floor = {floor}
height = 4
things = [{{ kind = "start", at = [2, 2] }}, {things}]
{more}"""


def grid(*slices):
    return 'game = "dungeon"\nslices = ' + json.dumps(slices)


def until(is_so, seconds=240):
    deadline = time.monotonic() + seconds
    while not is_so():
        assert time.monotonic() < deadline
        QApplication.processEvents()
        time.sleep(0.005)


def status(pid):
    return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()


@pytest.fixture(scope="module")
def application(assets):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in assets.items():
            patch.setenv(name, str(value))
        yield QApplication.instance() or QApplication(["test", "-platform", "offscreen"])


class Live:
    def __init__(self, folder):
        self.assets, self.backstage = Assets(), Backstage(folder / "a.toml")
        self.found, self.frames, self.hits = [], [], []
        self.view = LiveView(self.backstage, self.assets)
        self.port = self.view.viewport
        self.backstage.found.connect(self.found.append)
        self.view.drawn.connect(lambda frame: self.frames.append((frame.number, frame.is_lit)))
        self.view.picked.connect(lambda *spot: self.hits.append(spot))
        self.view.resize(320, 260)
        self.view.show()

    def show(self, text):
        self.backstage.submit(text)
        return self.picture()

    def show_lit(self, text):
        self.backstage.submit(text)
        self.settle()
        return self.picture()

    def picture(self):
        def is_current():
            frame = self.port.frame
            return (
                frame
                and (frame.number, frame.is_sharp) == (self.backstage.draft.number, True)
                and frame.wish.viewpoint == self.port.viewpoint
                and frame.wish.is_work_light != self.view.game_light.isChecked()
            )

        until(is_current)
        return np.frombuffer(self.port.frame.pixels, np.uint8).reshape(-1, 4)[:, :3].astype(int)

    def click_the_middle(self):
        self.picture()
        self.hits.clear()
        middle = QPoint(self.port.width() // 2, self.port.height() // 2)
        QTest.mouseClick(self.port, Qt.MouseButton.LeftButton, pos=middle)
        until(lambda: self.hits, 30)
        return self.hits[0]

    def settle(self):
        until(lambda: self.frames[-1:] == [(self.backstage.draft.number, True)])

    def close(self):
        self.assets.close()
        self.backstage.close()
        self.view.close()


@pytest.fixture(scope="module")
def live(opengl, application, tmp_path_factory):
    with closing(Live(tmp_path_factory.mktemp("mes cartes é"))) as live:
        yield live


@pytest.mark.parametrize("game", NAMES)
def test_each_game_draws_its_own_things(live, game):
    assert live.show((TEMPLATES / f"{game}.toml").read_text()).std() > 5
    assert not live.port.notice
    assert {kind for kind, _ in live.port.frame.labels} <= {"vent", "hint"}


@pytest.mark.parametrize(
    ("game", "thing"),
    [("keep", '"post", fire = "a"'), ("alley", '"gunman"'), ("reef", '"chest"')],
)
def test_a_thing_shows_on_an_unfinished_map_even_from_afar(live, game, thing):
    floor, fire = -6 * (game == "reef"), '{ kind = "brazier", at = [9, 9], name = "a" },'
    fire *= game == "keep"
    live.view.watch((5, 5, floor), 30)
    elsewhere = live.show_lit(room(game, f"{fire} {{ kind = {thing}, at = [7, 2] }}", floor=floor))
    shown = live.show_lit(room(game, f"{fire} {{ kind = {thing}, at = [5, 5] }}", floor=floor))
    row, column = live.port.height() // 2, live.port.width() // 2
    change = np.abs(shown - elsewhere).reshape(live.port.height(), -1, 3)
    assert change[row - 1 : row + 6, column - 3 : column + 3].max() > 40
    assert not live.port.notice and not live.port.frame.labels


def test_pins_stand_in_where_the_rules_cannot_start(live):
    live.view.watch((3.75, 3.75, 2.5), 5)
    live.show_lit(grid("@.b\n..G"))
    level = pickle.loads((built := live.backstage.latest).level)
    garbled = level._replace(things=level.things._replace(text=np.array([b"?", b"?"])))
    live.backstage.built.emit(built._replace(level=pickle.dumps(garbled)))
    until(lambda: live.port.frame.labels)
    assert {kind for kind, _ in live.port.frame.labels} == {"battery", "guard"}
    assert "pins" in live.port.notice
    assert live.click_the_middle() == pytest.approx((3.75, 3.75, 2.5), abs=0.1)
    live.show(room())
    assert not live.port.notice


def test_a_kind_that_no_scene_draws_has_a_pin(live):
    live.view.watch((5, 5, -5), 3)
    live.show(room("reef", '{ kind = "vent", at = [5, 5] }', floor=-6))
    assert [kind for kind, _ in live.port.frame.labels] == ["vent"]
    assert math.dist(live.click_the_middle(), (5, 5, -5)) < 0.4


def test_a_storey_that_is_over_the_watched_one_is_cut_away(live):
    live.show(room(more=room(name="loft", floor=5).split("\n", 1)[1].split("things")[0]))
    for floor in (0, 5):
        live.view.watch((6, 6, floor), 6)
        assert live.click_the_middle() == pytest.approx((6, 6, floor), abs=0.15)


def test_a_grid_is_cut_at_its_slice(live):
    live.show(grid("@..\n...\n...", "ooo\nooo\nooo", "...\n...\n..."))
    live.view.watch((6.25, 7, 2.5), 6)
    for index, height in ((0, 2.5), (1, 7.5)):
        live.view.set_slice(index)
        assert live.click_the_middle()[2] == pytest.approx(height, abs=0.1)
    live.view.set_slice(None)


def test_the_unlit_level_comes_first_and_the_work_light_is_brighter(live):
    live.view.stand((5, 2, 0), 0)
    live.show_lit(room(name="dark"))
    assert (live.backstage.draft.number, False) in live.frames
    bright = live.picture().mean()
    live.view.game_light.click()
    assert live.picture().mean() < bright / 2
    live.view.game_light.click()
    assert live.click_the_middle() == pytest.approx((5, 10, 1.6), abs=0.2)


def test_only_the_newest_text_is_reported(live):
    live.found.clear()
    for text in [room()] * 20 + ["[["]:
        live.backstage.submit(text)
    until(lambda: live.found and live.found[-1].is_complete and "No room" in live.port.notice)
    assert all(findings.problems for findings in live.found)


@linux_only
@pytest.mark.soak
def test_it_rests_and_does_not_grow(live, soak):
    pids, sizes = [], []
    for edit in range(400 if soak else 8):
        live.show(room(things=f'{{ kind = "barrel", at = [{4 + edit / 100}, 5] }}'))
        pids = [live.backstage.reviewer.pid, live.view.painter.pid]
        sizes.append(sum(int(status(pid)[21]) for pid in pids) * os.sysconf("SC_PAGE_SIZE"))
    assert min(sizes[-4:]) < max(sizes[:4]) + 10e6
    live.settle()
    QTest.qWait(1000)
    before = len(live.frames), [status(pid)[11:13] for pid in pids]
    QTest.qWait(400)
    assert (len(live.frames), [status(pid)[11:13] for pid in pids]) == before


def test_processes_that_die_are_replaced(live):
    live.show_lit(room())
    pids = {live.backstage.reviewer.pid, live.view.painter.pid}
    for pid in pids:
        os.kill(pid, signal.SIGTERM)
    live.show(room(name="again"))
    assert not pids & {live.backstage.reviewer.pid, live.view.painter.pid}
    assert not live.port.notice


@linux_only
def test_without_opengl_it_says_so_and_the_checks_still_run(application, monkeypatch, tmp_path):
    monkeypatch.setenv("MESA_GL_VERSION_OVERRIDE", "2.1")
    with closing(Live(tmp_path)) as live:
        live.backstage.submit(room())
        until(lambda: live.found and "OpenGL 3.2" in live.port.notice)
        assert "driver" in live.port.notice


@linux_only
def test_real_input_steers_it_and_its_processes_end_with_it(assets, display, tmp_path):
    (path := tmp_path / "map.toml").write_text(room())
    env = {**os.environ, **assets, **display, "QT_QPA_PLATFORM": "xcb", "QT_SCALE_FACTOR": "2"}
    command = [sys.executable, Path(__file__).with_name("lone_view.py"), path]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as window:
        watchdog = threading.Timer(240, window.kill)
        watchdog.start()
        news = map(json.loads, window.stdout)

        def after(actions, is_so):
            subprocess.run(["xdotool", *actions.split()], env=env, check=True)
            return next(
                each
                for each in news
                if ("picked" in each) != bool(is_so) and (not is_so or is_so(each))
            )

        try:
            first = next(news)
            assert first["size"][0] == 960 and not first["heavy"]
            assert after("mousemove 480 350 click 1", None)["picked"] == pytest.approx(
                (5, 5, 0), abs=0.5
            )
            drag = "mousemove 480 350 mousedown {0} mousemove 380 350 mouseup {0}"
            after(drag.format(1), lambda now: now["yaw"] > first["yaw"] + 0.2)
            after(drag.format(3), lambda now: math.dist(now["target"], first["target"]) > 1)
            after("click 4", lambda now: now["distance"] < first["distance"])
            inside = after("mousemove 40 24 click 1", lambda now: not now["distance"])
            assert inside["target"][2] == pytest.approx(1.6, abs=0.01)
            after("keydown e sleep 0.2 keyup e", lambda now: now["target"][2] > 1.7)
        finally:
            watchdog.cancel()
            window.kill()

    def has_ended(pid):
        try:
            return status(pid)[0] == "Z"
        except OSError:
            return True

    until(lambda: all(map(has_ended, first["children"])), 20)
