"""Bringing batches whose columns differ under one schema, and reaching into nested columns."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from inspector.core.limits import MAX_COLUMNS

TEXT = pa.large_string()


def is_text(kind: pa.DataType) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))


def is_list(kind: pa.DataType) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind))


def is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind))


def plain_text(value: object) -> str:
    """Text stays as it is; anything else is written as JSON would write it."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if isinstance(value, dict | list | tuple | bool):
        return json.dumps(value, ensure_ascii=False, default=plain_text)
    return str(value)


def _in_microseconds(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_in_microseconds(field.type)) for field in kind])
    if is_list(kind):
        return pa.large_list(_in_microseconds(kind.value_type))
    if pa.types.is_timestamp(kind):
        return pa.timestamp("us", kind.tz)
    return (
        pa.duration("us")
        if pa.types.is_duration(kind)
        else pa.time64("us")
        if pa.types.is_time64(kind)
        else kind
    )


def to_python(array: pa.Array) -> list[Any]:
    """Python's own times have no nanoseconds, and Arrow refuses to drop them unasked."""
    try:
        return list(array.to_pylist())
    except ValueError:
        return list(array.cast(_in_microseconds(array.type), safe=False).to_pylist())


def as_text(array: pa.Array) -> pa.Array:
    try:
        return array.cast(TEXT)
    except pa.ArrowException:
        return pa.array([None if value is None else plain_text(value) for value in to_python(array)], TEXT)


def common_type(first: pa.DataType, second: pa.DataType) -> pa.DataType:
    if first == second:
        return first
    try:
        schemas = [pa.schema([("value", first)]), pa.schema([("value", second)])]
        kind = pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    except pa.ArrowException:
        return TEXT
    return TEXT if kind.num_fields > MAX_COLUMNS else kind  # Then the keys are data.


def conform(array: pa.Array, kind: pa.DataType) -> pa.Array:
    """`array` as `kind`, which `common_type` gave."""
    if array.type == kind:
        return array
    if is_text(kind):
        return as_text(array).cast(kind)
    try:
        return array.cast(kind, safe=False)
    except pa.ArrowException:
        return pa.array(array.to_pylist(), kind)


def paths(fields: Iterable[pa.Field], prefix: str = "") -> Iterator[tuple[str, pa.DataType]]:
    """Every column, and every member of a struct as a dotted path."""
    for field in fields:
        yield prefix + field.name, field.type
        if pa.types.is_struct(field.type):
            yield from paths(field.type, f"{prefix}{field.name}.")


def top_column(names: Iterable[str], path: str) -> str | None:
    """The column that holds `path`. A column's own name may have dots in it."""
    holders = [name for name in names if path == name or path.startswith(name + ".")]
    return max(holders, key=len, default=None)


def descend(array: pa.Array, rest: str) -> pa.Array:
    while rest:
        members = [field.name for field in array.type] if pa.types.is_struct(array.type) else []
        member = top_column(members, rest)
        if member is None:
            return pa.nulls(len(array))
        array, rest = pc.struct_field(array, [members.index(member)]), rest[len(member) + 1 :]
    return array


def at_path(batch: pa.RecordBatch, path: str | None) -> pa.Array:
    """The values at a dotted path; nulls where the batch has no such path."""
    name = top_column(batch.schema.names, path) if path else None
    if path is None or name is None:
        return pa.nulls(batch.num_rows)
    return descend(batch.column(name), path[len(name) + 1 :])


def with_columns(batch: pa.RecordBatch, columns: dict[str, pa.Array]) -> pa.RecordBatch:
    return pa.RecordBatch.from_pydict(dict(zip(batch.schema.names, batch.columns, strict=True)) | columns)
