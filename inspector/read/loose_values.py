"""Taking values from another tool's records, where any key may be missing or of another type."""

from typing import Any

from inspector.read.chunks import Record
from inspector.table import schemas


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


def answered(text: str | None, reasoning: str | None, otherwise: str = "the answer holds no text") -> Record:
    if reasoning and not text:
        return {"completion": None, "note": "the answer never left its reasoning", "reasoning": reasoning}
    fields: Record = {"completion": text} | ({"note": otherwise} if text is None else {})
    return fields | ({"reasoning": reasoning} if reasoning else {})


def stated(**fields: Any) -> Record:
    """Leaves out what the tool did not record, so that no column is empty."""
    return {name: value for name, value in fields.items() if value is not None}
