"""Pictures as players really have them."""

import numpy as np
import pytest
from PIL import Image

from yellowman.errors import UserError
from yellowman.pictures import read_picture

HALVES = np.repeat([[40], [200]], 15, axis=0).repeat(47, axis=1).astype(np.uint8)
"""Dark above, and light below."""
GREY = Image.fromarray(HALVES)


def halves_of(path):
    picture = read_picture(path, 16)
    assert (picture.mode, picture.size) == ("RGB", (16, 16))
    return np.asarray(picture)[[2, 13], 8].ravel()


@pytest.mark.parametrize(
    ("name", "picture"),
    [
        ("grey.png", GREY),
        ("pavé d'été.PNG", GREY.convert("RGB")),
        ("palette.gif", GREY.convert("P")),
        ("alpha.png", GREY.convert("LA")),
        ("deep.png", Image.fromarray(HALVES.astype(np.uint16) * 257)),
        ("deep.tif", Image.fromarray(HALVES.astype(np.uint16) * 257)),
        ("deep.pgm", Image.fromarray(HALVES.astype(np.uint16) * 257)),
        ("float.tif", Image.fromarray(HALVES.astype(np.float32) / 255)),
        ("print.jpg", GREY.convert("CMYK")),
        *((f"plain.{kind}", GREY.convert("RGB")) for kind in ("bmp", "tga", "webp", "ppm")),
    ],
)
def test_every_common_kind_gives_the_same_picture(tmp_path, name, picture):
    picture.save(tmp_path / name)
    assert halves_of(tmp_path / name) == pytest.approx([40] * 3 + [200] * 3, abs=4)


def test_a_photograph_is_turned_upright_and_what_is_clear_is_grey(tmp_path):
    tags = Image.Exif()
    tags[0x0112] = 6
    GREY.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "photo.jpg", exif=tags)
    assert halves_of(tmp_path / "photo.jpg") == pytest.approx([40] * 3 + [200] * 3, abs=4)
    GREY.save(tmp_path / "holed.png", transparency=40)
    assert halves_of(tmp_path / "holed.png") == pytest.approx([128] * 3 + [200] * 3, abs=4)
    Image.new("RGB", (1, 1), "red").save(tmp_path / "dot.png")
    assert halves_of(tmp_path / "dot.png").tolist() == [255, 0, 0] * 2


def test_a_large_photograph_is_read_but_a_huge_picture_is_refused(tmp_path):
    Image.new("L", (8000, 6000), 90).save(tmp_path / "phone.jpg")
    assert halves_of(tmp_path / "phone.jpg") == pytest.approx(90, abs=1)
    for side in (4097, 14_000):
        Image.new("1", (side, side)).save(tmp_path / "huge.png", compress_level=1)
        with pytest.raises(UserError, match=r"huge\.png: is too large.*4096"):
            read_picture(tmp_path / "huge.png")


@pytest.mark.parametrize("kind", ["png", "jpg", "gif", "bmp", "tif", "webp", "tga", "ppm"])
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path, kind):
    random = np.random.default_rng(0)
    Image.fromarray(random.integers(0, 256, (20, 20, 3), np.uint8)).save(tmp_path / f"whole.{kind}")
    whole = (tmp_path / f"whole.{kind}").read_bytes()
    for length in (0, 3, 20, len(whole) // 2):
        (cut := tmp_path / f"cut{length}.{kind}").write_bytes(whole[:length])
        with pytest.raises(UserError, match=f"cut{length}.{kind}: cannot be read"):
            read_picture(cut)


def test_what_is_no_file_is_refused(tmp_path):
    for path in (tmp_path, tmp_path / "gone.png", tmp_path / ("long" * 200)):
        with pytest.raises(UserError, match="PNG, JPEG"):
            read_picture(path)
