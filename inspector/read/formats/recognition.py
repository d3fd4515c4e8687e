"""Telling a file's layout from its first rows."""

from pathlib import Path

import pyarrow as pa

from inspector.read.containers.reader import read_chunks
from inspector.read.formats import (
    crosscodeeval,
    cyberseceval,
    generic,
    harbor_tasks,
    harbor_traces,
    harbor_trajectories,
)
from inspector.read.formats.layout import Layout, MappingNeeded, Unclear
from inspector.table import schemas
from inspector.table.mapping import Columns

# The first to answer wins; `generic` takes what is left.
_RECOGNISERS = (
    harbor_trajectories.recognise,
    harbor_tasks.recognise,
    cyberseceval.recognise,
    crosscodeeval.recognise,
)


def applicable(mapping: Columns, schema: pa.Schema) -> dict[str, str]:
    """The part of a mapping that names columns of this file, in the file's own letter case."""
    paths = [path for path, _ in schemas.paths(schema)]
    spelled = {"": ""} | {path.lower(): path for path in paths} | {path: path for path in paths}
    found = {field: spelled.get(path, spelled.get(path.lower())) for field, path in mapping.items()}
    return {field: path for field, path in found.items() if path is not None}


def recognise(path: Path, sample: pa.RecordBatch, given: Columns) -> Layout:
    try:
        if traces := harbor_traces.recognise(
            sample, given, lambda: read_chunks(path, lambda _cause, _row: None)
        ):
            return traces
        for recogniser in _RECOGNISERS:
            if layout := recogniser(sample, given):
                return layout
        return generic.recognise(sample, given)
    except Unclear as unclear:
        raise MappingNeeded(path, unclear, sample) from None
