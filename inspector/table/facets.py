"""How many rows have each value of a field."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from inspector.table import filters, selection
from inspector.table.columns import Column, Labels, Numbers, Tags, as_labels
from inspector.table.filters import Clause
from inspector.table.rows import Mask

_MOST_RANKED = 50_000


@dataclass(frozen=True, slots=True)
class Facet:
    field: str
    counts: tuple[tuple[str, int], ...]  # The commonest values first.
    chosen: frozenset[str]


def value_counts(column: Column, among: Mask | None = None, most: int = 50) -> list[tuple[str, int]]:
    """Each value with the number of rows that have it. Long text has no values to count."""
    if isinstance(column, Tags):
        width = len(column.names) + 1
        keep = ~column.labels.missing() & (True if among is None else among[column.rows])
        pairs = np.sort(column.rows[keep] * width + column.labels.codes[keep])
        codes, labels = pairs[np.diff(pairs, prepend=-1) != 0] % width, column.labels
    elif isinstance(column, Labels | Numbers):
        labels = as_labels(column)
        codes = labels.codes if among is None else (labels.codes + 1) * among - 1
    else:
        return []
    names = labels.names
    counts = np.bincount(codes + 1, minlength=len(names) + 1)[1:]
    # Ties go by name, since the order in which scores arrive differs from run to run.
    ties = labels.ranks if len(names) <= _MOST_RANKED else np.arange(len(names))
    commonest = np.lexsort((ties, -counts))[:most]
    return [(names[int(code)].as_py(), int(counts[code])) for code in commonest if counts[code]]


def facet(table: selection.Table, field: str, clauses: Sequence[Clause], masks: Sequence[Mask]) -> Facet:
    """Counts leave out the field's own choices, so that its other values can still be added."""
    own = [filters.choices(clause, field) for clause in clauses]
    others = [mask for mask, mine in zip(masks, own, strict=True) if not mine]
    among = reduce(np.logical_and, others) if others else None
    chosen = frozenset(value for values in own for value in values)
    return Facet(field, tuple(value_counts(table.column(field), among)), chosen)
