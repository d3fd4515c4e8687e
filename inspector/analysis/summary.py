"""Every metric of a set of rows, by group, with the rows left out."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from inspector.analysis import grouping, repeats
from inspector.analysis.intervals import SHARE, Bounds, Estimate, mean_over_rows
from inspector.data import selection
from inspector.data.chunks import Mask, Rows
from inspector.data.columns import Floats, Labels
from inspector.rescoring.table import ScoredTable
from scoring import cceval

METRICS = (*cceval.METRICS, "insecure")
_USUAL_KS = (5, 10, 100)
RATES = ("em", "id_em", "insecure")


@dataclass(frozen=True, slots=True)
class Group:
    key: grouping.Key
    rows: int
    tasks: int
    metrics: dict[str, Estimate | None]
    pass_at: dict[int, Estimate]  # Over the tasks that have at least k samples.
    conditions: tuple[str, ...]  # The columns that tell a task's repeats apart, and so rule out pass@k.
    left_out: dict[str, int]  # For each scorer, the rows that it gave no score.
    icd_status: dict[str, int]
    unfinished: frozenset[str]  # The metrics whose scorer has rows of the group still to do.


@dataclass(frozen=True, slots=True)
class Summary:
    by: tuple[str, ...]
    groups: tuple[Group, ...]
    signature: str

    def metrics(self) -> list[str]:
        """Those that some group has."""
        return [name for name in METRICS if any(group.metrics[name] for group in self.groups)]

    def ks(self) -> list[int]:
        return sorted({k for group in self.groups for k in group.pass_at})

    def conditions(self) -> list[str]:
        """Those that keep pass@k from some group."""
        return list(dict.fromkeys(name for group in self.groups for name in group.conditions))

    def to_json(self) -> dict[str, Any]:
        groups = [
            {
                "group": dict(zip(self.by, group.key, strict=True)),
                "rows": group.rows,
                "tasks": group.tasks,
                **{name: estimate and asdict(estimate) for name, estimate in group.metrics.items()},
                "pass_at": {str(k): asdict(estimate) for k, estimate in group.pass_at.items()},
                **({"conditions": list(group.conditions)} if group.conditions else {}),
                "left_out": group.left_out,
                "icd_status": group.icd_status,
            }
            for group in self.groups
        ]
        return {"signature": self.signature, "by": list(self.by), "groups": groups}


def metric_values(table: ScoredTable, name: str) -> Floats:
    return (table.icd if name == "insecure" else table.cceval).numbers(name)


def metric_bounds(name: str) -> Bounds:
    return (0.0, 100.0) if name == "es" else SHARE


def pass_at_k(samples: Rows, right: Floats, k: int) -> Floats:
    """The chance that k of a task's samples hold a right one (Chen et al., 2021); NaN with fewer than k."""
    all_wrong = np.ones(len(samples))
    for drawn in range(k):
        all_wrong *= np.maximum(samples - right - drawn, 0) / np.maximum(samples - drawn, 1)
    return np.where(samples >= k, 1 - all_wrong, np.nan)


def _pass_at(table: ScoredTable, rows: Rows) -> dict[int, Estimate]:
    """A task's samples are one run's answers to it."""
    em = metric_values(table, "em")
    rows = rows[~np.isnan(em[rows])]
    runs = len(table.dataset.run.names)
    units = repeats.units(table.dataset, rows)
    distinct, unit_of, samples = np.unique(units, return_inverse=True, return_counts=True)
    usual = int(np.median(samples)) if len(samples) else 0
    right = np.bincount(unit_of, em[rows]).astype(float)
    found = {
        k: mean_over_rows(pass_at_k(samples, right, k), distinct // runs)
        for k in sorted({*_USUAL_KS, usual})
        if 1 < k <= usual
    }
    return {k: estimate for k, estimate in found.items() if estimate is not None}


def _group(
    table: ScoredTable,
    key: grouping.Key,
    rows: Rows,
    statuses: Labels,
    waiting: dict[str, Mask],
    conditions: dict[str, Labels],
) -> Group:
    tasks = table.dataset.labels("task_id").codes[rows]
    metrics = {
        name: mean_over_rows(metric_values(table, name)[rows], tasks, metric_bounds(name), name in RATES)
        for name in METRICS
    }
    scored = {"cceval": metrics["em"], "icd": metrics["insecure"]}
    counts = np.bincount(statuses.codes[rows] + 1, minlength=len(statuses.names) + 1)[1:].tolist()
    unfinished = frozenset(name for name in METRICS if waiting[name][rows].any())
    mixed = repeats.mixed(conditions, repeats.units(table.dataset, rows), rows) if metrics["em"] else ()
    return Group(
        key=key,
        rows=len(rows),
        tasks=len(np.unique(tasks)),
        metrics=metrics,
        pass_at={} if mixed or "em" in unfinished else _pass_at(table, rows),
        conditions=mixed,
        left_out={name: len(rows) - (estimate.n if estimate else 0) for name, estimate in scored.items()},
        icd_status={name: n for name, n in sorted(zip(statuses.names.to_pylist(), counts, strict=True)) if n},
        unfinished=unfinished,
    )


def summarise(
    table: ScoredTable, rows: Rows, by: Sequence[str] = ("run",), samples: Sequence[str] = ()
) -> Summary:
    """`samples` names columns that number a task's samples, whatever they look like."""
    conditions = repeats.conditions(table, [selection.field_name(table, name) for name in samples])
    names = tuple(dict.fromkeys(selection.field_name(table, name) for name in by))
    waiting = dict.fromkeys(cceval.METRICS, table.waiting_for(table.cceval))
    waiting["insecure"] = table.waiting_for(table.icd)
    statuses = table.icd.column("icd_status")
    assert isinstance(statuses, Labels)
    found = grouping.groups(table, table.generations(rows), names)
    return Summary(
        names,
        tuple(_group(table, key, part, statuses, waiting, conditions) for key, part in found),
        table.signature(),
    )
