"""The progress bar of a run, and its summary."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from pipeline.terminal import say
from yellowman.errors import UserError


@dataclass
class Tally:
    total: int
    advance: Callable[[], None] = lambda: None
    converted: int = 0
    skipped: int = 0
    failures: list[UserError] = field(default_factory=list)

    def succeed(self, lines: list[str]) -> None:
        say("\n".join(lines))
        self.converted += 1
        self.advance()

    def skip(self) -> None:
        self.skipped += 1
        self.advance()

    def fail(self, error: UserError) -> None:
        self.failures.append(error)
        self.advance()

    def raise_failures(self, consequence: str = "") -> None:
        if len(self.failures) == self.total == 1:
            raise self.failures[0]
        if self.failures:
            heading = f"{len(self.failures)} of {self.total} takes failed{consequence}:"
            raise UserError("\n  ".join([heading, *sorted(map(str, self.failures))]))


@contextmanager
def counting(total: int) -> Iterator[Tally]:
    if total == 1:
        yield Tally(total)
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True)
    with Progress(*columns, console=console, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task("Retargeting", total=total)
        yield Tally(total, lambda: bar.advance(task))
