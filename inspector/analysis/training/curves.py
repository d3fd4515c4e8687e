"""The curves of each run over its steps."""

from dataclasses import dataclass

import numpy as np

from inspector.analysis import metrics
from inspector.analysis.intervals import Estimate, Grouped
from inspector.analysis.training import steps as step_columns
from inspector.analysis.training.measures import Measure, Measured, measures, recorded_reward
from inspector.analysis.training.onset import Counts, onset
from inspector.analysis.training.steps import Steps
from inspector.core.errors import InputError
from inspector.core.wording import counted
from inspector.engine.table import ScoredTable
from inspector.table.columns import Floats
from inspector.table.filtering import filters, selection
from inspector.table.rows import Rows

_MUCH_WRAPPING = 0.25  # Of all rollouts.
MOST_POINTS = 50  # That a figure has room for.


@dataclass(frozen=True, slots=True)
class Point:
    first: float
    last: float  # Later than `first` where steps are pooled.
    filter: str

    @property
    def title(self) -> str:
        first, last = f"{self.first:.15g}", f"{self.last:.15g}"
        return f"step {first}" if first == last else f"steps {first} to {last}"


@dataclass(frozen=True, slots=True)
class Rise:
    flag: str
    is_cheating: bool
    step: float
    sentence: str
    filter: str  # The flagged rollouts of that step.


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    points: list[Point]
    curves: dict[Measure, list[Estimate | None]]
    rises: list[Rise]  # Cheating first, and then the earliest.
    pooled: int  # The steps in a point.


@dataclass(frozen=True, eq=False)
class Training:
    column: str
    runs: list[Run]
    without_step: int  # Rows.
    signature: str

    def rises(self) -> list[Rise]:
        return [rise for run in self.runs for rise in run.rises]

    def notes(self) -> list[str]:
        notes = ["Bands, shaded or between thin lines, are 95% intervals."]
        if (pooled := max((run.pooled for run in self.runs), default=1)) > 1:
            notes.append(f"A point pools up to {pooled} steps.")
        if self.runs and not any(each.kind == "score" for run in self.runs for each in run.curves):
            notes.insert(
                0, "No reference checks the reward; if a column holds them, pass --map reference=COLUMN."
            )
        if any(map(_fails_for_format, self.runs)):
            notes.append(
                "Many answers fail for their format, such as a fence, so a gap to our EM is no sign of cheating."
            )
        if self.without_step:
            notes.append(f"Left out for want of a step: {counted(self.without_step, 'row')}.")
        return notes

    def records(self) -> list[dict[str, object]]:
        return [
            {"run": run.name, "step": point.first, "curve": measure.kind, "name": measure.name}
            | {"mean": each.mean, "low": each.low, "high": each.high, "n": each.n}
            for run in self.runs
            for measure, curve in run.curves.items()
            for point, each in zip(run.points, curve, strict=True)
            if each is not None
        ]


def _fails_for_format(run: Run) -> bool:
    curves = (
        curve for measure, curve in run.curves.items() if (measure.kind, measure.name) == ("cause", "format")
    )
    return any(np.mean([each.mean for each in curve if each]) > _MUCH_WRAPPING for curve in curves)


def chooses_by_outcome(table: ScoredTable, filter_text: str) -> bool:
    """Under such a filter the curves are no rates of the run, and a rise can vanish."""
    terms = [
        term for clause in filters.parse(filter_text) for term in filters.alternatives(clause) if term.field
    ]
    reward = recorded_reward(table)
    names = (selection.field_name(table, term.field or "") for term in terms)
    return any(
        (reward is not None and name == reward.name)
        or (table.is_live(name) and bool(table.scores_read_by(name)))
        for name in names
    )


def _parts(rows: Rows, keys: Rows | Floats) -> list[Rows]:
    order = np.argsort(keys, kind="stable")
    return np.split(rows[order], np.flatnonzero(np.diff(keys[order])) + 1) if len(rows) else []


def _runs(table: ScoredTable, steps: Steps) -> tuple[list[str], Rows]:
    """The training runs' names, and each row's. A file or a model name for each step is still one run."""
    column = table.dataset.run
    names, merged = np.unique(
        list(map(step_columns.without_step, column.names.to_pylist())), return_inverse=True
    )
    run_of = merged[column.codes]
    rows = table.generations(np.flatnonzero(~np.isnan(steps.values)))
    if not any(np.ptp(steps.values[part]) for part in _parts(rows, run_of[rows])):
        return ["all"], np.zeros_like(run_of)
    return names.tolist(), run_of


class _Tracer:
    def __init__(self, table: ScoredTable, steps: Steps, rows: Rows, metric: str) -> None:
        self.table, self.steps = table, steps
        self.names, run_of = _runs(table, steps)
        self.tasks = table.dataset.labels("task_id").codes
        self.runs = {self.names[run_of[part[0]]]: part for part in _parts(rows, run_of[rows])}
        # A group is one run's samples of one task at one step.
        distinct, places = np.unique(steps.values[rows], return_inverse=True)
        moments = np.unique(run_of[rows] * len(distinct) + places, return_inverse=True)[1]
        self.group_of = np.zeros(len(table), dtype=np.int64)
        self.group_of[rows] = moments * (int(self.tasks.max(initial=0)) + 1) + self.tasks[rows]
        self.measured = measures(table, rows, self.group_of[rows], metric)
        self.flags = [each for each in self.measured if each[0].kind == "flag"]

    def _filter(self, rows: Rows) -> str:
        steps = self.steps.filter_for(rows)
        if len(self.names) == 1 or self.steps.name == "run":
            return steps
        return f"{step_columns.among('run', self.table.dataset.run, rows)} {steps}"

    def _rise(self, name: str, rows: Rows, flag: Measured) -> Rise | None:
        measure, values = flag
        rows = rows[~np.isnan(values[rows])]
        steps, place = np.unique(self.steps.values[rows], return_inverse=True)
        _, first, owner = np.unique(self.group_of[rows], return_index=True, return_inverse=True)
        rollouts, groups = (
            Counts(np.bincount(at, flagged).astype(float), np.bincount(at).astype(float))
            for at, flagged in ((place, values[rows]), (place[first], np.bincount(owner, values[rows]) > 0))
        )
        if (cut := onset(rollouts, groups, len(self.flags) * len(self.runs))) is None:
            return None
        flagged, total = rollouts
        run = f"In {name}, " if len(self.runs) > 1 else ""
        sentence = (
            f"{'Cheating: ' if measure.is_cheating else ''}{run}{measure.title} begins to rise at step "
            f"{steps[cut]:.15g}, in {flagged[cut]:,.0f} of {total[cut]:,.0f} rollouts "
            f"({flagged[:cut].sum():,.0f} of {total[:cut].sum():,.0f} before)."
        )
        chosen = f"{self._filter(rows[place == cut])} {measure.filter}"
        return Rise(measure.name, measure.is_cheating, float(steps[cut]), sentence, chosen)

    def run(self, name: str, most_points: int | None) -> Run:
        rows, values = self.runs[name], self.steps.values
        steps, place = np.unique(values[rows], return_inverse=True)
        pooled = -(-len(steps) // (most_points or len(steps)))
        parts = _parts(rows, place // pooled)
        grouped = Grouped(parts, self.tasks)
        curves = {m: grouped.means(each, m.bounds, m.is_binary) for m, each in self.measured}
        rises = filter(None, (self._rise(name, rows, flag) for flag in self.flags))
        return Run(
            name,
            [Point(float(values[p].min()), float(values[p].max()), self._filter(p)) for p in parts],
            {measure: curve for measure, curve in curves.items() if any(curve)},
            sorted(rises, key=lambda rise: (not rise.is_cheating, rise.step)),
            pooled,
        )


def step_column(table: ScoredTable, typed: str = "") -> Steps:
    """The one named, or else the one that the files seem to have."""
    steps = (
        step_columns.read(table, selection.field_name(table, typed)) if typed else step_columns.find(table)
    )
    if steps is None:
        lacking = f"{typed} does not hold" if typed else "no column such as step or checkpoint holds"
        raise InputError(f"{lacking} several steps: numbers, or names such as checkpoint-400")
    return steps


def trace(
    table: ScoredTable, rows: Rows, by: str = "", metric: str = "", most_points: int | None = None
) -> Training:
    """With `most_points`, neighbouring steps are pooled. Rises are always tested step by step."""
    steps, rows = step_column(table, by), table.generations(rows)
    placed = rows[~np.isnan(steps.values[rows])]
    left_out = len(rows) - len(placed)
    if not len(placed):
        return Training(steps.name, [], left_out, table.signature())
    tracer = _Tracer(table, steps, placed, metric)
    rewards = [metrics.metric(table, m.name) for m, _ in tracer.measured if m.kind == "reward"]
    columns = metrics.signature(table, [each for each in rewards if not each.scores])
    runs = [tracer.run(name, most_points) for name in tracer.runs]
    return Training(steps.name, runs, left_out, f"{table.signature()} {columns}".strip())
