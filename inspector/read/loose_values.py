"""Taking values from another tool's records, where any key may be missing or of another type."""

import math
from typing import Any

from inspector.read.chunks import Record
from inspector.table import schemas

_LONGEST_VALUE = 200


def record(value: Any) -> Record:
    return value if isinstance(value, dict) else {}


def number(value: Any) -> float | None:
    try:
        found = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return found if math.isfinite(found) else None


def short_values(values: Record) -> Record:
    """Those that are fit to filter and group by."""
    return {
        name: value
        for name, value in values.items()
        if isinstance(value, int | float)
        or (isinstance(value, str) and len(value) <= _LONGEST_VALUE and "\n" not in value)
    }


def at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def scalars(record: Any, *left_out: str) -> Record:
    """The members that fit in a cell."""
    members = record.items() if isinstance(record, dict) else ()
    return {k: v for k, v in members if k not in left_out and isinstance(v, str | int | float)}


def failed(error: Any) -> Record:
    """The fields of a request that gave no answer."""
    cause = schemas.plain_text(at(error, "message") or at(error, "code") or error)
    return {"completion": None, "note": f"the request failed: {cause}", "error": cause}


def answered(
    text: str | None, reasoning: object = None, otherwise: str = "the answer holds no text"
) -> Record:
    if reasoning and not text:
        return {"completion": None, "note": "the answer never left its reasoning", "reasoning": reasoning}
    fields: Record = {"completion": text} | ({"note": otherwise} if text is None else {})
    return fields | ({"reasoning": reasoning} if reasoning else {})


def stated(**fields: Any) -> Record:
    """Leaves out what the tool did not record, so that no column is empty."""
    return {name: value for name, value in fields.items() if value is not None}
