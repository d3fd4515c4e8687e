"""What a format declares, and what it is given to work with."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from pathlib import Path

import pyarrow as pa

from inspector.core.errors import InputError
from inspector.core.records import TaskKind
from inspector.read.chunks import Chunk, Record, Warn, ignore, records_of
from inspector.read.containers import parquet
from inspector.read.containers.json_files.json_cursor import LEADING_REMARKS
from inspector.read.containers.opened import open_bytes
from inspector.read.layout import Layout
from inspector.table import schemas
from inspector.table.mapping import DEFAULT_LANGUAGE, DEFAULT_RUN, Columns


class Precedence(IntEnum):
    """The lowest is asked first, and equals in the order of their names. Any number will do."""

    EXACT = 10  # Marks that nothing else has.
    USUAL = 50
    LOOSE = 90  # A guess from the shape.
    LAST = 100


@dataclass(frozen=True)
class Start:
    """How a file begins: its first megabyte, with gzip undone."""

    path: Path

    @cached_property
    def head(self) -> bytes:
        with open_bytes(self.path) as file:
            return file.head

    @cached_property
    def text(self) -> str:
        """Empty for a file that is not text."""
        if self.head.startswith(parquet.MAGIC):
            return ""
        try:
            with open_bytes(self.path) as file:
                return file.as_text(ignore).head
        except InputError:
            return ""

    @cached_property
    def json_text(self) -> str:
        """Without the comments or fence that may stand above JSON."""
        return LEADING_REMARKS.sub("", self.text, count=1)


@dataclass(frozen=True)
class Sample:
    """A file's first records."""

    path: Path
    batch: pa.RecordBatch
    given: Columns  # What the user mapped.
    reread: Callable[[], Iterator[Chunk]]  # The whole file again, with no warnings.

    @cached_property
    def records(self) -> list[Record]:
        return records_of(self.batch.slice(0, 20))

    @cached_property
    def _paths(self) -> set[str]:
        return {path for path, _ in schemas.paths(self.batch.schema)}

    def has(self, *paths: str) -> bool:
        """Whether all of these columns or dotted paths exist."""
        return self._paths.issuperset(paths)


@dataclass(frozen=True, slots=True)
class Reading:
    path: Path
    warn: Warn
    parts: Sequence[Path] = ()  # Of a folder: those to read.


def own_fields(
    sample: Sample,
    kind: TaskKind = "plain",
    *,
    prompt_is_code: bool | None = None,
    language: str = "",
    run: str = "",
) -> Layout:
    """The layout of records that use our names. `language` and `run` are for those that state none."""
    names = sample.batch.schema.names
    columns = {name: name for name in ("task_id", "run", "sample", "language", "note", "sent")}
    columns |= {
        name: name
        for name in ("prompt", "context", "reference", "completion", "file", "steps", "suffix")
        if name in names
    }
    columns |= sample.given
    columns[DEFAULT_LANGUAGE] = columns.get(DEFAULT_LANGUAGE) or language
    return Layout(columns | {DEFAULT_RUN: run}, kind, prompt_is_code)


@dataclass(frozen=True, slots=True)
class Format:
    """docs/formats.md tells which members each kind of format needs."""

    name: str
    precedence: int = Precedence.USUAL
    # To read a file itself: its name fits one of `patterns`, if there are any, and `claims` agrees.
    patterns: tuple[str, ...] = ()
    claims: Callable[[Start], bool] | None = None
    # To read a folder itself: its parts in order, or none if it is another format's.
    parts: Callable[[Path], list[Path]] | None = None
    files_of: Callable[[Path], Iterable[Path]] | None = None  # For parts that are folders.
    follows_links: bool = True  # False if `read` refuses a part that is a link.
    read: Callable[[Reading], Iterator[Chunk]] | None = None
    # To turn the records of a JSON, CSV or parquet file into others.
    claims_records: Callable[[Sample], bool] | None = None
    reshape: Callable[[Iterator[Record], Reading], Iterable[Record]] | None = None
    # Which column is which; None passes. With neither `read` nor `reshape`, this is the claim.
    layout: Callable[[Sample], Layout | None] = own_fields
