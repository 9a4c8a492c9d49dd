"""Sizes past which input is refused. All are far above real use."""

from yellowman.errors import UserError

MAX_JOINTS = 2000
MAX_DEPTH = 200
MAX_FRAMES = 2_000_000
MIN_FPS, MAX_FPS = 0.1, 10_000


def check_fps(fps: float | None) -> None:
    if fps is not None and not MIN_FPS <= fps <= MAX_FPS:
        raise UserError(f"a frame rate must be from {MIN_FPS} to {MAX_FPS:,}, not {fps:g}.")
