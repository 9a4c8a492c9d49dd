"""What failed downloads and other systems leave under the name of a take or a model."""

import re
from pathlib import Path

from yellowman.errors import UserError

_CAUSES = {
    rb"[\s\0]*+\Z": "is empty. Copy or export it again.",
    rb"\s*+<(?i:!doctype|html|head|body|\?xml)": (
        "is a web page, not the file that it is named after. Download the raw file."
    ),
    rb"version https://git-lfs": "is a Git LFS pointer. Run `git lfs pull` to get the file.",
    rb"\0\x05\x16\x07": "is a note that macOS keeps on another file. Use the one without `._`.",
    rb"Kaydara FBX|; FBX": "is an FBX file under another name. Convert it to glTF.",
    rb"\{\\rtf": "is rich text. Save it as plain text.",
    rb"PK\x03\x04|\x1f\x8b": "is a compressed archive. Unpack it.",
}


def refuse_stand_in(data: bytes, path: Path) -> None:
    """`data` is the file, or its start."""
    for start, cause in _CAUSES.items():
        if re.match(rb"(?:\xef\xbb\xbf)?(?:" + start + rb")", data):
            raise UserError(cause, path)
