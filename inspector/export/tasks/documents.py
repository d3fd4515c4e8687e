"""Leaving records out of a file that is one JSON object, so that it keeps its shape."""

from collections.abc import Iterator, Sequence
from typing import Any

from inspector.core.errors import InputError
from inspector.read.chunks import ignore
from inspector.read.containers.json_files import json_shapes

_DEEPEST = 2


def _without(holder: Any, keep: Sequence[bool]) -> Any:
    """A list or an object less the entries that are not kept; anything else as it is."""
    if isinstance(holder, list) and len(holder) == len(keep):
        return [item for item, kept in zip(holder, keep, strict=True) if kept]
    if isinstance(holder, dict) and len(holder) == len(keep):
        return {key: item for (key, item), kept in zip(holder.items(), keep, strict=True) if kept}
    return holder


def _without_listed(holder: dict[str, Any], keep: Sequence[bool]) -> dict[str, Any]:
    """Where a key holds a list of records."""
    lists = {key: item if isinstance(item, list) else [item] for key, item in holder.items()}
    if sum(map(len, lists.values())) != len(keep):
        return holder
    marks = iter(keep)
    left = {key: [item for item in items if next(marks)] for key, items in lists.items()}
    return {key: items if isinstance(holder[key], list) else items[0] for key, items in left.items() if items}


def _candidates(value: Any, keep: Sequence[bool], depth: int = 0) -> Iterator[Any]:
    if (smaller := _without(value, keep)) is not value:
        yield smaller
    if not isinstance(value, dict):
        return
    if value.keys() == {"columns", "index", "data"}:  # pandas' `orient="split"`.
        yield value | {key: _without(value[key], keep) for key in ("index", "data")}
    if (smaller := _without_listed(value, keep)) is not value:
        yield smaller
    if depth < _DEEPEST:
        for key, member in value.items():
            yield from (value | {key: each} for each in _candidates(member, keep, depth + 1))
    if not depth:  # By column.
        yield {key: _without(member, keep) for key, member in value.items()}


def pruned(document: dict[str, Any], records: list[Any], keep: Sequence[bool]) -> Any:
    """None if no way to cut it reads back as just the kept records."""
    if all(keep):
        return document
    wanted = [record for record, kept in zip(records, keep, strict=True) if kept]
    for candidate in _candidates(document, keep):
        try:
            if json_shapes.records_in(candidate, ignore) == wanted:
                return candidate
        except InputError:
            continue
    return None
