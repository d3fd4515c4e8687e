"""Turns JSON values into Arrow arrays, however their types vary from row to row."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, chain
from typing import Any

import pyarrow as pa

from inspector.core.limits import MAX_COLUMNS, MAX_DEPTH

_PLAIN_TYPES = {str: pa.large_string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


def to_arrow(values: Sequence[object]) -> pa.Array:
    """Dicts become structs and lists become lists. Values that share no type become text."""
    return _convert(values, depth=0)


def records_to_batch(records: Sequence[Mapping[str, Any]]) -> pa.RecordBatch:
    """One column for each key that any record has, in order of first appearance."""
    keys = _keys(records)
    if not keys:
        return pa.record_batch([pa.nulls(len(records))], names=[""]).select([])
    columns = [to_arrow([record.get(key) for record in records]) for key in keys]
    return pa.record_batch(columns, names=[_encodable(str(key)) for key in keys])


def _convert(values: Sequence[Any], depth: int) -> pa.Array:
    kinds = set(map(type, values)) - {type(None)}
    if float in kinds and len(kinds) > 1:
        # Python writes pandas' missing value as NaN, even in a column of text.
        values = [None if type(value) is float and value != value else value for value in values]
        kinds = set(map(type, values)) - {type(None)}
    if not kinds:
        return pa.nulls(len(values))
    if depth < MAX_DEPTH:
        if list in kinds:
            return _lists(values, depth)
        if kinds == {dict}:
            return _structs(values, depth)
    kind = float if kinds == {int, float} else kinds.pop() if len(kinds) == 1 else object
    if kind in _PLAIN_TYPES:
        try:
            return pa.array(values, _PLAIN_TYPES[kind])
        except (OverflowError, UnicodeError, pa.ArrowException):
            pass  # An integer too large to hold exactly, or a lone surrogate.
    return pa.array([_text(value) for value in values], pa.large_string())


def _lists(values: Sequence[Any], depth: int) -> pa.Array:
    lists = [value if type(value) is list else [] if value is None else [value] for value in values]
    offsets = pa.array(accumulate(map(len, lists), initial=0), pa.int32())
    items = _convert(list(chain.from_iterable(lists)), depth + 1)
    return pa.ListArray.from_arrays(offsets, items, mask=_missing(values))


def _structs(values: Sequence[Any], depth: int) -> pa.Array:
    dicts = [value or {} for value in values]
    keys = _keys(dicts)
    if not keys:
        return pa.nulls(len(values))
    if len(keys) > MAX_COLUMNS:  # The keys are data, and a field for each would take quadratic space.
        return pa.array([_text(value) for value in values], pa.large_string())
    fields = [_convert([item.get(key) for item in dicts], depth + 1) for key in keys]
    return pa.StructArray.from_arrays(fields, [_encodable(str(key)) for key in keys], mask=_missing(values))


def _keys(dicts: Iterable[Mapping[str, Any]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(dicts)))


def _missing(values: Sequence[object]) -> pa.Array:
    return pa.array([value is None for value in values], pa.bool_())


def _text(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, str):
        return _encodable(value)
    try:
        return _encodable(json.dumps(value, ensure_ascii=False, default=str))
    except (RecursionError, TypeError, ValueError):
        return None  # Far past the limits, which the readers enforce before they get here.


def _encodable(text: str) -> str:
    """Replaces lone surrogates, which a model leaves when it stops halfway through an emoji."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
