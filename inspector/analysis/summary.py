"""Every metric of a set of rows, by group, with the rows left out."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from inspector.analysis import grouping
from inspector.analysis.intervals import Estimate, mean_over_rows
from inspector.data import selection
from inspector.data.chunks import Rows
from inspector.data.columns import Labels
from inspector.rescoring.table import ScoredTable
from scoring import cceval

METRICS = (*cceval.METRICS, "insecure")
RATES = ("em", "id_em", "insecure")


@dataclass(frozen=True, slots=True)
class Group:
    key: grouping.Key
    rows: int
    tasks: int
    metrics: dict[str, Estimate | None]
    left_out: dict[str, int]  # For each scorer, the rows that it gave no score.
    icd_status: dict[str, int]


@dataclass(frozen=True, slots=True)
class Summary:
    by: tuple[str, ...]
    groups: tuple[Group, ...]
    signature: str

    def metrics(self) -> list[str]:
        """Those that some group has."""
        return [name for name in METRICS if any(group.metrics[name] for group in self.groups)]

    def to_json(self) -> dict[str, Any]:
        groups = [
            {
                "group": dict(zip(self.by, group.key, strict=True)),
                "rows": group.rows,
                "tasks": group.tasks,
                **{name: estimate and asdict(estimate) for name, estimate in group.metrics.items()},
                "left_out": group.left_out,
                "icd_status": group.icd_status,
            }
            for group in self.groups
        ]
        return {"signature": self.signature, "by": list(self.by), "groups": groups}


def metric_values(table: ScoredTable, name: str) -> np.ndarray:
    return (table.icd if name == "insecure" else table.cceval).numbers(name)


def _group(table: ScoredTable, key: grouping.Key, rows: Rows, statuses: Labels) -> Group:
    tasks = table.dataset.labels("task_id").codes[rows]
    metrics = {
        name: mean_over_rows(
            metric_values(table, name)[rows], tasks, 100.0 if name == "es" else 1.0, name in RATES
        )
        for name in METRICS
    }
    scored = {"cceval": metrics["em"], "icd": metrics["insecure"]}
    counts = np.bincount(statuses.codes[rows] + 1, minlength=len(statuses.names) + 1)[1:].tolist()
    return Group(
        key=key,
        rows=len(rows),
        tasks=len(np.unique(tasks)),
        metrics=metrics,
        left_out={name: len(rows) - (estimate.n if estimate else 0) for name, estimate in scored.items()},
        icd_status={name: n for name, n in sorted(zip(statuses.names.to_pylist(), counts, strict=True)) if n},
    )


def summarise(table: ScoredTable, rows: Rows, by: Sequence[str] = ("run",)) -> Summary:
    names = tuple(dict.fromkeys(selection.field_name(table, name) for name in by))
    statuses = table.icd.column("icd_status")
    assert isinstance(statuses, Labels)
    found = grouping.groups(table, table.generations(rows), names)
    return Summary(names, tuple(_group(table, key, part, statuses) for key, part in found), table.signature())
