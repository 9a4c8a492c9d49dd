"""The process that builds the assets."""

import io
from contextlib import redirect_stderr

from pipeline.build import build_assets
from pipeline.studio.editor.link import Link
from yellowman.errors import UserError


def build(link: Link) -> None:
    try:
        with redirect_stderr(_Progress(link)):
            build_assets()
        link.send("")
    except UserError as error:
        link.send(f"The assets could not all be built. {error}")


class _Progress(io.StringIO):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link

    def write(self, text: str) -> int:
        if text.startswith(("[", "Waiting")):
            self._link.send(f"Preparing the games' assets. The plan works meanwhile.\n{text}")
        return len(text)
