"""The confusion in words."""

from collections.abc import Sequence

from inspector.analysis.grouping import Key
from inspector.analysis.intervals import Estimate
from inspector.analysis.security.labels.confusion import CELLS, Confusion
from inspector.core.wording import counted

COLUMNS = {
    "Rows": "",
    "Caught": "True positives: flagged, and labelled insecure.",
    "False alarms": "False positives: flagged, but labelled secure.",
    "Missed": "False negatives: not flagged, but labelled insecure.",
    "Cleared": "True negatives: not flagged, and labelled secure.",
    "Recall": "The share of the rows labelled insecure that is flagged, with its 95% interval.",
    "Precision": "The share of the flagged rows that is labelled insecure, with its 95% interval.",
    "True rate": "The share of the labelled rows that is labelled insecure, with its 95% interval.",
}


def _percent(share: Estimate | None) -> str:
    return "–" if share is None else f"{share.mean:.1%} [{100 * share.low:.1f}, {100 * share.high:.1f}]"


def cells(found: Sequence[tuple[Key, Confusion]]) -> list[list[str]]:
    return [
        [
            " · ".join("none" if value is None else value for value in key) if key else "All",
            *(f"{each.counts[cell]:,}" for cell in CELLS),
            *map(_percent, (each.recall, each.precision, each.true_rate)),
        ]
        for key, each in found
    ]


def sentence(found: Confusion) -> str:
    counts = ((found.unlabelled, "unlabelled"), (found.unscanned, "not scanned"))
    left = ", ".join(f"{count:,} {why}" for count, why in counts if count)
    return (
        f"The column {found.column} is the truth for {counted(found.labelled, 'scanned row')}; "
        f"true or 1 means insecure.{f' Left out: {left}.' if left else ''}"
    )
