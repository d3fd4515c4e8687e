"""An Arrow file (stream, or file and Feather 2), whose columns any other format may claim."""

from collections.abc import Iterator

from inspector.read.chunks import Chunk
from inspector.read.containers import arrow
from inspector.read.format import Format, Precedence, Reading


def _read(reading: Reading) -> Iterator[Chunk]:
    return arrow.read_files({reading.path: {}}, reading.warn)


FORMAT = Format(
    "Arrow",
    Precedence.EXACT,
    claims=lambda start: start.head.startswith(arrow.MAGICS),
    read=_read,
    layout=lambda _: None,
)
