"""An X server of our own, for windows on a machine with no screen."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def some_display() -> Iterator[dict[str, str]]:
    """What a process needs in its environment to open a window: on the desktop, if there is one."""
    if sys.platform != "linux" or os.environ.get("DISPLAY"):
        yield {}
    else:
        with virtual_display() as environment:
            yield environment


@contextmanager
def virtual_display() -> Iterator[dict[str, str]]:
    # Xvfb picks a free display, and writes its number once it is ready.
    ready, tell = os.pipe()
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", str(tell), "-screen", "0", "1280x720x24", "-noreset"],
        pass_fds=[tell],
        stderr=subprocess.DEVNULL,
    )
    os.close(tell)
    try:
        with os.fdopen(ready) as pipe:
            number = pipe.readline().strip()
        assert number, "Xvfb did not start"
        yield {"DISPLAY": f":{number}"}
    finally:
        server.terminate()
        server.wait()
