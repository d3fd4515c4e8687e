"""Looking into JSON whose shape is not certain."""

import contextlib
import json
from typing import Any


def loaded(value: object) -> Any:
    """JSON text as its value, or None if it is broken. Anything else stays as it is."""
    if not isinstance(value, str | bytes):
        return value
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(value)
    return None


def member(value: object, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def items(value: object, *keys: str) -> list[Any]:
    found = member(value, *keys)
    return found if isinstance(found, list) else []
