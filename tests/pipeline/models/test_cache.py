import shutil

import pytest

from pipeline.convert import load_target
from pipeline.models import assemble
from yellowman.paths import SOURCES


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("YELLOWMAN_KERNELS", str(tmp_path / "cache"))
    return shutil.copytree(SOURCES / "characters" / "yellowman", tmp_path / "hero")


def skin(folder):
    return load_target(folder).character.meshes[0].positions.tobytes()


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_a_character_is_built_once(folder, monkeypatch):
    built = skin(folder)
    monkeypatch.delattr(assemble, "build_character")
    assert skin(folder) == built


def test_an_edited_part_shows_at_once(folder):
    before = skin(folder)
    edit(folder / "button.tri", "0 1.6 0", "0 1.9 0")
    assert skin(folder) != before


def test_a_damaged_entry_is_built_again(folder):
    built = skin(folder)
    (entry,) = (folder.parent / "cache" / "characters").iterdir()
    entry.write_bytes(entry.read_bytes()[:-100])
    assert skin(folder) == built


def test_faults_are_logged_every_time(folder, caplog):
    edit(folder / "button.tri", "16\n0 1 8 ", "15\n")
    skin(folder), skin(folder)
    assert caplog.text.count("has a hole") == 2
