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
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # Before UTF-16, whose mark it starts with.
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_WINDOWS_FALLBACK = "inspector-windows-1252"


def _decode_as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# The first byte that is not UTF-8 can come long after the head.
codecs.register_error(_WINDOWS_FALLBACK, _decode_as_windows)


@dataclass(frozen=True, slots=True)
class Text:
    stream: io.TextIOBase  # Line endings are kept as they are.
    head: str
    progress: Callable[[], float]


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    stream: io.BufferedReader
    head: bytes
    gzipped: bool
    progress: Callable[[], float]

    def as_text(self, warn: Warn) -> Text:
        for magic, kind in _WRONG_KINDS.items():
            if self.head.startswith(magic):
                raise InputError(f"the file is {kind}")
        if self.head[257:263] in (b"ustar\0", b"ustar "):
            raise InputError("the file is a tar archive: unpack it and open the folder")
        encoding = _find_encoding(self.head)
        errors = _WINDOWS_FALLBACK if encoding.startswith("utf-8") else "replace"
        head = self.head.decode(encoding, errors)
        if len(self.head) < HEAD_SIZE and not head.strip():
            raise InputError("the file is empty")
        start = head[:4096]
        if len(_CONTROL_CHARACTER.findall(start)) > max(len(start) / 20, 2):
            raise InputError("the file holds binary data, not parquet, JSON or CSV")
        if encoding == "cp1252":
            warn("the text is not UTF-8, so it was read as Windows-1252", None)
        elif encoding.startswith("utf-8") and _stray_bytes(self.head):
            warn("some of the text is not UTF-8, and was read as Windows-1252; it may be garbled", None)
        return Text(io.TextIOWrapper(self.stream, encoding, errors, newline=""), head, self.progress)


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise InputError("it is a pipe or a device: save the data to a file first")
    with path.open("rb") as file, _refusing_shrinkage(file, status.st_size):

        def progress() -> float:
            return min(file.tell() / max(status.st_size, 1), 1.0)

        head = file.read(HEAD_SIZE)
        file.seek(0)
        if not head.startswith(_GZIP_MAGIC):
            yield Source(path, file, head, False, progress)
            return
        with gzip.GzipFile(fileobj=file) as unpacked:
            head = unpacked.read(HEAD_SIZE)
            if len(zlib.compress(head, 1)) * 100 < len(head):
                # This looks like a bomb, and unpacking it is far quicker than parsing it.
                guard = _BombGuard(unpacked, file)
                while unpacked.tell() <= GZIP_RATIO_APPLIES_FROM and guard.read(MB):
                    pass
            unpacked.seek(0)
            yield Source(path, io.BufferedReader(_BombGuard(unpacked, file), MB), head, True, progress)


@contextmanager
def _refusing_shrinkage(file: io.BufferedReader, size: int) -> Iterator[None]:
    """A file that is cut short under its reader looks as if it had ended. One that grows loses nothing."""
    yield
    if os.fstat(file.fileno()).st_size < size:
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


def _find_encoding(head: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows as a zero beside each ASCII character.
    even, odd = head[0:64:2], head[1:64:2]
    if odd.count(0) > len(odd) / 2 and 0 not in even:
        return "utf-16-le"
    if even.count(0) > len(even) / 2 and 0 not in odd:
        return "utf-16-be"
    readable = head.decode("utf-8", "ignore")
    # Two characters of Windows-1252 can happen to be one of UTF-8.
    beyond_ascii = len(readable) - len(readable.encode("ascii", "ignore"))
    return "cp1252" if _stray_bytes(head) > 4 * beyond_ascii else "utf-8"


def _stray_bytes(head: bytes) -> int:
    """How many are no part of a UTF-8 character. One cut off by the end of a full head does not count."""
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")
    readable = decoder.decode(head, final=len(head) < HEAD_SIZE)
    return len(head) - len(readable.encode()) - len(decoder.getstate()[0])
