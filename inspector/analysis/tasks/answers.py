"""All the answers to one task, with identical statements merged."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from inspector.analysis import grouping, pairing
from inspector.analysis.tasks.matrix import is_step, key_title
from inspector.core.records import Task
from inspector.derived.task_fields import statement_key
from inspector.engine.table import ScoredTable
from inspector.table.rows import Rows


@dataclass(eq=False)
class Answer:
    task: Task
    text: str | None  # The scored statement, or the whole completion where cceval gave none.
    matches: bool | None
    rows: list[int] = field(default_factory=list)
    givers: Counter[str] = field(default_factory=Counter)  # Rows by column, in the columns' order.


def rows_of_task(table: ScoredTable, row: int) -> Rows:
    tasks = pairing.task_keys(table.dataset)
    return table.generations(np.flatnonzero(tasks == tasks[row]))


def merged(table: ScoredTable, row: int, by: Sequence[str]) -> list[Answer]:
    """Of the task of `row`: the commonest first, or as they first appear where `by` has a training step."""
    rows = rows_of_task(table, row)
    if not len(rows):
        return []
    steps = [name for name in by if is_step(name)]
    givers: dict[int, list[str]] = {}
    for key, group in grouping.groups(table, rows, [*steps, *(name for name in by if name not in steps)]):
        for each in group.tolist():
            givers.setdefault(each, []).append(key_title(key))
    rows = np.array(list(givers))
    scores = (each.to_pylist() for each in table.cceval.take(rows, ["scored_completion", "em"]).values())
    found: dict[object, Answer] = {}
    for each, case, statement, em in zip(givers, table.dataset.cases(rows), *scores, strict=True):
        text = case.completion if statement is None else statement
        comparer = None if statement is None else table.profiles.comparer.for_kind(case.task.kind)
        same = None if text is None else statement_key(text, comparer.profile if comparer else "paper")
        answer = found.setdefault(
            (same, em, case.reference), Answer(case.task, text, None if em is None else bool(em))
        )
        answer.rows.append(each)
        answer.givers.update(givers[each])
    return list(found.values()) if steps else sorted(found.values(), key=lambda each: -len(each.rows))
