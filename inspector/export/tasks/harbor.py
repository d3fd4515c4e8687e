"""A Harbor set's two files: the tasks that stay, and the archive with the reason for each of the rest."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from inspector.export.tasks.copying import between, parquet_batches
from inspector.export.tasks.plan import Plan
from inspector.read.containers.opened import open_bytes
from inspector.table.rows import Rows

NAMES = ("tasks.parquet", "archive.parquet")
_REASON = "archive_reason"


def _schema(path: Path) -> pa.Schema:
    with open_bytes(path) as file:
        return parquet_batches(file)[0]


def _united(schemas: Sequence[pa.Schema]) -> pa.Schema:
    united = pa.unify_schemas(schemas, promote_options="permissive")
    everywhere = set.intersection(*(set(each.names) for each in schemas))
    fields = (each if each.name in everywhere else each.with_nullable(True) for each in united)
    return pa.schema(fields, united.metadata)


def _conformed(batch: pa.RecordBatch, schema: pa.Schema) -> pa.RecordBatch:
    columns = [
        batch[each.name].cast(each.type)
        if each.name in batch.schema.names
        else pa.nulls(len(batch), each.type)
        for each in schema
    ]
    return pa.record_batch(columns, schema=schema)


def write_set(
    plan: Plan,
    parts: Sequence[tuple[Path, Rows]],
    targets: Sequence[Path],
    reason_of: Callable[[int], str],
    advance: Callable[[int], None],
) -> None:
    """`parts` are the files, each with the task of every record, or -1 where it could not be read."""
    stored = [(_schema(path), tasks[tasks >= 0]) for path, tasks in parts]
    live = [schema for schema, tasks in stored if not plan.archived[tasks].all()]
    old = [schema for schema, tasks in stored if plan.archived[tasks].any()]
    kept_schema, archive_schema = _united(live), _united([*old, *live])
    if _REASON not in archive_schema.names:
        archive_schema = archive_schema.append(pa.field(_REASON, pa.string()))
    elif pa.types.is_null(archive_schema.field(_REASON).type):
        archive_schema = archive_schema.set(
            archive_schema.names.index(_REASON), pa.field(_REASON, pa.string())
        )
    with (
        targets[0].open("wb") as kept_file,
        targets[1].open("wb") as archive_file,
        pq.ParquetWriter(kept_file, kept_schema, compression="zstd") as kept,
        pq.ParquetWriter(archive_file, archive_schema, compression="zstd") as archive,
    ):
        for path, all_tasks in parts:
            with open_bytes(path) as file:
                start = 0
                for batch in parquet_batches(file)[1]:
                    tasks = between(all_tasks, start, start + len(batch), -1)
                    start += len(batch)
                    advance(len(batch))
                    stays = plan.kept[tasks] & (tasks >= 0)
                    if stays.any():
                        kept.write_batch(_conformed(batch.filter(stays), kept_schema))
                    if not stays.all():
                        rest = _conformed(batch.filter(np.logical_not(stays)), archive_schema)
                        reasons = [
                            given if task >= 0 and plan.archived[task] else reason_of(task)
                            for task, given in zip(
                                tasks[~stays].tolist(), rest[_REASON].to_pylist(), strict=True
                            )
                        ]
                        place, field = archive_schema.names.index(_REASON), archive_schema.field(_REASON)
                        archive.write_batch(rest.set_column(place, field, pa.array(reasons).cast(field.type)))
