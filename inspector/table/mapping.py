"""Which of a file's columns holds which field."""

from collections.abc import Mapping

MAPPABLE_FIELDS = ("task_id", "run", "language", "prompt", "context", "reference", "completion")

# Two entries of a mapping hold a value, not a column: for the rows that have none of their own.
DEFAULT_LANGUAGE = "default_language"
DEFAULT_RUN = "default_run"

Columns = Mapping[str, str]
"""From a field to a column or dotted path. An empty path says that the file has no such field."""


def derived(field: str) -> str:
    """The name of a column that a layout's `prepare` adds; no file is likely to have it."""
    return f"\0{field}"
