"""Saving, and what outlives a crash."""

import codecs
import errno
import os
import stat
import tomllib
import unicodedata

import pytest

from pipeline.editing import placing
from pipeline.editing.keeping import ChangedOnDiskError, MapFile
from pipeline.files import MAX_TOML_BYTES
from tests.editing import MAPS, SHIPPED, Edit
from yellowman.errors import UserError

KEEP = (MAPS / "templates/keep.toml").read_bytes()


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("YELLOWMAN_CONFIG", str(tmp_path / "config"))
    (path := tmp_path / "mes cartes" / "Château.TOML").parent.mkdir()
    path.write_bytes(KEEP)
    return path


def opened(path):
    file = MapFile(path)
    return file, Edit(file.read(), path)


@pytest.mark.parametrize(
    "stored",
    [each.read_bytes() for each in SHIPPED]
    + [KEEP.replace(b"\n", b"\r\n", 5), codecs.BOM_UTF8 + KEEP.replace(b"\n", b"\r\n").rstrip()],
    ids=len,
)
def test_an_untouched_map_is_saved_byte_for_byte(path, stored):
    path.write_bytes(stored)
    file, edit = opened(path)
    path.unlink()
    file.save(edit.text)
    assert path.read_bytes() == stored


def test_an_edit_keeps_the_mark_the_line_ends_the_link_and_the_permissions(path):
    path.write_bytes(codecs.BOM_UTF8 + KEEP.replace(b"\n", b"\r\n"))
    path.chmod(0o640)
    (link := path.with_name("link.toml")).symlink_to(path)
    file, edit = opened(link)
    edit.place("pillar", (9, 3))
    file.save(edit.text)
    assert path.read_bytes() == codecs.BOM_UTF8 + edit.text.replace("\n", "\r\n").encode()
    assert (link.is_symlink(), stat.S_IMODE(path.stat().st_mode)) == (True, 0o640)


def test_a_full_disk_leaves_the_old_file_and_the_unsaved_work(path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    file, _ = opened(path)
    file.remember("# new")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="No space"):
        file.save("# new")
    assert (path.read_bytes(), list(path.parent.iterdir())) == (KEEP, [path])
    assert file.unsaved().text == "# new"


@pytest.mark.parametrize("is_new", [False, True])
def test_what_another_program_wrote_is_not_overwritten_unasked(path, is_new):
    if is_new:
        path.unlink()
    file = MapFile(path)
    file.read()
    path.write_bytes(b"# theirs")
    with pytest.raises(ChangedOnDiskError):
        file.save("# ours")
    assert path.read_bytes() == b"# theirs"
    file.save("# ours", overwrite=True)
    file.save("# ours again")
    assert path.read_bytes() == b"# ours again"


def test_unsaved_work_is_found_again_and_knows_which_file_it_began_from(path):
    file, _ = opened(path)
    file.remember("# ours")
    with pytest.raises(UserError, match="open in another editor"):
        MapFile(path)
    file.close()
    path.write_bytes(b"# theirs")
    file, _ = opened(path)
    file.resume(unsaved := file.unsaved())
    with pytest.raises(ChangedOnDiskError):
        file.save(unsaved.text)
    file.save(unsaved.text, overwrite=True)
    assert (path.read_bytes(), file.unsaved()) == (b"# ours", None)


def test_undoing_a_load_that_changed_the_line_ends_still_saves_toml(path):
    path.write_bytes(KEEP.replace(b"\n", b"\r\n", 5))
    file, edit = opened(path)
    path.write_bytes(KEEP.replace(b"\n", b"\r\n") + b"# theirs")
    file.read()
    file.save(edit.text)
    assert path.read_bytes() == KEEP.replace(b"\n", b"\r\n")


def test_a_map_is_edited_and_saved_though_unsaved_work_cannot_be_kept(path, tmp_path):
    (tmp_path / "config").touch()
    file, _ = opened(path)
    assert file.unsaved() is None
    with pytest.raises(UserError, match="cannot be written"):
        file.remember("# new")
    file.save("# new")
    assert path.read_text() == "# new"


def test_neither_a_save_nor_a_copy_replaces_a_read_only_or_an_open_map(path, monkeypatch):
    file, _ = opened(path)
    (other := path.with_name("other.toml")).write_bytes(KEEP)
    its_editor = MapFile(other)
    with pytest.raises(UserError, match="open in another editor"):
        file.save_copy("# new", other)
    its_editor.close()
    monkeypatch.setattr(os, "access", lambda _, mode: mode != os.W_OK)  # Root may write anything.
    with pytest.raises(UserError, match="read-only"):
        file.save_copy("# new", other)
    with pytest.raises(UserError, match="read-only"):
        file.save("# new")
    assert path.read_bytes() == other.read_bytes() == KEEP


def test_no_edit_makes_a_map_that_could_not_be_opened_again():
    edit = Edit(KEEP.decode() + "#" * (MAX_TOML_BYTES - len(KEEP) - 10))
    with pytest.raises(UserError, match="over 4 MiB"):
        edit.place("pillar", (9, 3))
    with pytest.raises(UserError, match="cannot be written"):
        edit.do(placing.set_field, [("room", 0)], "name", "\udcff")
    edit.do(placing.delete, [("room", 1)])
    assert len(edit.rooms) == 1


def test_an_accent_after_its_letter_is_read_as_the_games_read_it_and_left_as_it_is():
    text = 'game = "dungeon"\nname = "Cité"\nslices = ["é@.", "é.."]\n[legend]\n"é".cube = "soft"\n'
    edit = Edit(stored := unicodedata.normalize("NFD", text))
    assert (edit.data, edit.slices.columns) == (tomllib.loads(text), 3)
    edit.paint("bars", (0, 0, 2))
    assert edit.text == stored.replace("e\u0301@.", "é@=")
    edit.take(edit.slices.set_field([(0, 0, 0), (1, 0, 0)], "texture", "moss"))
    assert edit.text.endswith('"e\u0301".cube = "soft"\n"é".texture = "moss"\n')
