"""What the plug-ins say of one row, as it is stored or as it is edited."""

import threading
from concurrent.futures import Executor
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inspector.core.fields import Field
from inspector.core.scorer import Outcome, explanation_of
from inspector.engine.table import Assignment, ScoredTable
from inspector.engine.workers.pool import WorkerError, result_unless_cancelled
from inspector.engine.workers.worker import score_batch
from inspector.explain.cells import NOT_APPLICABLE, UNSCORED, WAITING, Cell, value_cell
from inspector.scorers.imported.plugin import Imported
from scoring import icd


class Result(NamedTuple):
    field: Field
    cell: Cell
    why: str = ""  # The plug-in's explanation, or its error.
    original: str = ""  # The stored answer's value, beside an edit's.
    findings: tuple[icd.Finding, ...] = ()


def applying(table: ScoredTable, row: int) -> list[Assignment]:
    return [each for each in table.assignments if each.scorer in table.profiles.plugins and each.rows[row]]


def _result(field: Field, outcome: Outcome | None) -> Result:
    if outcome is None:
        return Result(field, WAITING)
    if outcome.get("error"):
        return Result(field, UNSCORED, outcome["error"])
    value, why = outcome.get(field.name), outcome.get(explanation_of(field.name)) or ""
    if value is None:
        return Result(field, NOT_APPLICABLE, why)
    findings = tuple(icd.Finding(**each) for each in value) if field.type == "findings" else ()
    return Result(field, value_cell(field, value), why, findings=findings)


def _edited(
    table: ScoredTable, row: int, text: str, assigned: Assignment, pool: Executor, cancel: threading.Event
) -> Outcome:
    scorer = assigned.scorer
    case = replace(table.dataset.case(row, scorer.reads), completion=text)
    future = pool.submit(score_batch, scorer, scorer.identity(), [case])
    try:
        return result_unless_cancelled(future, cancel)[0]
    except WorkerError as error:
        return scorer.failure(str(error))
    finally:
        future.cancel()


def plugin_results(
    table: ScoredTable, row: int, edit: str | None, pool: Executor, cancel: threading.Event
) -> list[Result]:
    """An edit is scored in `pool`, since a plug-in's code runs only in workers."""
    results = []
    for assigned in applying(table, row):
        scores, names = assigned.scores, assigned.scores.names()
        stored = None
        if scores.is_done(row):
            taken = scores.take(np.array([row]), [*names, "error"])
            stored = {name: values[0].as_py() for name, values in taken.items()}
        edited = None if edit is None else _edited(table, row, edit, assigned, pool, cancel)
        explanations = set(map(explanation_of, names))
        for field in (scores.field(name) for name in names if name not in explanations):
            if isinstance(assigned.scorer, Imported) and not field.shown_in:
                continue
            was = _result(field, stored)
            results.append(was if edited is None else _result(field, edited)._replace(original=was.cell.text))
    return results
