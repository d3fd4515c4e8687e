"""A file, recognised and ready to be read."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa

from inspector.core.errors import Problem
from inspector.core.printable import valid_name
from inspector.read import registry, user_mapping
from inspector.read.chunks import Chunk, ignore
from inspector.read.containers.reader import separate_tables
from inspector.read.layout import Layout, MappingNeeded, Unclear
from inspector.read.parts import without_repeats
from inspector.table.mapping import DEFAULT_RUN, PROMPT_KIND, Columns

_SAMPLE_ROWS = 5
_LARGE_BYTES = 8 << 20


@dataclass(frozen=True, slots=True)
class ReadOptions:
    mapping: Columns = field(default_factory=dict)  # For every file that has these columns.
    language: str = ""  # For rows whose file names none.
    saved: Mapping[frozenset[str], Columns] = field(default_factory=dict)  # By a file's set of columns.


@dataclass(slots=True, eq=False)
class Source:
    path: Path
    layout: Layout
    sample: pa.RecordBatch
    chunks: Iterator[Chunk]
    problems: list[Problem]
    read: registry.Read
    run_name: str = ""  # For rows that name no model.
    remarks: list[str] = field(default_factory=list)  # For the join report: information, not warnings.
    given: Columns = field(default_factory=dict)  # What the user mapped.

    def warn(self, cause: str, row: int | None = None) -> None:
        self.problems.append(Problem(self.path, cause, row))

    def reread(self) -> "Source":
        """The same file from its start, with its problems kept apart so that none is told twice."""
        return replace(self, chunks=self.read(ignore), problems=[], remarks=[])


def is_large(paths: Sequence[Path]) -> bool:
    """Whether a look at the first rows is worth having before all are read."""
    return (
        any(path.is_dir() for path in paths)
        or sum(p.stat().st_size for p in paths if p.is_file()) > _LARGE_BYTES
    )


def _open(path: Path, skip: frozenset[Path], options: ReadOptions) -> Source:
    def mapped(schema: pa.Schema) -> Columns:
        return {
            **options.saved.get(frozenset(schema.names), {}),
            **user_mapping.applicable(options.mapping, path, schema),
        }

    problems: list[Problem] = []
    layout, first, chunks, read = registry.recognise(
        path, skip, mapped, lambda cause, row: problems.append(Problem(path, cause, row))
    )
    sample = first.take(pa.array(range(min(_SAMPLE_ROWS, first.num_rows)), pa.int64()))
    given = mapped(first.schema)
    if kind := given.get(PROMPT_KIND):
        layout = replace(layout, prompt_is_code=kind == "code")
    return Source(path, layout, sample, chunks, problems, read, remarks=layout.remarks(), given=given)


def _name_runs(sources: Sequence[Source]) -> None:
    """A run is named after its file, with as much of the path as tells it from the others."""
    names = {
        s.path: [*s.path.absolute().parent.parts, Path(s.path.name.removesuffix(".gz")).stem] for s in sources
    }
    for source in sources:
        own = names[source.path]
        for depth in range(1, len(own) + 1):
            if Counter(tuple(parts[-depth:]) for parts in names.values())[tuple(own[-depth:])] == 1:
                source.run_name = "/".join(own[-depth:])
                break
        source.run_name = source.layout.columns.get(DEFAULT_RUN) or valid_name(
            source.run_name or source.path.name
        )


def open_sources(paths: Sequence[Path], options: ReadOptions) -> list[Source]:
    user_mapping.check_fields(options.mapping)
    tables = [table for path in paths for table in separate_tables(path)]
    sources = [_open(path, skip, options) for path, skip in without_repeats(tables).items()]
    user_mapping.check_used(options.mapping, {source.path: source.sample.schema for source in sources})
    if sources and all(source.layout.columns_only for source in sources):
        cause = "no column is named like a completion, and no other file is open for its columns to join"
        raise MappingNeeded(sources[0].path, Unclear("completion", cause), sources[0].sample)
    _name_runs([source for source in sources if source.layout.has_answers or source.layout.scores_only])
    return sources
