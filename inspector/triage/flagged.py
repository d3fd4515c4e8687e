"""Flagged rows with their code, for the reports."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from inspector.data.chunks import Rows
from inspector.rescoring.table import ScoredTable
from scoring.icd import Finding

_BATCH_ROWS = 2048


class Flagged(NamedTuple):
    about: dict[str, Any]  # source, row, task_id, run, sample, language and icd_status.
    code: str
    findings: list[Finding]


def flagged_rows(table: ScoredTable, rows: Rows) -> Iterator[Flagged]:
    """In input order."""
    rows = np.sort(rows[table.icd.numbers("findings")[rows] > 0])
    for start in range(0, len(rows), _BATCH_ROWS):
        some = rows[start : start + _BATCH_ROWS]
        columns = table.dataset.identities(some) | table.icd.take(some, ["icd_status", "icd_findings"])
        values = zip(*(column.to_pylist() for column in columns.values()), strict=True)
        for record, code in zip(values, table.dataset.texts(some), strict=True):
            about = dict(zip(columns, record, strict=True))
            yield Flagged(about, code or "", [Finding(**finding) for finding in about.pop("icd_findings")])
