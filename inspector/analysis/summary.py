"""The metrics of a set of rows, by group, with the rows left out."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from inspector.analysis import grouping, metrics, repeats
from inspector.analysis.intervals import Estimate, Grouped, mean_over_rows
from inspector.analysis.metrics import Metric
from inspector.engine.table import ScoredTable
from inspector.table.columns import Floats, Labels
from inspector.table.filtering import selection
from inspector.table.rows import Rows

HEADLINE = "em"  # Its pass@k is the group's own in the JSON.
_USUAL_KS = (5, 10, 100)
_GROUP_KEYS = ("group", "rows", "tasks", "pass_at", "conditions", "left_out", "icd_status")

PassAt = dict[int, Estimate]  # Over the tasks that have at least k samples.


@dataclass(frozen=True, slots=True)
class Group:
    key: grouping.Key
    rows: int
    tasks: int
    metrics: dict[str, Estimate | None]
    pass_at: dict[str, PassAt]  # By metric.
    conditions: tuple[str, ...]  # The columns that tell a task's repeats apart, and so rule out pass@k.
    left_out: dict[str, int]  # For each scorer or column, the rows that it gave no score.
    icd_status: dict[str, int]
    unfinished: frozenset[str]  # The metrics whose scorer has rows of the group still to do.
    members: Rows = field(compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Summary:
    by: tuple[str, ...]
    groups: tuple[Group, ...]
    shown: tuple[Metric, ...]  # Those asked for, or else the usual ones that some group has.
    signature: str

    def ks(self, metric: str) -> list[int]:
        return sorted({k for group in self.groups for k in group.pass_at.get(metric, ())})

    def conditions(self) -> list[str]:
        """Those that keep pass@k from some group."""
        return list(dict.fromkeys(name for group in self.groups for name in group.conditions))

    def to_json(self) -> dict[str, Any]:
        return {
            "signature": self.signature,
            "by": list(self.by),
            "groups": list(map(self._json, self.groups)),
        }

    def _json(self, group: Group) -> dict[str, Any]:
        pass_at = {
            name: {str(k): asdict(e) for k, e in found.items()} for name, found in group.pass_at.items()
        }
        estimates = {
            f"metric_{name}" if name in _GROUP_KEYS else name: estimate
            and asdict(estimate) | ({"pass_at": pass_at[name]} if pass_at.get(name) else {})
            for name, estimate in group.metrics.items()
        }
        return {
            "group": dict(zip(self.by, group.key, strict=True)),
            "rows": group.rows,
            "tasks": group.tasks,
            **estimates,
            "pass_at": pass_at.get(HEADLINE, {}),
            **({"conditions": list(group.conditions)} if group.conditions else {}),
            "left_out": group.left_out,
            "icd_status": group.icd_status,
        }


def origin(metric: Metric) -> str:
    """Its scorer's name, or its own for a column."""
    return metric.scores.scorer.name if metric.scores else metric.name


def pass_at_k(samples: Rows, right: Floats, k: int) -> Floats:
    """The chance that k of a task's samples hold a right one (Chen et al., 2021); NaN with fewer than k."""
    all_wrong = np.ones(len(samples))
    for drawn in range(k):
        all_wrong *= np.maximum(samples - right - drawn, 0) / np.maximum(samples - drawn, 1)
    return np.where(samples >= k, 1 - all_wrong, np.nan)


def _pass_at(table: ScoredTable, rows: Rows, values: Floats) -> PassAt:
    """A task's samples are one run's answers to it."""
    rows = rows[~np.isnan(values[rows])]
    runs = len(table.dataset.run.names)
    units = repeats.units(table.dataset, rows)
    distinct, unit_of, samples = np.unique(units, return_inverse=True, return_counts=True)
    usual = int(np.median(samples)) if len(samples) else 0
    right = np.bincount(unit_of, values[rows]).astype(float)
    found = {
        k: mean_over_rows(pass_at_k(samples, right, k), distinct // runs)
        for k in sorted({*_USUAL_KS, usual})
        if 1 < k <= usual
    }
    return {k: estimate for k, estimate in found.items() if estimate is not None}


def summarise(
    table: ScoredTable,
    rows: Rows,
    by: Sequence[str] = ("run",),
    samples: Sequence[str] = (),
    asked: Sequence[str] = (),
) -> Summary:
    """The usual metrics and those `asked` for. `samples` names columns that number a task's samples."""
    conditions = repeats.conditions(table, [selection.field_name(table, name) for name in samples])
    names = tuple(dict.fromkeys(selection.field_name(table, name) for name in by))
    waiting = {scores: table.waiting_for(scores) for scores in table.scores.values()}  # Before any is read.
    wanted = {each.name: each for each in (metrics.metric(table, name) for name in asked)}
    measured = {each.name: each for each in metrics.usual(table)} | wanted
    leading = {origin(each): name for name, each in reversed(measured.items())}
    sampled = [
        each
        for name, each in measured.items()
        if each.field.is_binary
        and (name in wanted or (name in leading.values() and each.field.better != "lower"))
    ]
    statuses, task_codes = table.column("icd_status"), table.dataset.labels("task_id").codes
    assert isinstance(statuses, Labels)
    parts = grouping.groups(table, table.generations(rows), names)
    grouped = Grouped([part for _, part in parts], task_codes)
    tasks = grouped.tasks()
    estimates = {
        name: grouped.means(each.values, each.bounds, each.field.is_binary) for name, each in measured.items()
    }
    late = {scores: grouped.count(mask) for scores, mask in waiting.items()}
    status_counts = {
        name: grouped.count(statuses.among([name])) for name in sorted(statuses.names.to_pylist())
    }
    sources = dict.fromkeys(map(origin, measured.values()))

    def group(place: int, key: grouping.Key, part: Rows) -> Group:
        found = {name: each[place] for name, each in estimates.items()}
        unfinished = frozenset(n for n, each in measured.items() if each.scores and late[each.scores][place])
        rates = [each for each in sampled if found[each.name]]
        repeated = tasks[place] < len(part)
        mixed = (
            repeats.mixed(conditions, repeats.units(table.dataset, part), part) if rates and repeated else ()
        )
        return Group(
            key=key,
            rows=len(part),
            tasks=tasks[place],
            metrics=found,
            pass_at={
                each.name: _pass_at(table, part, each.values) if repeated else {}
                for each in rates
                if not mixed and each.name not in unfinished
            },
            conditions=mixed,
            left_out={source: len(part) - getattr(found[leading[source]], "n", 0) for source in sources},
            icd_status={name: counts[place] for name, counts in status_counts.items() if counts[place]},
            unfinished=unfinished,
            members=part,
        )

    groups = tuple(group(place, *each) for place, each in enumerate(parts))
    present = (each for name, each in measured.items() if any(group.metrics[name] for group in groups))
    columns = metrics.signature(table, [each for each in wanted.values() if not each.scores])
    return Summary(names, groups, tuple(wanted.values() or present), f"{table.signature()} {columns}".strip())
