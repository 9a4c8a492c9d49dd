"""Keeps compiled kernels on disk. Whatever is wrong with the disk costs only a compilation."""

import hashlib
import os
import pickle
import sys
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite.binding import parse_bitcode
from numba.core.caching import FunctionCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from yellowman.errors import UserError
from yellowman.files import replacing
from yellowman.fingerprint import code_fingerprint
from yellowman.paths import kernels_folder

_UNUSED_SECONDS = 60 * 24 * 3600


class KernelCache(FunctionCache):  # type: ignore[misc]
    """A sealed file for each signature, in a folder named after all the code that it reaches.

    numba's own cache misses edits to a callee in another file. Its files have no checksum, and
    damaged machine code crashes. They share an index, in which two processes can file one
    signature's code under another. And it compiles again whenever the source moves.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        """Raises OSError if the function has no source file."""
        self._py_func, source = function, Path(function.__code__.co_filename)
        fingerprint = code_fingerprint(function.__module__)
        self._source = _digest(source)  # A module that is not ours has no fingerprint.
        homes = kernels_folder(), source.parent / "__pycache__"
        self._folders = [home / fingerprint for home in homes]
        self._cache_path: str | None = None

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba would first import its whole compiler, and SciPy: a third of a second."""
        rtsys.initialize(context)
        name = self._file_name(signature, context.codegen())
        for folder in self._folders:
            with suppress(OSError):
                data = memoryview((folder / name).read_bytes())
                if data[:4] == self._seal(name, data[4:]):
                    stored_signature, reduced = pickle.loads(data[4:])
                    if stored_signature == signature:  # Two types may have one name.
                        self._cache_path = str(folder)
                        _mark_as_used(folder)
                        return _rebuilt(context, reduced)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # Addresses mean nothing to another process.
            return
        name = self._file_name(signature, compiled.codegen)
        body = dumps((signature, compiled._reduce()))
        for folder in self._folders:
            with suppress(UserError):
                with replacing(folder / name) as scratch:
                    scratch.write_bytes(self._seal(name, body) + body)
                self._cache_path = str(folder)
                _prune(folder.parent)
                return

    def _file_name(self, signature: Any, codegen: Any) -> str:
        function, versions = self._py_func, (numba.__version__, np.__version__)
        tools = versions, sys.implementation.cache_tag, numba.config.BOUNDSCHECK
        place = function.__module__, function.__qualname__, function.__code__.co_firstlineno
        key = ascii((place, tools, self._index_key(signature, codegen)))
        return f"{function.__name__}-{hashlib.sha256(key.encode()).hexdigest()[:16]}.nbc"

    def _seal(self, name: str, body: bytes | memoryview) -> bytes:
        return zlib.crc32(body, zlib.crc32(name.encode() + self._source)).to_bytes(4)


@cache
def _mark_as_used(folder: Path) -> None:
    with suppress(OSError):
        os.utime(folder)


@cache
def _prune(home: Path) -> None:
    """Each edit or upgrade leaves kernels behind. Another install may still use them for a time."""
    for folder in home.glob("[0-9a-f]" * 16):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
                for file in folder.glob("*.nbc"):
                    file.unlink()
                folder.rmdir()


@cache
def _digest(source: Path) -> bytes:
    return hashlib.sha256(source.read_bytes()).digest()


def _rebuilt(context: Any, reduced: Any) -> Any:
    compiled = CompileResult._rebuild(context, *reduced)
    # Only compiling a caller needs this module, which is seven times its bitcode's size.
    library = compiled.library
    bitcode, library._shared_module = library._shared_module.as_bitcode(), None
    library._get_module_for_linking = partial(parse_bitcode, bitcode)
    return compiled
