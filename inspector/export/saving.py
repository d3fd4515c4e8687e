"""Saving scored rows in the format that a file's name asks for."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from inspector.export.sarif import write_sarif
from inspector.export.scored_rows import ScoredRows
from inspector.study import Study
from inspector.table.rows import Rows
from inspector.write import files

SUFFIXES = (*files.TABLE_SUFFIXES, ".sarif")


def save_rows(
    table: Study,
    rows: Rows,
    path: Path,
    progress: Callable[[int, int], None] | None = None,
    cancel: threading.Event | None = None,
    fields: Sequence[str] = (),
) -> None:
    files.check_target(path, SUFFIXES, table.dataset.paths)
    if path.suffix.lower() == ".sarif":
        write_sarif(table, table.row_keys, rows, table.ledger(), path, cancel)
        return
    scored = ScoredRows(table, fields)
    files.write_table(path, scored.schema, scored.batches(rows, progress, cancel), scored.metadata)
