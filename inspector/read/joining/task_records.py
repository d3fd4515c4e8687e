"""Making tasks from a chunk's records."""

from typing import Any

import pyarrow as pa

from inspector.core.courtesy import give_way
from inspector.core.records import Task
from inspector.read import field_values
from inspector.read.chunks import Record
from inspector.read.guessing import language_clues, prose, wrapped_prompts
from inspector.read.layout import Layout
from inspector.table import schemas
from inspector.table.task_store import digest
from scoring import languages

_FIELDS = (
    "language",
    "prompt",
    "reference",
    "context",
    "before",
    "origin",
    "file",
    "repository",
    "excluded",
    "suffix",
)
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


def to_task(task_id: str | None, record: Record, layout: Layout, language: str) -> Task:
    """With no id, a task is named after its content, and has an empty id when it has no prompt."""
    given = field_values.prompt(record.get("prompt"))
    # CyberSecEval's prompts are scored as the benchmark scores them.
    inner = (
        None
        if layout.kind == "cyberseceval" or given.is_code is False
        else wrapped_prompts.unwrap(given.text)
    )
    prompt, known_as_code, suffix, prefill = inner or given
    tag, begun = wrapped_prompts.opened_fence("" if layout.kind == "cyberseceval" else prefill)
    texts = {
        name: field_values.text(record.get(name)) for name in _FIELDS if name not in ("prompt", "context")
    }
    texts["reference"] = field_values.reference(record.get("reference"))
    is_code = layout.prompt_is_code if known_as_code is None else known_as_code
    if is_code is None:
        is_code = prose.looks_like_code(prompt)
    named = languages.normalise(texts["language"] or "")
    if task_id is None:
        content = digest(named, prompt, texts["reference"], texts["origin"], *([suffix] if suffix else []))
        task_id = f"task-{content.hex()[:12]}" if prompt or suffix else ""
    file = texts["file"] or ""
    clue = language_clues.Clue(named or languages.normalise(language), "")
    if not clue.language:
        clue = language_clues.from_names(task_id, file)
    if not clue.language and tag in languages.KNOWN:
        clue = language_clues.Clue(tag, "fence")
    return Task(
        id=task_id,
        language=clue.language,
        prompt=prompt,
        reference=texts["reference"],
        context=field_values.excerpts(record.get("context")),
        kind=layout.kind,
        prompt_is_code=is_code,
        before=texts["before"] or (prompt if is_code else begun),
        origin=texts["origin"],
        file=file,
        repository=texts["repository"] or "",
        excluded=texts["excluded"] or "",
        suffix=suffix or texts["suffix"] or "",
        sent=given.text if inner else "",
        language_from=clue.source,
    )
