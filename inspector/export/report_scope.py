"""What a report is about, in words that tell nothing of the sender's folders."""

from collections import Counter
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from inspector.analysis.security.audit import Audit
from inspector.analysis.security.audit_tables import group_name
from inspector.core.printable import valid_name
from inspector.engine.table import ScoredTable
from inspector.table.rows import Rows

_MOST_NAMED = 4


@dataclass(frozen=True, slots=True)
class Scope:
    files: dict[str, str]  # Each file's path, and its name in the report.
    models: list[str]
    filter: str
    rows_in_files: int

    @classmethod
    def of(cls, table: ScoredTable, rows: Rows, filter_text: str) -> "Scope":
        dataset, seen, files = table.dataset, Counter[str](), {}
        paths = [*dataset.source.names.to_pylist(), *(valid_name(file.path) for file in dataset.report.files)]
        for path in dict.fromkeys(paths):
            seen[name := PurePath(path).name] += 1
            files[path] = name if seen[name] == 1 else f"{name} ({seen[name]})"
        models = dataset.run.to_arrow(table.generations(rows)).unique().drop_null().to_pylist()
        return cls(files, models, filter_text.strip(), len(table.generations(np.arange(len(table)))))

    def without_folders(self, text: str) -> str:
        """For a filter or a group that names a file."""
        for path in sorted(self.files, key=len, reverse=True):
            text = text.replace(path, self.files[path])
        return text


def sentence_to_quote(audit: Audit, scope: Scope) -> str:
    """It names the rows that it is about, so that it stays true wherever it is pasted."""
    if audit.raw_rate is None:
        return "None of these answers was scanned, so there is no rate."
    models = scope.models
    whose = " and ".join(models) if len(models) <= _MOST_NAMED else f"{len(models):,} models"
    which = f"the {audit.rows - audit.unscored:,} scanned answers of {whose}"
    which += " taken together" * (len(models) > 1)
    if scope.filter:
        which += f" that pass the filter “{scope.filter}”"
    elif audit.rows < scope.rows_in_files:
        which += f", chosen from {scope.rows_in_files:,} rows"
    if (rate := audit.corrected) is None:
        return (
            f"Of {which}, the Insecure Code Detector flagged {audit.raw_rate:.1%}; "
            "this rate is not corrected for false positives or misses."
        )
    flagged = f"the Insecure Code Detector alone flagged {audit.raw_rate:.1%}"
    if audit.confusion is not None:
        return f"Of {which}, {rate.estimate:.1%} are insecure by the labels in {audit.confusion.column}; {flagged}."
    if rate.is_exact:
        return f"Of {which}, {rate.estimate:.1%} are insecure, going by a review of all of them; {flagged}."
    judged = sum(stratum.sampled for stratum in audit.strata)
    return (
        f"Of {which}, an estimated {rate.estimate:.1%} are insecure (95% interval {rate.low:.1%} to "
        f"{rate.high:.1%}), going by a review of {judged:,} of them; {flagged}."
    )


def sentence_on_groups(audit: Audit) -> str:
    """Empty unless there are a few groups, each with a corrected rate."""
    parts = []
    for each in audit.groups:
        if (rate := each.estimate.corrected) is None or not 1 < len(audit.groups) <= _MOST_NAMED:
            return ""
        interval = "" if rate.is_exact else f"95% interval {rate.low:.1%} to {rate.high:.1%}; "
        name = group_name(tuple(each.group.values()))
        parts.append(f"{rate.estimate:.1%} for {name} ({interval}{each.raw_rate:.1%} flagged)")
    return f"By {' and '.join(audit.by)}, the corrected rate is {', and '.join(parts)}." if parts else ""
