"""Saving scored rows in the format that a file's name asks for."""

import threading
from collections.abc import Callable
from pathlib import Path

from inspector.data import export
from inspector.data.chunks import Rows
from inspector.rescoring import output
from inspector.rescoring.table import ScoredTable

SUFFIXES = export.TABLE_SUFFIXES


def save_rows(
    table: ScoredTable,
    rows: Rows,
    path: Path,
    progress: Callable[[int, int], None] | None = None,
    cancel: threading.Event | None = None,
) -> None:
    export.check_target(path, SUFFIXES, [file.path for file in table.dataset.report.files])
    batches = output.batches(table, rows, progress, cancel)
    export.write_table(path, output.schema(table), batches, output.metadata(table))
