"""How wide an interval a sample of some size would give."""

import math
from collections.abc import Sequence

from inspector.analysis import grouping
from inspector.analysis.security.corrected_rate import Stratum, corrected_rate
from inspector.engine.table import ScoredTable
from inspector.table.rows import Rows

_ASSUMED = (0.7, 0.1)  # The insecure share of flagged and of unflagged rows.

Sizes = tuple[int, int]  # Flagged and unflagged.


def group_sizes(table: ScoredTable, rows: Rows, by: Sequence[str]) -> list[Sizes]:
    insecure = table.icd.numbers("insecure")
    parts = (insecure[part] for _, part in grouping.groups(table, table.generations(rows), by))
    sizes = [(int((part == 1).sum()), int((part == 0).sum())) for part in parts]
    return [each for each in sizes if any(each)]


def _reach(strata: list[Stratum]) -> float:
    """Half the interval's width, in points."""
    rate = corrected_rate(strata)
    return 50 * (rate.high - rate.low)


def _expected(size: int, quota: int, share: float) -> Stratum:
    return Stratum(size, min(size, quota), round(share * min(size, quota)), 0)


def preview(groups: Sequence[Sizes], asked: Sizes) -> str:
    if not groups:
        return "There are no scanned rows to draw from."
    strata = [
        [
            _expected(size, math.ceil(wanted / len(groups)), share)
            for share, size, wanted in zip(_ASSUMED, group, asked, strict=True)
            if size
        ]
        for group in groups
    ]
    every = [each for group in strata for each in group]
    widest = f", and up to ±{max(map(_reach, strata)):.0f} in each of {len(groups):,} groups"
    return (
        f"{sum(each.sampled for each in every):,} rows to review give about ±{_reach(every):.1f} points"
        f"{widest * (len(groups) > 1)}, if {_ASSUMED[0]:.0%} of flagged and {_ASSUMED[1]:.0%} of unflagged "
        "rows prove insecure."
    )
