"""Filters worth comparing, for a table."""

import numpy as np

from inspector.analysis import grouping, pairing, repeats
from inspector.analysis.view import telling_fields
from inspector.engine.table import ScoredTable

_MOST_SIDES = 200


def suggestions(table: ScoredTable) -> tuple[list[str], tuple[str, str]]:
    """Each run, then each run by the user's most telling column; and two of them that share tasks."""
    rows = table.generations(np.arange(len(table)))
    found = {}
    fields = list(repeats.conditions(table)) or telling_fields(table)
    for by in (["run"], *(["run", field] for field in fields[:1])):
        for key, group in grouping.groups(table, rows, by)[:_MOST_SIDES]:
            if None not in key:
                found[grouping.filter_for(by, key)] = group
    texts, tasks = list(found), pairing.task_keys(table.dataset)
    pairs = ((a, b) for place, a in enumerate(texts[:20]) for b in texts[place + 1 : place + 21])
    for a, b in pairs:
        if np.isin(tasks[found[a]], tasks[found[b]]).any() and not np.isin(found[a], found[b]).any():
            return texts, (a, b)
    return texts, ("", "")
