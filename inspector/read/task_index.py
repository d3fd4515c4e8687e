"""Finding the task that a generation answers: by id, never by position."""

from dataclasses import replace

import numpy as np

from inspector.core.printable import valid_name
from inspector.core.records import Task
from inspector.read import field_values, task_records
from inspector.read.chunks import Chunk, Record
from inspector.read.sources import Source
from inspector.table import schemas
from inspector.table.mapping import DEFAULT_LANGUAGE
from inspector.table.rows import Rows
from inspector.table.task_store import TaskStore, digest


class TaskIndex:
    def __init__(self, language: str) -> None:
        self.store = TaskStore()
        self.repeated: dict[str, None] = {}
        self.overruled: dict[
            str, None
        ] = {}  # Ids whose generations hold another reference, which is not used.
        self.missing: dict[int, str] = {}  # Stand-ins for tasks that no file holds.
        self.parents: dict[int, int] = {}  # Copies of a task that a generation gave a language.
        self._language = language
        self._by_id: dict[str, int] = {}
        self._carried: dict[str, int] = {}
        self._resolved: dict[object, int] = {}

    def _ids(self, source: Source, chunk: Chunk) -> list[str | None]:
        return field_values.ids(schemas.at_path(chunk.batch, source.layout.columns.get("task_id")))

    def _task(self, source: Source, row: int, task_id: str | None, record: Record) -> Task:
        place = f"{source.run_name or valid_name(source.path.name)}#{row}"
        language = self._language or source.layout.columns.get(DEFAULT_LANGUAGE, "")
        return task_records.to_task(task_id, place, record, source.layout, language)

    def add_tasks(self, source: Source, chunk: Chunk, extra_position: int) -> Rows:
        """Takes in a chunk of a file that holds tasks alone."""
        first = len(self.store)
        records = task_records.read(chunk.batch, source.layout)
        rows = zip(chunk.rows.tolist(), self._ids(source, chunk), records, strict=True)
        for offset, (row, task_id, record) in enumerate(rows):
            task = self._task(source, row, task_id, record)
            index = self.store.add(task, extra_position + offset)
            if self._by_id.setdefault(task.id, index) != index:
                self.repeated[task.id] = None
        return np.arange(first, len(self.store))

    def resolve(self, source: Source, chunk: Chunk) -> Rows:
        """The task of each generation in a chunk."""
        ids = self._ids(source, chunk)
        if not source.layout.has_tasks:
            named = schemas.as_text(schemas.at_path(chunk.batch, source.layout.columns.get("language")))
            keys: list[object] = list(zip(ids, named.to_pylist(), strict=True))
            found = list(map(self._resolved.get, keys))
            if None not in found:
                return np.array(found, dtype=np.int64)
        records = task_records.read(chunk.batch, source.layout)
        if source.layout.has_tasks:
            keys = [_content_key(source, *pair) for pair in zip(ids, records, strict=True)]
        indices = []
        for row, key, task_id, record in zip(chunk.rows.tolist(), keys, ids, records, strict=True):
            index = self._resolved.get(key)
            if index is None:
                task = self._task(source, row, task_id, record)
                index = self._place(task, source.layout.has_tasks)
                if task_id is not None or task.prompt:
                    self._resolved[key] = index
            indices.append(index)
        return np.array(indices, dtype=np.int64)

    def _place(self, own: Task, carried: bool) -> int:
        """A task file's task wins, unless the row carries another task under the same id."""
        index = self._by_id.get(own.id)
        if index is None and not carried:
            index = self._carried.get(own.id)
        if index is not None:
            known = self.store[index]
            differs = _differs(own, known)
            # With no prompt, a row's `label` or `target` is more likely a note than another task.
            if differs and not own.prompt and own.origin is None and known.reference is not None:
                self.overruled[own.id], differs = None, False
            if not differs:
                if known.language or not own.language:
                    return index
                copy = self.store.add(replace(known, language=own.language), self.store.extra_position[index])
                self.parents[copy] = index
                return copy
            self.repeated[own.id] = None
        index = self.store.add(own)
        if carried:
            first = self._carried.setdefault(own.id, index)
            if first != index and _differs(own, self.store[first]):
                self.repeated[own.id] = None
        else:
            self.missing[index] = own.id
        return index


def _differs(own: Task, known: Task) -> bool:
    """A blank says nothing, and white space at the ends is often lost in saving."""
    pairs = ((own.reference, known.reference), (own.origin, known.origin))
    return any(ours and ours.strip() != (theirs or "").strip() for ours, theirs in pairs)


def _content_key(source: Source, task_id: str | None, record: Record) -> bytes:
    try:
        return digest(source.layout.name, task_id, record)
    except ValueError:  # A value that marshal does not know, such as a date.
        return digest(source.layout.name, task_id, repr(record))
