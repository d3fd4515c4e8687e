"""Gathers records that are read one by one into chunks."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from inspector.core.errors import InputError
from inspector.core.limits import MAX_BAD_RECORDS_IN_A_ROW, MB
from inspector.read.chunks import Chunk, Warn

CHUNK_ROWS = 4096
CHUNK_BYTES = 16 * MB

Record = TypeVar("Record")


class Bad(NamedTuple):
    """Stands in for a record that could not be read."""

    cause: str


def gather(
    records: Iterable[tuple[Record, int] | Bad],
    to_batch: Callable[[list[Record]], pa.RecordBatch],
    progress: Callable[[], float],
    warn: Warn,
) -> Iterator[Chunk]:
    """Takes each record with its size. If all are bad, raises one InputError and warns of none."""
    held: list[Record] = []
    rows: list[int] = []
    held_size = 0
    bad_run: list[tuple[str, int]] = []
    for row, item in enumerate(records):
        if isinstance(item, Bad):
            bad_run.append((item.cause, row))
            if len(bad_run) > MAX_BAD_RECORDS_IN_A_ROW:
                raise InputError(
                    f"more than {MAX_BAD_RECORDS_IN_A_ROW:,} records in a row cannot be read: {bad_run[0][0]}"
                )
            continue
        if bad_run:
            _report(bad_run, warn)
        record, size = item
        if held and (len(held) == CHUNK_ROWS or held_size + size > CHUNK_BYTES):
            yield Chunk(to_batch(held), np.array(rows, np.int64), progress())
            held, rows, held_size = [], [], 0
        held.append(record)
        rows.append(row)
        held_size += size
    if bad_run and not held:
        raise InputError(f"no record can be read: {bad_run[0][0]}")
    _report(bad_run, warn)
    if held:
        yield Chunk(to_batch(held), np.array(rows, np.int64))


def _report(bad_run: list[tuple[str, int]], warn: Warn) -> None:
    for cause, row in bad_run:
        warn(cause, row)
    bad_run.clear()
