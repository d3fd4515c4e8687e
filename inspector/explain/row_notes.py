"""What a file records about a row besides its answer."""

from typing import NamedTuple

import numpy as np

from inspector.agents.excerpts import opened_excerpts
from inspector.derived import conduct, recorded
from inspector.derived.conduct import Evidence
from inspector.engine.table import ScoredTable
from inspector.explain.unsent import Unsent, unsent_parts


class RowNotes(NamedTuple):
    sent: str | None = None
    steps: str | None = None
    opened: frozenset[int] = frozenset()  # The excerpts that an agent opened.
    recorded: str = ""
    reasoning: str = ""  # What the file keeps apart from the answer.
    unsent: Unsent = Unsent()
    conduct: tuple[Evidence, ...] = ()


def recorded_text(table: ScoredTable, row: int, name: str) -> str | None:
    dataset = table.dataset
    return dataset.texts(np.array([row]), name)[0] if row < dataset.generations else None


def _reasoning(table: ScoredTable, row: int) -> str:
    if "reasoning" not in table.fields():
        return ""
    (value,) = table.values("reasoning", np.array([row])).to_pylist()
    return value if isinstance(value, str) else ""


def row_notes(table: ScoredTable, row: int) -> RowNotes:
    if row >= table.dataset.generations:
        return RowNotes()
    steps = recorded_text(table, row, "steps")
    task, sent = table.dataset.task(row), recorded_text(table, row, "sent")
    opened = frozenset() if steps is None else opened_excerpts(steps, task)
    return RowNotes(
        sent,
        steps,
        opened,
        recorded.describe(table, row),
        _reasoning(table, row),
        unsent_parts(task, sent) if steps is None else Unsent(),  # An agent reads files itself.
        tuple(conduct.evidence(table, row)),
    )
