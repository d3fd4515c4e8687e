"""Completing the term of a filter that is being typed."""

import re

from inspector.table.filtering import facets, filters, selection
from inspector.table.filtering.filters import FilterError

_LAST_TERM = re.compile(r"(?:^|\s)-?(?:([^\s:\"']+):(?:[^\s,]+,)*)?([^\s,:\"']*)$")
_MOST_HINTS = 50
_MOST_VALUES = 5000


def hints(table: selection.Table, typed: str) -> tuple[int, list[str]]:
    """Where in `typed` the last word starts, and what could stand there."""
    last = _LAST_TERM.search(typed)
    if last is None or last[0].strip() in ("OR", "AND"):
        return len(typed), []
    field, word = last[1], last[2].lower()
    if field is None:
        candidates = [f"{filters.quote_field(name)}:" for name in table.fields()]
    else:
        try:
            column = table.column(selection.field_name(table, field))
        except FilterError:
            return len(typed), []
        candidates = [
            filters.quote_value(value) for value, _ in facets.value_counts(column, most=_MOST_VALUES)
        ]
    fitting = [each for each in candidates if word in each.lower()]
    fitting.sort(key=lambda each: not each.lower().startswith(word))
    return last.start(2), [] if [each.lower() for each in fitting] == [word] else fitting[:_MOST_HINTS]
