"""Opens a file as bytes or text, undoing gzip and finding the encoding."""

import codecs
import gzip
import io
import os
import re
import stat
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inspector.core.errors import InputError
from inspector.core.limits import GZIP_RATIO_APPLIES_FROM, MAX_GZIP_RATIO, MB
from inspector.read.chunks import Warn

HEAD_SIZE = MB

_GZIP_MAGIC = b"\x1f\x8b"
_WRONG_KINDS = {
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF8": "a GIF image",
    b"%PDF": "a PDF document",
    b"PK\x03\x04": "a zip archive or Excel workbook: unzip it, or save it as CSV",
    b"\xd0\xcf\x11\xe0": "an Excel or Word file: save it as CSV",
    b"\x28\xb5\x2f\xfd": "compressed with zstd: decompress it first",
    b"\xfd7zXZ": "compressed with xz: decompress it first",
    b"BZh9": "compressed with bzip2: decompress it first",
    _GZIP_MAGIC: "gzipped twice: decompress it first",
    b"ARROW1": "an Arrow file: save it as parquet",
    b"SQLite format": "an SQLite database",
    b"version https://git-lfs": "a Git LFS pointer: run `git lfs pull` to fetch the data",
}
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_JUDGED_BYTES = 4096
_WINDOWS_FALLBACK = "inspector-windows-1252"


def _decode_as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# The first byte that is not UTF-8 can come long after the head.
codecs.register_error(_WINDOWS_FALLBACK, _decode_as_windows)


@dataclass(frozen=True, slots=True)
class OpenText:
    stream: io.TextIOBase  # Line endings are kept as they are.
    head: str
    progress: Callable[[], float]


@dataclass(frozen=True, slots=True)
class OpenBytes:
    path: Path
    stream: io.BufferedReader
    head: bytes
    gzipped: bool
    progress: Callable[[], float]

    def as_text(self, warn: Warn) -> OpenText:
        for magic, kind in _WRONG_KINDS.items():
            if self.head.startswith(magic):
                raise InputError(f"the file is {kind}")
        if self.head[257:263] in (b"ustar\0", b"ustar "):
            raise InputError("the file is a tar archive: unpack it and open the folder")
        found = _unicode_form(self.head)
        encoding = found if found in _WIDE_ENCODINGS else "utf-8-sig"
        errors = "replace" if found in _WIDE_ENCODINGS else _WINDOWS_FALLBACK
        start = self.head[:_JUDGED_BYTES].decode(
            encoding, errors
        )  # All of a binary head would decode slowly.
        if len(_CONTROL_CHARACTER.findall(start)) > max(len(start) / 20, 2):
            raise InputError("the file holds binary data, not parquet, JSON or CSV")
        head = self.head.decode(encoding, errors)
        if len(self.head) < HEAD_SIZE and not head.strip():
            raise InputError("the file is empty")
        if found is None:
            warn("some of the text is not UTF-8, and was read as Windows-1252; it may be garbled", None)
        return OpenText(io.TextIOWrapper(self.stream, encoding, errors, newline=""), head, self.progress)


@contextmanager
def open_bytes(path: Path) -> Iterator[OpenBytes]:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise InputError("it is a pipe or a device: save the data to a file first")
    with path.open("rb") as file, _refusing_shrinkage(file, status.st_size):

        def progress() -> float:
            return min(file.tell() / max(status.st_size, 1), 1.0)

        head = file.read(HEAD_SIZE)
        file.seek(0)
        if not head.startswith(_GZIP_MAGIC):
            yield OpenBytes(path, file, head, False, progress)
            return
        with gzip.GzipFile(fileobj=file) as unpacked:
            head = unpacked.read(HEAD_SIZE)
            if len(zlib.compress(head, 1)) * 100 < len(head):
                # This looks like a bomb, and unpacking it is far quicker than parsing it.
                guard = _BombGuard(unpacked, file)
                while unpacked.tell() <= GZIP_RATIO_APPLIES_FROM and guard.read(MB):
                    pass
            unpacked.seek(0)
            yield OpenBytes(path, io.BufferedReader(_BombGuard(unpacked, file), MB), head, True, progress)


@contextmanager
def _refusing_shrinkage(file: io.BufferedReader, size: int) -> Iterator[None]:
    """A file that is cut short under its reader looks as if it had ended. One that grows loses nothing."""
    yield
    if not file.closed and os.fstat(file.fileno()).st_size < size:
        raise InputError("the file shrank while it was read, so rows may be missing")


class _BombGuard(io.RawIOBase):
    def __init__(self, unpacked: gzip.GzipFile, packed: io.BufferedReader) -> None:
        self._unpacked = unpacked
        self._packed = packed

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._unpacked.readinto(buffer)
        if self._unpacked.tell() > max(GZIP_RATIO_APPLIES_FROM, MAX_GZIP_RATIO * self._packed.tell()):
            raise InputError(f"the file unpacks to more than the limit of {MAX_GZIP_RATIO} times its size")
        return count


def _unicode_form(head: bytes) -> str | None:
    if head.isascii() and 0 not in head:  # Asking costs more than reading a small file.
        return "utf_8"
    import charset_normalizer  # Slow to load, and most files never need it.

    end = len(head)
    while len(head) == HEAD_SIZE and not head[end - 4 : end].isascii():  # Never end inside a character.
        end -= 4
    # Any even number of bytes can pass for UTF-16, but a real table in it holds zeros.
    candidates = ["utf_8", *(_WIDE_ENCODINGS if 0 in head else ())]
    # Code looks like noise to the library, so its limit on noise is lifted.
    best = charset_normalizer.from_bytes(
        head[:end], cp_isolation=candidates, preemptive_behaviour=False, threshold=10
    ).best()
    return best.encoding if best else None
