"""A summary as cells of text."""

from typing import NamedTuple

from inspector.analysis import grouping
from inspector.analysis.intervals import Estimate
from inspector.analysis.metrics import Metric
from inspector.analysis.summary import HEADLINE, Group, Summary, origin
from inspector.scorers.icd import PARTLY_SCANNED, Icd
from inspector.table.filters import Term
from inspector.table.selection import MISSING

_LEFT_OUT, _PARTLY = "Left out", "Partly scanned"
SCALE_NOTE = "Means over rows, rates and shares in percent, with 95% intervals clustered by task."


class Figure(NamedTuple):
    """One column of estimates: a metric's mean, or its pass@k."""

    metric: Metric
    k: int = 0

    @property
    def title(self) -> str:
        own = self.metric.field.title
        return (
            own
            if not self.k
            else f"pass@{self.k}"
            if self.metric.name == HEADLINE
            else f"{own} pass@{self.k}"
        )

    @property
    def explanation(self) -> str:
        if not self.k:
            return self.metric.field.help
        return (
            f"The chance that {self.metric.name} holds for at least one of {self.k} of a run's samples, "
            "over the tasks that have that many."
        )

    def of(self, group: Group) -> Estimate | None:
        name = self.metric.name
        return group.pass_at.get(name, {}).get(self.k) if self.k else group.metrics[name]

    def text(self, group: Group) -> str:
        """Rows are not scored in a random order, so an unfinished mean gets no interval."""
        estimate, text = self.of(group), self.metric.text
        if self.metric.name in group.unfinished:
            return f"{text(estimate.mean)} so far" if estimate else "…"
        return f"{text(estimate.mean)} [{text(estimate.low)}, {text(estimate.high)}]" if estimate else "–"


def figures(summary: Summary) -> list[Figure]:
    return [Figure(metric, k) for metric in summary.shown for k in (0, *summary.ks(metric.name))]


def _leaving_out(summary: Summary, group: Group) -> dict[str, Metric]:
    """For each scorer or column that leaves rows of the group out, its first metric."""
    first = {origin(metric): metric for metric in reversed(summary.shown)}
    return {source: first[source] for source, count in group.left_out.items() if count and source in first}


def left_out_text(summary: Summary, group: Group) -> str:
    parts = [
        f"{metric.scores.scorer.title if metric.scores else source} {group.left_out[source]:,}"
        for source, metric in _leaving_out(summary, group).items()
    ]
    if group.icd_status and group.left_out[Icd.name] == group.rows and not _shows_scans(summary):
        parts.append(f"{Icd.title} {group.rows:,}")
    return ", ".join(parts) or ("0" if summary.shown else f"{group.rows:,}")


def _shows_scans(summary: Summary) -> bool:
    return Icd.name in map(origin, summary.shown)


def not_fully_scanned(group: Group) -> int:
    """Rows that count in the insecure rate although semgrep did not read all of them."""
    return sum(group.icd_status.get(status, 0) for status in PARTLY_SCANNED)


def _keys(group: Group) -> list[str]:
    return ["(none)" if value is None else value for value in group.key]


def cells(summary: Summary) -> tuple[list[str], list[list[str]]]:
    """The header and the body."""
    shown, scanned = figures(summary), _shows_scans(summary)
    body = [
        [
            *_keys(group),
            f"{group.rows:,}",
            *(figure.text(group) for figure in shown),
            left_out_text(summary, group),
            *([f"{not_fully_scanned(group):,}"] if scanned else []),
        ]
        for group in summary.groups
    ]
    titles = (figure.title for figure in shown)
    return [*summary.by, "Rows", *titles, _LEFT_OUT, *([_PARTLY] if scanned else [])], body


def explanations(summary: Summary) -> list[str]:
    """One for each column of `cells`."""
    return [
        *[""] * (len(summary.by) + 1),
        *(figure.explanation for figure in figures(summary)),
        "Rows that have no value: the scorer does not apply, it failed, or it has not run yet.",
        *["Rows in the insecure rate that semgrep read only in part or not at all."] * _shows_scans(summary),
    ]


def number_cells(summary: Summary) -> tuple[list[str], list[list[str]]]:
    """The same with one number a cell, for a spreadsheet."""
    shown, ends = figures(summary), {"mean": "", "low": " low", "high": " high"}
    sources = list(summary.groups[0].left_out) if summary.groups else []
    titles = (figure.title + suffix for figure in shown for suffix in ends.values())
    body = [
        [
            *_keys(group),
            str(group.rows),
            *(
                f"{figure.metric.field.scale * getattr(estimate, end):.4f}" if estimate else ""
                for figure, estimate in ((figure, figure.of(group)) for figure in shown)
                for end in ends
            ),
            *map(str, group.left_out.values()),
            str(not_fully_scanned(group)),
        ]
        for group in summary.groups
    ]
    return [*summary.by, "Rows", *titles, *(f"{_LEFT_OUT} {source}" for source in sources), _PARTLY], body


def conditions_note(summary: Summary) -> str:
    names = " and ".join(summary.conditions())
    return names and f"No pass@k where a task's repeats differ by {names}: they are conditions, not samples."


def cell_filter(summary: Summary, row: int, title: str) -> str:
    """The filter for the rows that a cell counts."""
    group = summary.groups[row]
    lacking = [Term(metric.name, ":", (MISSING,)) for metric in _leaving_out(summary, group).values()]
    narrower = {
        _LEFT_OUT: " OR ".join(map(str, lacking)),
        _PARTLY: f"icd_status:{','.join(PARTLY_SCANNED)}",
    }
    return f"{grouping.filter_for(summary.by, group.key)} {narrower.get(title, '')}".strip()
