"""Which of several groups is the best, and which the paired test cannot tell from it."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from inspector.analysis.comparing.paired import TIE, exact_p
from inspector.analysis.metrics import Metric
from inspector.table.columns import Floats
from inspector.table.rows import Mask, Rows

LEVEL = 0.05

Mark = Literal["best", "tied", "untested", "worse"]


def holm_rejects(p_values: Floats) -> Mask:
    """Holm's step-down procedure (1979), which holds for tests that depend on each other."""
    order = np.argsort(p_values, kind="stable")
    rejected = np.empty(len(order), dtype=bool)
    rejected[order] = np.logical_and.accumulate(p_values[order] * np.arange(len(order), 0, -1) <= LEVEL)
    return rejected


def p_values_against(best: int, groups: Sequence[Rows], values: Floats, task_keys: Rows) -> Floats:
    """Those of `paired.compare`, for all groups at once. NaN where no scored task is shared."""
    rows = np.concatenate(groups)
    owners = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    known = ~np.isnan(values[rows])
    rows, owners = rows[known], owners[known]
    tasks, task_of = np.unique(task_keys[rows], return_inverse=True)
    units, unit_of = np.unique(owners * len(tasks) + task_of, return_inverse=True)
    means = np.bincount(unit_of, values[rows]) / np.bincount(unit_of)
    owner, task = np.divmod(units, len(tasks))
    of_best = np.full(len(tasks), np.nan)
    of_best[task[owner == best]] = means[owner == best]
    gap, tie = means - of_best[task], TIE * np.maximum(np.abs(means), np.abs(of_best[task]))
    counts = (
        np.bincount(owner[mask], minlength=len(groups)).tolist()
        for mask in (gap > tie, gap < -tie, ~np.isnan(gap))
    )
    return np.array([exact_p(up, down) if pairs else np.nan for up, down, pairs in zip(*counts, strict=True)])


def marks(metric: Metric, groups: Sequence[Rows], means: Sequence[float], task_keys: Rows) -> list[Mark]:
    """Equal means are all the best, and the rest are tested against the first of them."""
    merit = np.array(means) * (-1 if metric.field.better == "lower" else 1)
    is_best = np.isclose(merit, merit.max(), rtol=TIE, atol=0)
    p_values = p_values_against(int(is_best.argmax()), groups, metric.values, task_keys)
    tested = ~is_best & ~np.isnan(p_values)
    worse = np.zeros(len(groups), dtype=bool)
    worse[tested] = holm_rejects(p_values[tested])
    found: list[Mark] = np.select([is_best, worse, tested], ["best", "worse", "tied"], "untested").tolist()
    return found
