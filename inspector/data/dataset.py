"""Generations joined to their tasks."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from inspector.data import columns
from inspector.data.chunks import Mask, Rows
from inspector.data.columns import Column, Labels, Numbers, Text
from inspector.data.courtesy import giving_way
from inspector.data.join_report import JoinReport
from inspector.data.records import Case, Task
from inspector.data.spool import RowStore
from inspector.data.task_store import TaskStore

NO_GENERATION = "No generation answers this task."
_TASK_LABELS = {"task_id": "id"} | {name: name for name in ("language", "file", "repository", "excluded")}
_TASK_TEXTS = ("prompt", "reference", "context")
LONG_TEXTS = ("completion", "task_text", *_TASK_TEXTS)


@dataclass(eq=False)
class Dataset:
    """The first `generations` rows are the generations, in input order; each task that none
    answers has a row after them. Only small arrays are in memory, and text is read on demand.
    """

    generations: int
    tasks: TaskStore
    task_index: Rows
    source: Labels
    position: Rows
    run: Labels
    sample: Rows
    has_completion: Mask
    answers: RowStore  # completion, note, sent, steps
    extras: RowStore  # The generation files' other columns.
    report: JoinReport
    _made: dict[str, Column] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.task_index)

    def task(self, row: int) -> Task:
        return self.tasks[int(self.task_index[row])]

    def texts(self, rows: Rows, name: str = "completion") -> list[str | None]:
        return list(self.answers.take(rows, [name])[name].to_pylist())

    def cases(self, rows: Rows) -> list[Case]:
        indices = self.task_index[rows].tolist()
        tasks = {index: self.tasks[index] for index in giving_way(set(indices))}
        return [
            Case(tasks[index], completion, note or (NO_GENERATION if row >= self.generations else ""))
            for row, index, completion, note in zip(
                rows.tolist(), indices, self.texts(rows), self.texts(rows, "note"), strict=True
            )
        ]

    def case(self, row: int) -> Case:
        return self.cases(np.array([row]))[0]

    def labels(self, name: str) -> Labels:
        """task_id, language, kind, file, repository or excluded."""
        column = self._once(
            name, lambda: self.tasks.labels(_TASK_LABELS.get(name, name)).take(self.task_index)
        )
        assert isinstance(column, Labels)
        return column

    @property
    def paths(self) -> list[Path]:
        return [file.path for file in self.report.files]

    def identities(self, rows: Rows) -> dict[str, pa.Array]:
        """The columns that say which row is which."""
        return {
            "source": self.source.to_arrow(rows),
            "row": pa.array(self.position[rows]),
            "task_id": self.labels("task_id").to_arrow(rows),
            "run": self.run.to_arrow(rows),
            "sample": pa.array(self.sample[rows], mask=self.sample[rows] < 0),
            "language": self.labels("language").to_arrow(rows),
        }

    def has_reference(self) -> Mask:
        return np.array(self.tasks.has_reference, dtype=bool)[self.task_index]

    def _once(self, name: str, make: Callable[[], Column]) -> Column:
        if name not in self._made:
            self._made[name] = make()
        return self._made[name]

    def own_fields(self) -> dict[str, Callable[[], Column]]:
        """The fields that every dataset has."""
        made: dict[str, Callable[[], Column]] = {name: partial(self.labels, name) for name in _TASK_LABELS}
        made |= {
            "run": lambda: self.run,
            "source": lambda: self.source,
            "row": partial(self._once, "row", lambda: Numbers(self.position.astype(float))),
            "sample": partial(
                self._once, "sample", lambda: Numbers(np.where(self.sample < 0, np.nan, self.sample))
            ),
            "answered": lambda: Labels.of(self.has_completion.astype(np.int8), ["no", "yes"]),
            "completion": lambda: Text(partial(self.answers.scan, "completion")),
            "task_text": lambda: self.tasks.text(*_TASK_TEXTS).take(self.task_index),
        }
        return made | {name: partial(self._task_text, name) for name in _TASK_TEXTS}

    def _task_text(self, name: str) -> Text:
        return self.tasks.text(name).take(self.task_index)

    def user_fields(self) -> dict[str, Callable[[], Column]]:
        """The files' other columns, by dotted path. A generation's column hides its task's."""
        made: dict[str, Callable[[], Column]] = {}
        for store in (self.extras, self.tasks.extras):
            for path, kind in store.paths().items():
                if not pa.types.is_struct(kind):
                    make = partial(self._user_column, store, path, kind)
                    made.setdefault(path, partial(self._once, f"user:{path}", make))
        return made

    def _user_column(self, store: RowStore, path: str, kind: pa.DataType) -> Column:
        column = columns.from_arrays(partial(store.scan, path), kind)
        return (
            column
            if store is self.extras
            else column.take(np.array(self.tasks.extra_position)[self.task_index])
        )
