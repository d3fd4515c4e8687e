"""A file of scores alone, such as CrossCodeEval's detailed_results.json, laid beside its generations."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from inspector.read import field_values
from inspector.read.source import Source
from inspector.table import schemas
from inspector.table.spool import RowStore


def partner(scores: Source, answering: Sequence[Source]) -> Source | None:
    """The one generations file in the same folder, or else the only one open."""
    beside = [
        source for source in answering if source.path.absolute().parent == scores.path.absolute().parent
    ]
    found = beside or answering
    return found[0] if len(found) == 1 and scores.layout.columns.get("task_id") else None


class AttachedScores:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._store = RowStore()
        self._positions: dict[str | None, int] = {}
        self._used: set[str | None] = set()
        id_column = source.layout.columns["task_id"]
        for chunk in source.chunks:
            for offset, task_id in enumerate(field_values.ids(schemas.at_path(chunk.batch, id_column))):
                if task_id in self._positions:
                    source.warn(
                        f"task {task_id} has several recorded scores, so none is used",
                        int(chunk.rows[offset]),
                    )
                self._positions[task_id] = -1 if task_id in self._positions else len(self._store) + offset
            names = [name for name in chunk.batch.schema.names if name != id_column]
            self._store.append({name: chunk.batch.column(name) for name in names}, chunk.batch.num_rows)

    def columns_for(self, ids: list[str | None]) -> dict[str, pa.Array]:
        self._used.update(ids)
        positions = np.array([self._positions.get(task_id, -1) for task_id in ids], dtype=np.int64)
        return self._store.take(positions, list(self._store.types))

    def report_unused(self) -> None:
        if unused := len(self._positions.keys() - self._used):
            self.source.warn(f"{unused:,} of its tasks have no generation to stand beside")
