"""Sizes past which input is refused. All are far above real use."""

MAX_JOINTS = 2000
MAX_DEPTH = 200
MAX_FRAMES = 2_000_000
MIN_FPS, MAX_FPS = 0.1, 10_000
