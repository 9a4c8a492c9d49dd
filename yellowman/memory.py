"""Keeps what loading leaves behind out of the way of play."""

import ctypes
import gc
import sys


def tidy_memory() -> None:
    """Free all garbage now, and spare later collections the search of what is left."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
    # glibc keeps freed blocks until it is asked for them.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
