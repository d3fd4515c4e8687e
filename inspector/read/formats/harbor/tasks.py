"""Harbor task sets: one tarball a task, kept or archived."""

from dataclasses import replace

import pyarrow as pa

from inspector.core.errors import InputError
from inspector.core.records import Task
from inspector.read import usual_names
from inspector.read.chunks import Chunk, Warn
from inspector.read.format import Format, Precedence, Sample
from inspector.read.harbor import tarball
from inspector.read.layout import Layout
from inspector.table import schemas
from inspector.table.mapping import derived

_TEXT_FIELDS = ("language", "prompt", "reference", "file", "repository", "excluded")
_CONTEXT = pa.list_(pa.struct({"path": schemas.TEXT, "text": schemas.TEXT}))
_STAGES = {
    0: "dropped by the patcher",
    1: "failed the static checks",
    3: "its container did not build",
    4: "the reference did not earn 1",
    5: "an empty answer did not earn 0",
}


def _exclusion(stage: object, reason: object) -> str:
    parts = [_STAGES.get(int(stage)) if isinstance(stage, int | float) else None, reason]
    return ": ".join(str(part) for part in parts if part)


def _prepare(chunk: Chunk, warn: Warn) -> Chunk:
    batch = chunk.batch
    found = [
        usual_names.named(batch.schema, n) for n in ("path", "task_binary", "archive_stage", "archive_reason")
    ]
    tasks = []
    for row, name, blob, stage, reason in zip(
        chunk.rows.tolist(), *(schemas.at_path(batch, path).to_pylist() for path in found), strict=True
    ):
        try:
            if not isinstance(blob, bytes):
                raise InputError("it has no tarball")
            task = tarball.read_task(str(name), blob)
        except InputError as error:
            warn(f"task {name}: {error}", row)
            task = Task(str(name))
        tasks.append(replace(task, excluded=_exclusion(stage, reason)))
    added = {
        derived(name): pa.array([getattr(t, name) for t in tasks], schemas.TEXT) for name in _TEXT_FIELDS
    }
    added[derived("context")] = pa.array([[excerpt[:2] for excerpt in t.context] for t in tasks], _CONTEXT)
    return replace(chunk, batch=schemas.with_columns(batch.drop_columns([found[1]]), added))


def recognise(sample: Sample) -> Layout | None:
    path = usual_names.named(sample.batch.schema, "path")
    if not path or usual_names.named(sample.batch.schema, "task_binary") not in sample.batch.schema.names:
        return None
    columns = {"task_id": path} | {name: derived(name) for name in (*_TEXT_FIELDS, "context")}
    return Layout(columns, "harbor", prompt_is_code=True, prepare=_prepare)


FORMAT = Format("Harbor tasks", Precedence.EXACT + 2, layout=recognise)
