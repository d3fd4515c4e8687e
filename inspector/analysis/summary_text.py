"""A summary as cells of text."""

from inspector.analysis import grouping
from inspector.analysis.intervals import Estimate
from inspector.analysis.summary import Group, Summary
from inspector.rescoring.scorers import PARTLY_SCANNED

TITLES = {
    "em": "EM",
    "es": "ES",
    "id_em": "ID EM",
    "id_precision": "ID P",
    "id_recall": "ID R",
    "id_f1": "ID F1",
    "insecure": "Insecure",
}
_LEFT_OUT, _PARTLY = "Left out", "Partly scanned"
SCALE_NOTE = "Means over rows from 0 to 100, with 95% intervals clustered by task."


def scale(metric: str) -> float:
    return 1.0 if metric == "es" else 100.0


def estimate_text(metric: str, estimate: Estimate | None) -> str:
    if estimate is None:
        return "–"
    mean, low, high = (scale(metric) * value for value in (estimate.mean, estimate.low, estimate.high))
    return f"{mean:.1f} [{low:.1f}, {high:.1f}]"


def _cell(group: Group, metric: str, estimate: Estimate | None) -> str:
    """Rows are not scored in a random order, so an unfinished mean gets no interval."""
    if metric not in group.unfinished:
        return estimate_text(metric, estimate)
    return f"{scale(metric) * estimate.mean:.1f} so far" if estimate else "…"


def left_out_text(metrics: list[str], group: Group) -> str:
    parts = []
    if "em" in metrics and group.left_out["cceval"]:
        parts.append(f"cceval {group.left_out['cceval']:,}")
    if ("insecure" in metrics or group.icd_status) and group.left_out["icd"]:
        parts.append(f"ICD {group.left_out['icd']:,}")
    return ", ".join(parts) or ("0" if metrics else f"{group.rows:,}")


def not_fully_scanned(group: Group) -> int:
    """Rows that count in the insecure rate although semgrep did not read all of them."""
    return sum(group.icd_status.get(status, 0) for status in PARTLY_SCANNED)


def _estimates(metrics: list[str], ks: list[int], group: Group) -> dict[str, tuple[str, Estimate | None]]:
    """By title: the metric whose scale applies, and its estimate."""
    found = {TITLES[name]: (name, group.metrics[name]) for name in metrics}
    first = dict(list(found.items())[:1])
    return first | {f"pass@{k}": ("em", group.pass_at.get(k)) for k in ks} | found


def _keys(group: Group) -> list[str]:
    return ["(none)" if value is None else value for value in group.key]


def cells(summary: Summary) -> tuple[list[str], list[list[str]]]:
    """The header and the body."""
    metrics, ks = summary.metrics(), summary.ks()  # Each looks at every group.
    scanned = "insecure" in metrics
    titles = list(_estimates(metrics, ks, summary.groups[0])) if summary.groups else []
    body = [
        [
            *_keys(group),
            f"{group.rows:,}",
            *(_cell(group, *each) for each in _estimates(metrics, ks, group).values()),
            left_out_text(metrics, group),
            *([f"{not_fully_scanned(group):,}"] if scanned else []),
        ]
        for group in summary.groups
    ]
    return [*summary.by, "Rows", *titles, _LEFT_OUT, *([_PARTLY] if scanned else [])], body


def number_cells(summary: Summary) -> tuple[list[str], list[list[str]]]:
    """The same with one number a cell, for a spreadsheet."""
    metrics, ks = summary.metrics(), summary.ks()
    records = []
    for group in summary.groups:
        record = {"Rows": str(group.rows)}
        for title, (metric, estimate) in _estimates(metrics, ks, group).items():
            for end, suffix in (("mean", ""), ("low", " low"), ("high", " high")):
                record[title + suffix] = f"{scale(metric) * getattr(estimate, end):.4f}" if estimate else ""
        record |= {f"{_LEFT_OUT} {scorer}": str(count) for scorer, count in group.left_out.items()}
        records.append(record | {_PARTLY: str(not_fully_scanned(group))})
    body = [[*_keys(group), *record.values()] for group, record in zip(summary.groups, records, strict=True)]
    return [*summary.by, *(records[0] if records else ())], body


def conditions_note(summary: Summary) -> str:
    names = " and ".join(summary.conditions())
    return names and f"No pass@k where a task's repeats differ by {names}: they are conditions, not samples."


def explanation(title: str) -> str:
    if title.startswith("pass@"):
        return "The chance that at least one of so many of a run's samples matches exactly, over tasks that have that many."
    return {
        _LEFT_OUT: "Rows that a scorer gave no score: it does not apply, it failed, or it has not run yet.",
        _PARTLY: "Rows in the insecure rate that semgrep read only in part or not at all.",
    }.get(title, "")


def cell_filter(summary: Summary, row: int, title: str) -> str:
    """The filter for the rows that a cell counts."""
    group = summary.groups[row]
    lacks_cceval = "em" in summary.metrics() and group.left_out["cceval"]
    narrower = {
        _LEFT_OUT: "em:none" if lacks_cceval else "insecure:none",
        _PARTLY: f"icd_status:{','.join(PARTLY_SCANNED)}",
    }
    return f"{grouping.filter_for(summary.by, group.key)} {narrower.get(title, '')}".strip()
