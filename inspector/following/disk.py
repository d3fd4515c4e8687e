"""What has changed on disk, and what its writer has not finished."""

import gzip
import json
import os
import zipfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from inspector.read.folder_tree import TABLE_ENDINGS
from inspector.read.formats.source_code import is_source

Stamps = dict[str, tuple[int, int]]  # A file's size and time of change, by its path.

_LINES = (".jsonl", ".ndjson")
_TAIL_BYTES = 1 << 20
_ENDINGS = (*TABLE_ENDINGS, ".gz")


def stamps(paths: Sequence[Path]) -> Stamps:
    """Opens no file. Logs and weights, which change all the time and hold no rows, are left out."""
    found = {}
    for name in (name for path in paths for name in _files(path)):
        with suppress(OSError):
            status = Path(name).stat()
            found[name] = status.st_size, status.st_mtime_ns
    return found


def _files(path: Path) -> Iterator[str]:
    if not path.is_dir():
        yield str(path)
    entered = set()
    for folder, folders, names in os.walk(path, followlinks=True):
        real = os.path.realpath(folder)
        folders[:] = [] if real in entered else [name for name in folders if not name.startswith(".")]
        entered.add(real)
        for name in names:
            if not name.startswith(".") and (name.lower().endswith(_ENDINGS) or is_source(Path(name))):
                yield str(Path(folder, name))


class Unfinished:
    """Asked of each file or trial before it is read: is it to be left for later?"""

    def __init__(self, read_before: Collection[Path] = ()) -> None:
        self._read_before = read_before
        self.taken: set[Path] = set()
        self.left: set[Path] = set()
        self.has_cut_line = False  # A file is read up to a line that is still being written.

    def __call__(self, part: Path) -> bool:
        try:
            ready = self._is_ready(part)
        except (OSError, ValueError, EOFError, RecursionError, zlib.error):
            ready = False
        (self.taken if ready else self.left).add(part)
        return not ready

    def _is_ready(self, part: Path) -> bool:
        if part.is_dir():  # Harbor writes a trial's result last.
            is_trial = any((part / name).exists() for name in ("agent", "verifier", "config.json"))
            return not is_trial or bool(json.loads((part / "result.json").read_bytes()))
        ending = part.suffix.lower()
        if ending == ".gz":
            with gzip.open(part) as file:
                return file.seek(0, os.SEEK_END) > 0
        if ending == ".eval":
            return zipfile.is_zipfile(part)
        if not (tail := _tail(part)):
            return False
        if ending == ".parquet":
            return part.stat().st_size > len(b"PAR1") and tail.endswith(b"PAR1")
        if ending in (".csv", ".tsv"):  # A cut cell would pass for a short answer.
            return tail.rstrip(b"\0").endswith((b"\n", b"\r"))
        if ending == ".json":
            return _ends_line(tail) or _is_json(part.read_bytes().lstrip())
        return ending not in _LINES or self._has_whole_lines(part, tail)

    def _has_whole_lines(self, part: Path, tail: bytes) -> bool:
        before, _, last = tail.rpartition(b"\n")
        if not last.strip(b"\0 \r") or _is_json(last) or (len(last) == _TAIL_BYTES and last.endswith(b"}")):
            return True
        last.decode()  # Half a character would cast doubt on the whole file's encoding.
        is_new_step = part.stem[-1:].isdigit() and part not in self._read_before
        if not before or is_new_step:
            return False
        self.has_cut_line = True
        return True


def _tail(path: Path) -> bytes:
    with path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
        return file.read()


def _is_json(text: bytes) -> bool:
    try:
        return isinstance(json.loads(text), dict | list) and not text[:1].isspace()
    except ValueError:
        return False


def _ends_line(tail: bytes) -> bool:
    """JSON Lines are often saved under the name of JSON."""
    return _is_json(tail.rstrip().rpartition(b"\n")[2])
