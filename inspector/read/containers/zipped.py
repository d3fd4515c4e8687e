"""Members of a zip archive, read in memory and within limits."""

import copy
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from inspector.core.errors import InputError
from inspector.core.limits import GZIP_RATIO_APPLIES_FROM, MAX_GZIP_RATIO, MAX_RECORD_SIZE, megabytes

MAGIC = b"PK\x03\x04"

_ZSTD = 93


class BadMember(InputError):
    """Costs one member, not the archive."""


@contextmanager
def open_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    """The stated sizes can be trusted here, since `read_member` never unpacks more than they say."""
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError("the zip archive is truncated or damaged") from error
    with archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > max(GZIP_RATIO_APPLIES_FROM, MAX_GZIP_RATIO * path.stat().st_size):
            raise InputError(f"the file unpacks to more than the limit of {MAX_GZIP_RATIO} times its size")
        yield archive


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.file_size > MAX_RECORD_SIZE:
        raise BadMember(f"{member.filename} is larger than the limit of {megabytes(MAX_RECORD_SIZE)}")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, _ZSTD):
        raise BadMember(f"{member.filename} is compressed with neither deflate nor zstd")
    try:
        if member.compress_type == _ZSTD:
            return _read_zstd(archive, member)
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise BadMember(f"{member.filename} is damaged or encrypted") from error


def _read_zstd(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """zipfile has no zstd before Python 3.14, and then no bound on what one read unpacks."""
    raw = copy.copy(member)
    raw.compress_type, raw.file_size = zipfile.ZIP_STORED, member.compress_size
    del raw.CRC  # It is that of the unpacked bytes.
    with archive.open(raw) as packed, pa.CompressedInputStream(packed, "zstd") as stream:
        content: bytes = stream.read(member.file_size)
    if zlib.crc32(content) != member.CRC:
        raise zipfile.BadZipFile
    return content
