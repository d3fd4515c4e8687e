"""The user's mapping: which part of it is for which file, and whether it can be right."""

from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa

from inspector.core.errors import InputError
from inspector.read import nested_samples
from inspector.table.mapping import MAPPABLE_FIELDS, PROMPT_KIND, PROMPT_KINDS, RARELY_MAPPED, Columns


def _is_aimed_at(file: str, path: Path) -> bool:
    """`file` is a path, the end of one or a pattern; a folder stands for all that is in it."""
    whole = path.absolute()
    return any(
        each == Path(file).absolute() or (bool(Path(file).parts) and each.match(file))
        for each in (whole, *whole.parents)
    )


def _spellings(schema: pa.Schema) -> dict[str, str]:
    paths = [path for path, _ in nested_samples.paths(schema)]
    return {"": ""} | {path.lower(): path for path in paths} | {path: path for path in paths}


def applicable(mapping: Columns, path: Path, schema: pa.Schema) -> dict[str, str]:
    """The part of a mapping that is for this file, in its own letter case. What is aimed at it wins."""
    spelled, found = _spellings(schema) if mapping else {}, {}
    for key in sorted(mapping, key=lambda key: ":" in key):
        file, _, field = key.rpartition(":")
        value = mapping[key]
        column = value if field == PROMPT_KIND else spelled.get(value, spelled.get(value.lower()))
        if column is not None and (not file or _is_aimed_at(file, path)):
            found[field] = column
    return found


def check_fields(mapping: Columns) -> None:
    for key, value in mapping.items():
        field = key.rpartition(":")[2]
        if field == PROMPT_KIND:
            if value not in PROMPT_KINDS:
                raise InputError(f"{PROMPT_KIND} is {' or '.join(PROMPT_KINDS)}, not {value!r}")
        elif field not in (*MAPPABLE_FIELDS, *RARELY_MAPPED):
            fields = ", ".join((*MAPPABLE_FIELDS, *RARELY_MAPPED, PROMPT_KIND))
            raise InputError(f"there is no field {field!r} to map; the fields are {fields}")


def check_used(mapping: Columns, files: Mapping[Path, pa.Schema]) -> None:
    for key, column in mapping.items():
        file, _, field = key.rpartition(":")
        aimed = {path: schema for path, schema in files.items() if not file or _is_aimed_at(file, path)}
        if file and not aimed:
            names = ", ".join(path.name for path in list(files)[:10])
            raise InputError(f"the mapping is for {file!r}, which is none of the files: {names}")
        if not any(applicable({key: column}, path, schema) for path, schema in aimed.items()):
            listed = "; ".join(f"{path.name} has {', '.join(schema.names)}" for path, schema in aimed.items())
            raise InputError(f"no file has a column {column!r} to map to {field}: {listed}")
