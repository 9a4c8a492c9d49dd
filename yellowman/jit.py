"""The decorators for compiled code."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba.extending import register_jitable

from yellowman.fingerprint import code_fingerprint
from yellowman.paths import kernels_folder

Function = TypeVar("Function", bound=Callable[..., Any])

# Fast maths, less the promise that nothing is ever NaN or infinite.
_OPTIONS = {"fastmath": {"contract", "reassoc", "arcp", "nsz"}, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and cache it on disk.

    numba's own cache misses edits to a callee in another file, so each module's kernels are
    cached in a folder named after all the code that the module reaches.
    """
    folder = kernels_folder() / code_fingerprint(function.__module__)
    host_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = host_folder


def inline(function: Function) -> Function:
    """Let kernels call a function, which stays plain Python for everyone else.

    It is compiled without reference counts, which cost more than the arithmetic of a small
    function, so it may index arrays but not create them.
    """
    return register_jitable(_nrt=False, forceinline=True, **_OPTIONS)(function)


def subroutine(function: Function) -> Function:
    """Like `inline`, for a large function with several callers: it is compiled only once."""
    return register_jitable(_nrt=False, **_OPTIONS)(function)
