"""Dividing the rows that are still to do into batches."""

from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from inspector.core.records import Case
from inspector.engine.table import Assignment, ScoredTable
from inspector.table.rows import Mask, Rows

_FEWEST_ROWS = 200  # A smaller batch is not worth a worker's start.


@dataclass(frozen=True, eq=False)
class Batch:
    assignment: Assignment
    rows: Rows
    cases: list[Case]
    keys: list[bytes]  # For the cache; empty without one.
    attempts: int = 0

    def part(self, picked: list[int]) -> "Batch":
        keys = [self.keys[index] for index in picked] if self.keys else []
        return replace(self, rows=self.rows[picked], cases=[self.cases[index] for index in picked], keys=keys)


class Backlog:
    """Hands out each row once to each scorer that applies to it."""

    def __init__(
        self, table: ScoredTable, assignments: list[Assignment], among: Mask | None, jobs: int
    ) -> None:
        self._languages = table.dataset.labels("language").codes
        self._todo = {
            each: each.rows & ~each.scores.done() & (True if among is None else among)
            for each in sorted(assignments, key=lambda each: each.scorer.starts_slowly)
        }
        self._jobs = jobs
        self._queue = self._divide(True)
        self._preferred: deque[tuple[Assignment, Rows]] = deque()
        self.total = sum(int(todo.sum()) for todo in self._todo.values())

    def prefer(self, rows: Mask) -> None:
        """Every scorer does these before any does the rest."""
        self._preferred = deque() if rows.all() else self._divide(rows)

    def _divide(self, among: Mask | bool) -> deque[tuple[Assignment, Rows]]:
        parts: deque[tuple[Assignment, Rows]] = deque()
        for assignment, todo in self._todo.items():
            rows = np.flatnonzero(todo & among)
            size = min(assignment.scorer.batch_rows, max(-(-len(rows) // self._jobs), _FEWEST_ROWS))
            split = self._split(assignment, rows, size)
            if (
                assignment.scorer.starts_slowly and split
            ):  # Or one worker would do the last while the rest wait.
                split[-1:] = np.array_split(split[-1], min(self._jobs, -(-len(split[-1]) // _FEWEST_ROWS)))
            parts.extend((assignment, part) for part in split)
        return parts

    def _split(self, assignment: Assignment, rows: Rows, size: int) -> list[Rows]:
        languages = self._languages[rows] if assignment.scorer.starts_slowly else np.zeros(len(rows))
        groups = [rows[languages == language] for language in np.unique(languages)]
        parts = [part for group in groups for part in np.array_split(group, -(-len(group) // size))]
        return sorted(parts, key=lambda part: int(part[0]))

    def _claim(self, assignment: Assignment, rows: Rows) -> Rows:
        rows = rows[self._todo[assignment][rows]]
        self._todo[assignment][rows] = False
        return rows

    def next(self) -> tuple[Assignment, Rows] | None:
        while queue := self._preferred or self._queue:
            assignment, rows = queue.popleft()
            if len(rows := self._claim(assignment, rows)):
                return assignment, rows
        return None

    def next_among(self, wanted: Rows) -> tuple[Assignment, Rows] | None:
        for assignment, todo in self._todo.items():
            if len(rows := wanted[todo[wanted]]):
                return assignment, self._claim(assignment, self._split(assignment, rows, len(rows))[0])
        return None
