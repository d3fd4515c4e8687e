"""The unit in which files are read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from inspector.table import schemas
from inspector.table.rows import Rows

Record = dict[str, Any]
Warn = Callable[[str, int | None], None]
"""Takes the cause of a problem, and the 0-based row that has it or None for the whole file."""


@dataclass(frozen=True, slots=True)
class Chunk:
    batch: pa.RecordBatch
    rows: Rows  # Each record's position in its file; a record that could not be read leaves a gap.
    progress: float = 1.0  # The share of the file read so far.
    untyped: bool = False  # From CSV, where every cell is text and none is null.


def ignore(_cause: str, _row: int | None) -> None:
    """The `Warn` of a second reading, so that nothing is told twice."""


def records_of(batch: pa.RecordBatch) -> list[Record]:
    return schemas.to_python(batch.to_struct_array())
