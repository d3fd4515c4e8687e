"""Saving scored rows in the format that a file's name asks for."""

import threading
from collections.abc import Callable
from pathlib import Path

from inspector.analysis.study import Study
from inspector.data import export
from inspector.data.chunks import Rows
from inspector.rescoring import output
from inspector.triage.sarif import write_sarif

SUFFIXES = (*export.TABLE_SUFFIXES, ".sarif")


def save_rows(
    table: Study,
    rows: Rows,
    path: Path,
    progress: Callable[[int, int], None] | None = None,
    cancel: threading.Event | None = None,
) -> None:
    export.check_target(path, SUFFIXES, table.dataset.paths)
    if path.suffix.lower() == ".sarif":
        write_sarif(table, rows, table.ledger(), path, cancel)
        return
    batches = output.batches(table, rows, progress, cancel)
    export.write_table(path, output.schema(table), batches, output.metadata(table))
