"""The results table as cells of text, and the note that explains it."""

from collections.abc import Sequence
from typing import NamedTuple

from inspector.analysis import grouping, metrics, summary_text
from inspector.analysis.results.marks import LEVEL
from inspector.analysis.results.table import Results
from inspector.analysis.summary import origin
from inspector.core.wording import counted
from inspector.engine.scores import Scores
from inspector.engine.table import ScoredTable

SIGNS = {"tied": "†", "untested": "‡"}


class Grid(NamedTuple):
    header: list[str]
    body: list[list[str]]
    bold: set[tuple[int, int]]  # Row and column.


def grid(results: Results, intervals: bool, best: str = "") -> Grid:
    """A sign stands before its number, so that the digits line up. `best` is a sign for where there is no bold."""
    signs, labels = SIGNS | {"best": best}, len(results.labels)
    body, bold = [], set()
    for row, key in enumerate(results.keys):
        cells = summary_text.key_cells(key)
        for place, (column, marks) in enumerate(zip(results.columns, results.marks, strict=True), labels):
            group, mark = results.groups.get(key + column.key), marks.get(key, "")
            cells.append(signs.get(mark, "") + column.figure.text(group, intervals) if group else "–")
            if mark == "best":
                bold.add((row, place))
        body.append(cells)
    return Grid([*results.labels, *(each.title for each in results.columns)], body, bold)


def screen_grid(results: Results, intervals: bool) -> tuple[Grid, list[str]]:
    """With each column's explanation. Where a row is one group, its counts stand beside its figures."""
    plain, summary, labels = grid(results, intervals), results.summary, len(results.labels)
    if not results.is_flat:
        return plain, [*[""] * labels, *(each.figure.explanation for each in results.columns)]
    body = [
        [*cells[:labels], f"{group.rows:,}", *cells[labels:], *summary_text.last_cells(summary, group)]
        for cells, group in zip(plain.body, map(results.groups.__getitem__, results.keys), strict=True)
    ]
    bold = {(row, column + 1) for row, column in plain.bold}
    return Grid(summary_text.header(summary), body, bold), summary_text.explanations(summary)


def cell_filter(results: Results, row: int, place: int) -> str:
    """The filter for the rows that a cell of `screen_grid` counts."""
    key, summary, labels = results.keys[row], results.summary, len(results.labels)
    if results.is_flat:
        return summary_text.cell_filter(summary, results.groups[key], summary_text.header(summary)[place])
    if place < labels:
        return grouping.filter_for(results.labels, key)
    return grouping.filter_for(summary.by, key + results.columns[place - labels].key)


def numbers(results: Results, intervals: bool) -> tuple[list[str], list[list[float | None]]]:
    """The titles and each row's values, rates in percent."""
    ends = {"": "mean"} | ({" low": "low", " high": "high", " n": "n"} if intervals else {})
    body = [
        [
            getattr(found, end) * (1 if end == "n" else column.figure.metric.field.scale) if found else None
            for column in results.columns
            for found in [results.estimate(key, column)]
            for end in ends.values()
        ]
        for key in results.keys
    ]
    return [column.title + suffix for column in results.columns for suffix in ends], body


def marks_note(results: Results, best: str = "Bold") -> str:
    if not any(results.marks):
        return ""
    untested = any("untested" in each.values() for each in results.marks)
    undirected = ", ".join(each.name for each in results.summary.shown if each.field.better is None)
    parts = (
        f"{best}: best in its column. †: not distinguishable from it (two-sided exact sign or McNemar test, "
        f"paired by task, Holm-corrected within the column, at {LEVEL:.0%}).",
        "‡: shares no task with it, so untested." * untested,
        undirected and f"Higher counts as better for {undirected}.",
        "pass@k is not tested." * any(each.figure.k for each in results.columns),
    )
    return " ".join(filter(None, parts))


def gaps_note(results: Results) -> str:
    summary = results.summary
    left_out = {
        metric.field.title: sum(g.rows - getattr(g.metrics[metric.name], "n", 0) for g in summary.groups)
        for metric in {origin(each): each for each in reversed(summary.shown)}.values()
    }
    parts = [f"{title} leaves out {counted(n, 'row')} with no value." for title, n in left_out.items() if n]
    if summary_text.shows_scans(summary) and (n := sum(map(summary_text.not_fully_scanned, summary.groups))):
        parts.append(f"The insecure rate includes {counted(n, 'row')} not fully scanned.")
    return " ".join([*parts, results.empty_note]).strip()


def scale_note(results: Results, intervals: bool) -> str:
    across = " and ".join(results.summary.by[len(results.labels) :])
    titles = ", ".join(each.field.title for each in results.summary.shown)
    scale = summary_text.SCALE_NOTE if intervals else "Means over rows, rates and shares in percent."
    return f"{titles} by {across}. {scale}" if across else scale


def signature(table: ScoredTable, results: Results, used: Sequence[Scores]) -> str:
    """Of the scorers that the table uses, its filter's included."""
    scorers = table.signature(*(each.scorer.name for each in used)) if used else ""
    columns = metrics.signature(table, [each for each in results.summary.shown if not each.scores])
    return f"{scorers} {columns}".strip() or "nothing scored"


class Caption(NamedTuple):
    """What a table needs beside it, besides what it knows itself."""

    signature: str
    filter: str = ""
    samples: Sequence[str] = ()


def note(results: Results, caption: Caption, intervals: bool, best: str | None = "Bold") -> str:
    """`best` says how the best is marked; None where nothing is."""
    parts = (
        scale_note(results, intervals),
        best and marks_note(results, best),
        gaps_note(results),
        summary_text.conditions_note(results.summary),
        summary_text.samples_note(caption.samples),
        caption.filter.strip() and f"Rows: {caption.filter.strip()}.",
        f"Signature: {caption.signature}",
    )
    return " ".join(filter(None, parts))
