"""A DataFrame as a file, so that it is read exactly as that file would be."""

from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from inspector.table.arrow_values import to_arrow


def write_frame(frame: Any, path: Path) -> Path:
    """A named index is a column. A column of mixed types becomes what it would in JSON."""
    if any(frame.index.names):
        frame = frame.reset_index(drop=set(frame.index.names) <= set(frame.columns))
    columns = []
    for _, values in frame.items():
        try:
            columns.append(pa.array(values, from_pandas=True))
        except (pa.ArrowException, UnicodeError, OverflowError):
            columns.append(to_arrow(values.tolist()))
    pq.write_table(pa.table(columns, names=list(map(str, frame.columns))), path)
    return path
