"""Making tasks from a chunk's records."""

from typing import Any

import pyarrow as pa

from inspector.core.courtesy import give_way
from inspector.core.records import Task
from inspector.read import field_values, prose
from inspector.read.chunks import Record
from inspector.read.layout import Layout
from inspector.table import schemas
from inspector.table.task_store import digest
from scoring import languages

_FIELDS = ("language", "prompt", "reference", "context", "before", "origin", "file", "repository", "excluded")
_PIECE_ROWS = 64


def _in_pieces(array: pa.Array) -> list[Any]:
    """One long call would keep Python's lock from the window."""
    values = []
    for at in range(0, len(array), _PIECE_ROWS):
        give_way()
        values += array[at : at + _PIECE_ROWS].to_pylist()
    return values


def read(batch: pa.RecordBatch, layout: Layout) -> list[Record]:
    """The task's fields of each row, as the file has them."""
    present = [name for name in _FIELDS if layout.columns.get(name)]
    values = [_in_pieces(schemas.at_path(batch, layout.columns[name])) for name in present]
    if not values:
        return [{}] * batch.num_rows
    return [dict(zip(present, row, strict=True)) for row in zip(*values, strict=True)]


def to_task(task_id: str | None, place: str, record: Record, layout: Layout, language: str) -> Task:
    """With no id, a task is named after its content, or after its `place` when it has no prompt."""
    prompt, is_chat = field_values.prompt(record.get("prompt"))
    texts = {
        name: field_values.text(record.get(name)) for name in _FIELDS if name not in ("prompt", "context")
    }
    texts["reference"] = field_values.reference(record.get("reference"))
    is_code = not is_chat and (
        prose.looks_like_code(prompt) if layout.prompt_is_code is None else layout.prompt_is_code
    )
    named = languages.normalise(texts["language"] or "")
    if task_id is None:
        content = digest(named, prompt, texts["reference"], texts["origin"])
        task_id = f"task-{content.hex()[:12]}" if prompt else place
    file = texts["file"] or ""
    return Task(
        id=task_id,
        language=named or languages.normalise(language) or field_values.language_of(task_id, file),
        prompt=prompt,
        reference=texts["reference"],
        context=field_values.excerpts(record.get("context")),
        kind=layout.kind,
        prompt_is_code=is_code,
        before=texts["before"] or (prompt if is_code else ""),
        origin=texts["origin"],
        file=file,
        repository=texts["repository"] or "",
        excluded=texts["excluded"] or "",
    )
