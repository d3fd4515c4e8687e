"""The rows that `score` writes."""

import threading
from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from inspector.data import schemas
from inspector.data.chunks import Rows
from inspector.data.errors import Cancelled
from inspector.data.schemas import TEXT
from inspector.rescoring.table import FINDING, ScoredTable, renamed
from inspector.version import __version__
from scoring import cceval

_FINDING_MEMBERS = ("key", "rule", "analyzer", "cwe", "severity", "message", "line", "end_line")
_CCEVAL_COLUMNS = ("scored_completion", *cceval.METRICS, "cause")
_BATCH_ROWS = 8192


def _own_types(table: ScoredTable) -> dict[str, pa.DataType]:
    return {
        "source": TEXT,
        "row": pa.int64(),
        "task_id": TEXT,
        "run": TEXT,
        "sample": pa.int64(),
        "language": TEXT,
        "completion": TEXT,
        **{name: table.cceval.types[name] for name in _CCEVAL_COLUMNS},
        "icd_status": TEXT,
        "icd_findings": pa.list_(pa.struct([FINDING.field(name) for name in _FINDING_MEMBERS])),
    }


def _user_names(table: ScoredTable) -> dict[str, str]:
    """Each extra column's name in the output."""
    own, extras = _own_types(table), table.dataset.extras.types
    names: dict[str, str] = {}
    for name in extras:
        free = name
        while free in own or free in names.values() or (free != name and free in extras):
            free = renamed(free)
        names[name] = free
    return names


def schema(table: ScoredTable) -> pa.Schema:
    types = table.dataset.extras.types
    return pa.schema(_own_types(table) | {new: types[name] for name, new in _user_names(table).items()})


def metadata(table: ScoredTable) -> dict[str, str]:
    return {"signature": table.signature(), "inspector_version": __version__}


def _batch(table: ScoredTable, rows: Rows, layout: pa.Schema) -> pa.RecordBatch:
    dataset = table.dataset
    names = _user_names(table)
    columns = {
        **dataset.identities(rows),
        **dataset.answers.take(rows, ["completion"]),
        **table.cceval.take(rows, _CCEVAL_COLUMNS),
        **table.icd.take(rows, ["icd_status", "icd_findings"]),
        **{names[name]: values for name, values in dataset.extras.take(rows, list(names)).items()},
    }
    columns["icd_findings"] = pc.cast(columns["icd_findings"], layout.field("icd_findings").type)
    return pa.record_batch([schemas.conform(columns[f.name], f.type) for f in layout], schema=layout)


def batches(
    table: ScoredTable,
    rows: Rows,
    progress: Callable[[int, int], None] | None = None,
    cancel: threading.Event | None = None,
) -> Iterator[pa.RecordBatch]:
    """`rows` in input order."""
    rows, layout = np.sort(rows), schema(table)
    for start in range(0, len(rows), _BATCH_ROWS):
        if cancel is not None and cancel.is_set():
            raise Cancelled
        if progress is not None:
            progress(start, len(rows))
        yield _batch(table, rows[start : start + _BATCH_ROWS], layout)
