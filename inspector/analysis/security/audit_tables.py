"""An audit's tables, for the terminal, the tab and the report alike."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from inspector.analysis.grouping import Key, filter_for
from inspector.analysis.security import audit_text
from inspector.analysis.security.audit import Audit
from inspector.analysis.security.labels import text as labels_text
from inspector.table.filtering.filters import Term


class Table(NamedTuple):
    name: str
    title: str
    header: Sequence[str]
    cells: list[list[str]]
    targets: list[str]  # For each line, the filter for its rows, where it has one.
    note: str = ""


def group_name(key: Key) -> str:
    return " · ".join("none" if value is None else value for value in key)


def groups(audit: Audit) -> Table:
    header = [" · ".join(audit.by).capitalize(), "Scanned", "Flagged", "Raw", "Corrected", "95% interval"]
    cells = [
        [
            group_name(tuple(group.group.values())),
            f"{group.rows - group.unscored:,}",
            f"{group.flagged:,}",
            "–" if group.raw_rate is None else f"{group.raw_rate:.1%}",
            f"{rate.estimate:.1%}" if (rate := group.estimate.corrected) else "–",
            ("exact" if rate.is_exact else f"{rate.low:.1%} to {rate.high:.1%}") if rate else "",
        ]
        for group in audit.groups
    ]
    targets = [filter_for(audit.by, tuple(group.group.values())) for group in audit.groups]
    lacking = any(group.estimate.corrected is None for group in audit.groups)
    note = "A corrected rate needs reviewed flagged and unflagged rows in its group." * lacking
    return Table("groups", "Rates by group", header, cells, targets, note)


def _stratum_rows(audit: Audit, name: str) -> str:
    """No filter selects a stratum once flags have changed since the draw."""
    sample = None if audit.census else audit.sample
    flag, *values = name.split(", ")
    by = sample.spread if sample else ()
    if (sample and sample.moved) or len(values) != len(by):
        return ""
    group = filter_for(by, tuple(None if value == "(none)" else value for value in values))
    return f"insecure:{'yes' if flag == 'flagged' else 'no'} {group}"


def strata(audit: Audit) -> Table:
    header = ["Stratum", "Rows", "Sampled", "Insecure", "Secure", "Undecided", "To review"]
    cells, left = [], Counter(row.stratum for row in audit.sampled if row.outcome == "unreviewed")
    for each in audit.strata:
        secure = each.sampled - each.insecure - each.undecided - left[each.name]
        counts = (each.size, each.sampled, each.insecure, secure, each.undecided, left[each.name])
        cells.append([each.name, *(f"{count:,}" for count in counts)])
    if not left:
        header, cells = header[:-1], [line[:-1] for line in cells]
    return Table(
        "strata",
        "Counts in each stratum",
        header,
        cells,
        [_stratum_rows(audit, each.name) for each in audit.strata],
    )


def labels(audit: Audit) -> Table:
    parts = [((), audit.confusion), *((tuple(each.group.values()), each.confusion) for each in audit.groups)]
    cells = labels_text.cells([(key, found) for key, found in parts if found is not None])
    note = "Brackets hold 95% intervals, clustered by task."
    return Table("labels", "Against the labels", list(labels_text.COLUMNS), cells, [""] * len(cells), note)


def agreement(audit: Audit) -> Table:
    header = ["Reviewers", "Both judged", "Agreed", "Cohen's kappa"]
    cells = [
        [
            " and ".join(each.reviewers),
            f"{each.shared:,}",
            f"{each.agreed:,}",
            "undefined" if each.kappa is None else f"{each.kappa:.2f}",
        ]
        for each in audit.agreements
    ]
    grounds = [f"{' and '.join(each.reviewers)}: {each.rests_on}" for each in audit.agreements]
    note = " ".join(["Kappa is on first verdicts, before any dispute was settled.", *grounds])
    return Table("agreement", "Agreement", header, cells, ["verdict:disputed"] * len(cells), note)


def rules(audit: Audit) -> Table:
    targets = [str(Term("rule", ":", (rule.rule,))) for rule in audit.rules]
    note = "Precision uses every verdict, in the sample or not."
    return Table(
        "rules", "Precision by rule", audit_text.RULE_HEADER, audit_text.rule_cells(audit), targets, note
    )
