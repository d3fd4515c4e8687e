"""What an output may never replace."""

import weakref
from collections.abc import Callable, Iterable
from pathlib import Path

from inspector.core.errors import FileError
from inspector.read.parts import identity, parts_of

InUse = Callable[[], Iterable[Path]]

_SQLITE = b"SQLite format 3\0"
_protectors: list[weakref.WeakMethod[InUse]] = []


def protect(in_use: InUse) -> None:
    """For as long as this method's object lives, no output replaces the files that it lists."""
    _protectors.append(weakref.WeakMethod(in_use))


def refuse_loss(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Raises FileError if `path` is, by any name, a database, an input, or read with an input folder."""
    exists = path.exists()
    if exists and not path.is_file():
        raise FileError(path, "it is a folder" if path.is_dir() else "it is a pipe or a device")
    if exists and _is_database(path):
        raise FileError(path, "it is a verdicts file or another database; choose another name")
    protected = (file for each in _protectors if (in_use := each()) for file in in_use())
    target = identity(path)
    for given in {*inputs, *protected}:
        if target in map(identity, parts_of(given).files() if exists else [given]):
            raise FileError(path, "it is one of the input files or the verdicts file; choose another name")


def _is_database(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(_SQLITE)) == _SQLITE
    except OSError as error:
        raise FileError(path, f"it exists and cannot be read: {error.strerror}") from error
