"""The first rows of large files, with the tasks that they answer."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from inspector.read import field_values, nested_samples
from inspector.read.chunks import Chunk
from inspector.read.source import Source
from inspector.table import schemas


def head_of(source: Source, rows: int) -> list[Chunk]:
    first = next(source.chunks)
    return [Chunk(first.batch.slice(0, rows), first.rows[:rows])]


def _only(source: Source, wanted: set[str | None]) -> Iterator[Chunk]:
    left = set(wanted)
    for chunk in source.chunks:
        ids = field_values.ids(schemas.at_path(chunk.batch, source.layout.columns.get("task_id")))
        keep = np.array([task_id in left for task_id in ids], dtype=bool)
        yield replace(chunk, batch=chunk.batch.filter(keep), rows=chunk.rows[keep])
        left.difference_update(ids)
        if not left:
            return


def shorten(answering: list[Source], task_files: list[Source], rows: int) -> None:
    wanted: set[str | None] = set()
    for source in answering:
        chunks = head_of(source, rows)
        wanted.update(
            field_values.ids(
                nested_samples.values_at(chunks[0].batch, source.layout.columns.get("task_id", ""))[0]
            )
        )
        source.chunks = iter(chunks)
    by_id = answering and not any(source.layout.ids_are_positions for source in answering)
    for source in task_files:
        source.chunks = _only(replace(source), wanted) if by_id else iter(head_of(source, rows))
