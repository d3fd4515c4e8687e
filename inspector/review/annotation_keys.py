"""What a tag or note hangs on. Stored keys depend on every detail of this file."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Literal

import numpy as np

from inspector.table import schemas
from inspector.table.dataset import Dataset
from inspector.table.rows import Rows

Scope = Literal["rows", "tasks"]
_BATCH_ROWS = 8192


def _digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:24]


def is_task_key(key: str) -> bool:
    return key.startswith("task:")


class AnnotationKeys:
    """A key is `task:ID:HASH` or `row:ID:HASH`. The id is spelled out so that only its rows need be read."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._tasks: dict[int, str] = {}
        self._rows: dict[int, str] = {}
        self._runs: dict[int, str] = {}

    def of(self, scope: Scope, rows: Rows) -> list[str]:
        """One for each of `rows`. A row that is only an unanswered task has the task's."""
        if scope == "tasks":
            return [self._task_key(index) for index in self._dataset.task_index[rows].tolist()]
        if unknown := [row for row in rows.tolist() if row not in self._rows]:
            self._rows.update(self._row_keys(np.array(unknown)))
        return [self._rows[row] for row in rows.tolist()]

    def find(self, keys: Collection[str]) -> Iterable[tuple[int, str]]:
        """Each open row that one of `keys` applies to, with that key."""
        scopes: tuple[Scope, ...] = ("tasks", "rows")
        for scope in scopes:
            wanted = {key for key in keys if is_task_key(key) == (scope == "tasks")}
            if ids := {key.partition(":")[2].rpartition(":")[0] for key in wanted}:
                rows = np.flatnonzero(self._dataset.labels("task_id").among(list(ids)))
                found = zip(rows.tolist(), self.of(scope, rows), strict=True)
                yield from (pair for pair in found if pair[1] in wanted)

    def _task_key(self, index: int) -> str:
        if index not in self._tasks:
            task = self._dataset.tasks[index]
            self._tasks[index] = f"task:{task.id}:{_digest(task.prompt, task.reference)}"
        return self._tasks[index]

    def _row_keys(self, rows: Rows) -> dict[int, str]:
        """Of `rows` and their runs' other answers to the same tasks, since exact twins are numbered."""
        dataset = self._dataset
        ids = dataset.labels("task_id").codes.astype(np.int64)
        cells = ids * (len(dataset.run.names) + 1) + dataset.run.codes + 1
        rows = np.flatnonzero(np.isin(cells, cells[rows]))
        alike: dict[int, str] = {}
        for start in range(0, len(rows), _BATCH_ROWS):
            part = rows[start : start + _BATCH_ROWS]
            parts = (self.of("tasks", part), dataset.texts(part), self._conditions(part))
            for row, task, completion, conditions in zip(part.tolist(), *parts, strict=True):
                if row >= dataset.generations:
                    alike[row] = task
                else:
                    digest = _digest(task, self._run_identity(row), completion, conditions)
                    alike[row] = f"row:{task.partition(':')[2].rpartition(':')[0]}:{digest}"
        seen: Counter[str] = Counter()
        keys = {}
        for row in rows[np.argsort(dataset.sample[rows], kind="stable")].tolist():
            key = alike[row]
            keys[row] = f"{key}-{seen[key]}" if seen[key] and not is_task_key(key) else key
            seen[key] += 1
        return keys

    def _conditions(self, rows: Rows) -> list[list[tuple[str, str]]]:
        """The generation's own columns, such as a template. Other open files add only empty ones."""
        extras = self._dataset.extras
        found: list[list[tuple[str, str]]] = [[] for _ in rows]
        for path, kind in sorted(extras.paths().items()):
            if schemas.is_text(kind) or schemas.is_number(kind):
                values = schemas.as_text(extras.take(rows, [path])[path]).to_pylist()
                for own, value in zip(found, values, strict=True):
                    if value:
                        own.append((path, value))
        return found

    def _run_identity(self, row: int) -> str:
        """A run that is named after its file is known by its answers, since the file may be renamed."""
        dataset = self._dataset
        run = int(dataset.run.codes[row])
        if run not in self._runs:
            name = dataset.run.value(row) or ""
            self._runs[run] = self._answers_digest(run) if name in dataset.runs_named_by_file else name
        return self._runs[run]

    def _answers_digest(self, run: int) -> str:
        dataset, total = self._dataset, 0
        rows = np.flatnonzero(dataset.run.codes == run)
        for start in range(0, len(rows), _BATCH_ROWS):
            part = rows[start : start + _BATCH_ROWS]
            ids = dataset.labels("task_id").to_arrow(part).to_pylist()
            total += sum(int(_digest(*pair), 16) for pair in zip(ids, dataset.texts(part), strict=True))
        return f"answers {total:x}"  # A sum, which no order of the rows changes.
