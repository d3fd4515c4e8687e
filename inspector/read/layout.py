"""What a layout is: which column holds which field."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from inspector.core.errors import FileError
from inspector.core.records import TaskKind
from inspector.read import nested_samples
from inspector.read.chunks import Chunk, Warn
from inspector.table.mapping import Columns, derived

SCOPED_ID = derived("scoped_id")


@dataclass(frozen=True, slots=True)
class Layout:
    columns: Columns
    kind: TaskKind = "plain"
    prompt_is_code: bool | None = None  # None: judge each prompt by its look.
    prepare: Callable[[Chunk, Warn], Chunk] | None = None  # Adds the derived columns.
    scores_only: bool = False  # Recorded for one file of generations.
    columns_only: bool = False  # For every row that has the id.
    name: str = ""  # The format's, unless it gives another.
    spreads: bool = False  # Whether `prepare` gives a row for each object of a list of samples.
    inferred: tuple[str, ...] = ()  # The fields whose column was chosen, or refused, by its content.
    id_scope: str = ""  # The benchmark within which alone the ids are unique. Rows then hold SCOPED_ID.
    repeats_prompt: bool = False  # The tool saves an answer with its prompt in front.
    ids_are_positions: bool = False  # They tell the tasks of one file apart, and no more.
    languages: tuple[str, ...] = ()  # The only ones that a row which names none can be in.
    kept: tuple[str, ...] = ()  # Columns that stay in the output although a field takes their text.
    notes: tuple[str, ...] = ()  # For the join report: how the file was read.

    def remarks(self) -> list[str]:
        return [
            f"the {field} was taken from {path}, by its content; to change that, pass --map {field}=COLUMN"
            if (path := self.columns.get(field))
            else f"test code was not taken for the {field}; to change that, pass --map {field}=COLUMN"
            for field in self.inferred
        ]

    @property
    def has_answers(self) -> bool:
        return bool(self.columns.get("completion"))

    @property
    def has_tasks(self) -> bool:
        return any(self.columns.get(field) for field in ("prompt", "reference", "before", "context"))


class Unclear(Exception):
    """A layout cannot tell which column holds `field`."""

    def __init__(self, field: str, cause: str, candidates: tuple[str, ...] = ()) -> None:
        super().__init__(cause)
        self.field = field
        self.candidates = candidates


class MappingNeeded(FileError):
    """The user has to say which column is which. `sample` holds the first rows, for a preview."""

    def __init__(self, path: Path, unclear: Unclear, sample: pa.RecordBatch) -> None:
        self.sample = sample
        self.reason = str(unclear)
        names = [name for name, kind in nested_samples.paths(sample.schema) if not pa.types.is_struct(kind)]
        listed = ", ".join(names[:40]) + (", ..." if len(names) > 40 else "")
        example = unclear.candidates[0] if unclear.candidates else "COLUMN"
        super().__init__(path, f"{unclear}; its columns are {listed}; pass --map {unclear.field}={example}")
