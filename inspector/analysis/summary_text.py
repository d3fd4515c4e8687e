"""A summary as cells of text."""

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
SCALE_NOTE = "Means over rows from 0 to 100, with 95% intervals clustered by task."


def scale(metric: str) -> float:
    return 1.0 if metric == "es" else 100.0


def estimate_text(metric: str, estimate: Estimate | None) -> str:
    if estimate is None:
        return "–"
    mean, low, high = (scale(metric) * value for value in (estimate.mean, estimate.low, estimate.high))
    return f"{mean:.1f} [{low:.1f}, {high:.1f}]"


def left_out_text(summary: Summary, group: Group) -> str:
    parts = []
    if "em" in summary.metrics() and group.left_out["cceval"]:
        parts.append(f"cceval {group.left_out['cceval']:,}")
    if ("insecure" in summary.metrics() or group.icd_status) and group.left_out["icd"]:
        parts.append(f"ICD {group.left_out['icd']:,}")
    return ", ".join(parts) or ("0" if summary.metrics() else f"{group.rows:,}")


def not_fully_scanned(group: Group) -> int:
    """Rows that count in the insecure rate although semgrep did not read all of them."""
    return sum(group.icd_status.get(status, 0) for status in PARTLY_SCANNED)


def cells(summary: Summary) -> tuple[list[str], list[list[str]]]:
    """The header and the body."""
    metrics = summary.metrics()
    scanned = "insecure" in metrics
    header = [*summary.by, "Rows", *(TITLES[name] for name in metrics), "Left out"]
    body = [
        [
            *("(none)" if value is None else value for value in group.key),
            f"{group.rows:,}",
            *(estimate_text(name, group.metrics[name]) for name in metrics),
            left_out_text(summary, group),
            *([f"{not_fully_scanned(group):,}"] if scanned else []),
        ]
        for group in summary.groups
    ]
    return header + (["Partly scanned"] if scanned else []), body
