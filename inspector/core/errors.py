"""What can be wrong with a user's input."""

from dataclasses import dataclass
from pathlib import Path

from inspector.core.printable import valid_name


class InputError(ValueError):
    """Bad input or usage. The message is one line, fit to show as it is."""


class FileError(InputError):
    def __init__(self, path: Path | str, cause: str) -> None:
        self.path = Path(path)
        self.cause = " ".join(cause.split())
        super().__init__(valid_name(f"{path}: {self.cause}"))


class Cancelled(Exception):
    """The user stopped the work."""


@dataclass(frozen=True, slots=True)
class Problem:
    """Something wrong with one row, or with a file that opens all the same."""

    path: Path
    cause: str
    row: int | None = None  # 0-based, as in the `row` column.

    def __str__(self) -> str:
        place = "" if self.row is None else f" row {self.row}:"
        return valid_name(f"{self.path.name}:{place} {self.cause}")
