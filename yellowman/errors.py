"""The one error that commands show without a traceback."""

from pathlib import Path


class UserError(Exception):
    """Something that the user can put right. The message gives the cause and the remedy."""

    def __init__(self, cause: str, path: Path | str | None = None, line: int | None = None) -> None:
        super().__init__(cause, path, line)
        self.cause, self.path, self.line = cause, path, line

    def __str__(self) -> str:
        if self.path is None:
            return self.cause
        place = self.path if self.line is None else f"{self.path}, line {self.line}"
        return f"{place}: {self.cause}"
