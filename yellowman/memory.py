"""Keeps what loading leaves behind out of the way of play."""

import ctypes
import gc
import sys

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3
"""Options of glibc's `mallopt`."""


def keep_large_blocks_apart() -> None:
    """glibc would come to put them in its heap, where one game's holes do not fit the next."""
    if sys.platform == "linux" and (option := getattr(ctypes.CDLL(None), "mallopt", None)):
        option(_MMAP_THRESHOLD, 1 << 19)
        # Or a software renderer's working memory would be given back after every frame.
        option(_TRIM_THRESHOLD, 1 << 26)


def sweep_states() -> None:
    """Call once a frame: Panda3D frees no transform or render state by itself."""
    from panda3d.core import RenderState, TransformState

    TransformState.garbage_collect()
    RenderState.garbage_collect()


def tidy_memory() -> None:
    """Free all garbage now, and spare later collections the search of what is left."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
    # glibc keeps freed blocks until it is asked for them.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
