"""Which of a file's columns are the user's own."""

import pyarrow as pa

from inspector.read import field_values, nested_samples
from inspector.read.chunks import Chunk
from inspector.read.source import Source
from inspector.table import schemas
from inspector.table.mapping import is_derived
from inspector.table.rows import Rows

ANSWER_TEXTS = ("completion", "note", "sent", "steps")
_BULKY_FIELDS = ("completion", "prompt", "context", "reference")
_VAGUE_NAMES = ("label", "target")  # These may be notes, so they are kept even when taken for the reference.
_KEYS_OF_A_MESSAGE = ("text", "content", "completion", "generated_text", "role", "model")


def of(source: Source, batch: pa.RecordBatch) -> dict[str, pa.Array]:
    """All but the texts and the fields that keep their name in the output."""
    taken = {path for field, path in source.layout.columns.items() if field in _BULKY_FIELDS}
    taken -= {path for path in taken if path.lower() in _VAGUE_NAMES}
    taken -= set(source.layout.kept)
    taken |= {
        field
        for field in ("task_id", "run", "language", "sample", *ANSWER_TEXTS)
        if source.layout.columns.get(field) == field
    }
    kept = [name for name in batch.schema.names if name not in taken and not is_derived(name)]
    extras = {name: batch.column(name) for name in kept}
    if source.layout.spreads:  # What a listed sample records beside its answer is a column of its own.
        holder = source.layout.columns["completion"].rpartition(".")[0]
        extras.pop(schemas.top_column(extras, holder) or "", None)
        for path, kind in schemas.paths(batch.schema):
            if path.partition(".")[0] not in extras and "." in path and not pa.types.is_struct(kind):
                name = path.removeprefix(f"{holder}.")
                if not any(path == each or path.startswith(f"{each}.") for each in taken):
                    extras[path if name in extras else name] = schemas.at_path(batch, path)
    return extras


def of_answers(source: Source, chunk: Chunk, batch: pa.RecordBatch, records: Rows) -> dict[str, pa.Array]:
    """With what stands beside each listed sample. `batch` has the chunk's `records`, one for each answer."""
    columns = source.layout.columns
    given = schemas.at_path(chunk.batch, columns.get("completion"))
    extras = of(source, batch)
    for name, values in nested_samples.siblings(given, len(records), _KEYS_OF_A_MESSAGE).items():
        extras.setdefault(name, values)
    if schemas.is_list(given.type):
        extras = extras | {
            name: values
            for name, values in nested_samples.parallel(chunk.batch, records).items()
            if name not in extras
        }
    thoughts = field_values.reasoning(chunk.batch, columns.get("completion", ""), records)
    if thoughts.null_count < len(thoughts):
        extras.setdefault("reasoning", thoughts)
    return extras
