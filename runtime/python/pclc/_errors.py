"""The package's exceptions."""

import re
from typing import NamedTuple


class Error(ValueError):
    """Bad input. The message names the place and the cause."""


class Diagnostic(NamedTuple):
    """One error in a law file. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    message: str


class LawError(Error):
    """A law file that does not compile. The message is what `pclc check` prints."""

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """Each error, in the file's order."""
        found = re.findall(r"^(\S.*?):(\d+):(\d+): (.*)$", str(self), re.MULTILINE)
        return [Diagnostic(file, int(line), int(col), text) for file, line, col, text in found]


class ForkError(RuntimeError):
    """pclc was called in a forked child of a process that had already used it."""
