"""A summary's groups arranged as rows and columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from inspector.analysis import empty_answers, grouping, metrics, pairing, summary_text
from inspector.analysis.grouping import Key
from inspector.analysis.intervals import Estimate
from inspector.analysis.results.marks import Mark, marks
from inspector.analysis.summary import Group, Summary, summarise
from inspector.analysis.summary_text import Figure
from inspector.core.errors import InputError
from inspector.engine import coverage
from inspector.engine.scores import Scores
from inspector.engine.table import ScoredTable
from inspector.table.filtering import selection
from inspector.table.rows import Rows

MOST_COLUMNS = 200


@dataclass(frozen=True, slots=True)
class Layout:
    rows: tuple[str, ...] = ("run",)
    columns: tuple[str, ...] = ()
    metrics: tuple[str, ...] = ()  # None stands for the usual ones.
    samples: tuple[str, ...] = ()

    @property
    def fields(self) -> list[str]:
        return [*self.rows, *self.columns, *self.metrics, *self.samples]


class Column(NamedTuple):
    title: str
    key: Key
    figure: Figure


@dataclass(frozen=True, eq=False)
class Results:
    summary: Summary
    labels: tuple[str, ...]  # The fields that name a row.
    keys: list[Key]  # One for each row, in the order shown.
    columns: list[Column]
    groups: dict[Key, Group]  # By a row's key followed by a column's.
    marks: list[dict[Key, Mark]]  # For each column, by the row's key.
    ranks: list[dict[str | None, int]]  # For each label, the natural order of its values.
    empty_note: str = ""  # On empty answers, where the table has the insecure rate.

    @property
    def is_flat(self) -> bool:
        """Whether each row is one group."""
        return self.labels == self.summary.by

    def estimate(self, key: Key, column: Column) -> Estimate | None:
        group = self.groups.get(key + column.key)
        return column.figure.of(group) if group else None

    def sorted_by(self, title: str, descending: bool) -> "Results":
        """By a column's title, or a metric's name. Rows without a value come last."""
        values = dict(zip(self.keys, map(self._value(title), self.keys), strict=True))
        sign = -1 if descending else 1
        return replace(
            self, keys=sorted(self.keys, key=lambda key: (values[key] is None, sign * (values[key] or 0)))
        )

    def _value(self, title: str) -> Callable[[Key], float | None]:
        if title in self.labels:
            place = self.labels.index(title)
            return lambda key: None if key[place] is None else self.ranks[place][key[place]]
        titled = [each for each in self.columns if each.title == title]
        if named := titled or [each for each in self.columns if each.figure.metric.name == title]:
            return lambda key: found.mean if (found := self.estimate(key, named[0])) else None
        if self.is_flat and title in summary_text.COUNTS:
            return lambda key: summary_text.COUNTS[title](self.summary, self.groups[key])
        choices = ", ".join([*self.labels, *(each.title for each in self.columns)])
        raise InputError(f"the table has no column {title} to sort by; it has {choices}")


def with_metric(table: ScoredTable, layout: Layout) -> Layout:
    """With columns, the first usual metric that applies is enough."""
    if layout.metrics or not layout.columns:
        return layout
    usual = (each.name for each in metrics.usual(table) if each.scores and table.assigned(each.scores).any())
    return replace(layout, metrics=tuple(usual)[:1])


def scorers_used(table: ScoredTable, layout: Layout, filter_text: str) -> list[Scores]:
    if not layout.metrics:
        return list(table.scores.values())
    return coverage.scorers_behind(table, layout.fields, filter_text)


def _columns(keys: Sequence[Key], figures: Sequence[Figure]) -> list[Column]:
    return [
        Column(
            ", ".join([*summary_text.key_cells(key), *[figure.title] * (len(figures) > 1 or not key)]),
            key,
            figure,
        )
        for key in keys
        for figure in figures
    ]


def _marks(table: ScoredTable, column: Column, groups: dict[Key, Group]) -> dict[Key, Mark]:
    metric = column.figure.metric
    means = {key: found.mean for key, group in groups.items() if (found := column.figure.of(group))}
    if column.figure.k or len(means) < 2 or any(metric.name in each.unfinished for each in groups.values()):
        return {}
    members = [groups[key].members for key in means]
    found_marks = marks(metric, members, list(means.values()), pairing.task_keys(table.dataset))
    return dict(zip(means, found_marks, strict=True))


def results(table: ScoredTable, rows: Rows, layout: Layout) -> Results:
    labels, across = (
        tuple(dict.fromkeys(selection.field_name(table, name) for name in names))
        for names in (layout.rows, layout.columns)
    )
    if both := [name for name in labels if name in across]:
        raise InputError(f"{both[0]} cannot give both the rows and the columns")
    rows = table.generations(rows)
    column_keys = [key for key, _ in grouping.groups(table, rows, across)]
    if len(column_keys) > MOST_COLUMNS:
        raise InputError(f"{', '.join(across)} gives more than {MOST_COLUMNS} columns; use it for the rows")
    summary = summarise(table, rows, labels + across, layout.samples, layout.metrics)
    keys = list(dict.fromkeys(group.key[: len(labels)] for group in summary.groups))
    if len(keys) * len(column_keys) > grouping.MOST_GROUPS:
        raise InputError(f"these rows and columns give more than {grouping.MOST_GROUPS:,} cells")
    under: dict[Key, dict[Key, Group]] = {key: {} for key in column_keys}
    for group in summary.groups:
        under[group.key[len(labels) :]][group.key[: len(labels)]] = group
    columns = _columns(column_keys, summary_text.figures(summary))
    return Results(
        summary,
        labels,
        keys,
        columns,
        {group.key: group for group in summary.groups},
        [_marks(table, column, under[column.key]) for column in columns],
        [
            {key[0]: rank for rank, (key, _) in enumerate(grouping.groups(table, rows, [name]))}
            for name in labels
        ],
        empty_answers.note(table, rows) if summary_text.shows_scans(summary) else "",
    )
