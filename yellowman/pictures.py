"""Reads a picture that a player has chosen."""

import warnings
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from yellowman.errors import UserError

SUFFIXES = (
    ".png",
    ".jpg",
    ".jpeg",
    ".bmp",
    ".gif",
    ".tga",
    ".tif",
    ".tiff",
    ".webp",
    ".ppm",
    ".pgm",
)
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM", "TGA")
_KINDS = "PNG, JPEG, BMP, GIF, TIFF, WebP, PPM or TGA"
_SIDE = 1024
_MOST_PIXELS = 4096**2
"""As it is decoded, which for a JPEG may be at an eighth of its width."""
_BACKING = (128, 128, 128)


def read_picture(path: Path, side: int = _SIDE) -> Image.Image:
    """Upright, in RGB, and stretched to a square, so that one which tiles still does."""
    try:
        if not path.is_file():
            raise UserError(f"is not a file. Give the path of a {_KINDS} picture.", path)
        picture = _read(path, path.stat().st_mtime_ns)
    except (Image.DecompressionBombError, MemoryError) as error:
        raise _too_large(path) from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        cause = getattr(error, "strerror", None) or "it is damaged, or is not a picture"
        raise UserError(f"cannot be read: {cause}. Give a {_KINDS} file.", path) from error
    return picture.resize((side, side), Image.Resampling.LANCZOS)


@lru_cache(1)
def _read(path: Path, _changed: int) -> Image.Image:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Of its size, which is checked here, and of odd tags.
        with Image.open(path, formats=_FORMATS) as stored:
            stored.draft(None, (_SIDE, _SIDE))
            if stored.width * stored.height > _MOST_PIXELS:
                raise _too_large(path)
            ImageOps.exif_transpose(stored, in_place=True)
            picture = _in_eight_bits(stored)
            if picture.mode not in ("L", "RGB", "RGBA") or "transparency" in picture.info:
                picture = picture.convert("RGBA")
            picture = picture.resize((_SIDE, _SIDE), Image.Resampling.LANCZOS).convert("RGBA")
    opaque = Image.new("RGB", picture.size, _BACKING)
    opaque.paste(picture, mask=picture)
    return opaque


def _in_eight_bits(picture: Image.Image) -> Image.Image:
    """Pillow would clip deep greys to white, where they need scaling."""
    if picture.mode == "F":
        return picture.point(lambda level: level * 255).convert("L")
    if picture.mode.startswith("I"):
        return Image.fromarray((np.asarray(picture).clip(0, 65535) >> 8).astype(np.uint8))
    return picture


def _too_large(path: Path) -> UserError:
    return UserError("is too large. Scale it down to at most 4096 × 4096 pixels.", path)
