"""How far each scorer has got."""

from collections.abc import Callable, Mapping

import numpy as np

from inspector.core.wording import counted
from inspector.engine.table import ScoredTable
from inspector.table.rows import Mask


def waiting(table: ScoredTable, among: Mask | bool = True) -> dict[str, int]:
    """For each scorer that has not finished, the rows that it has yet to do."""
    counts = {
        scores.scorer.title: int(np.count_nonzero(table.waiting_for(scores) & among))
        for scores in table.scores.values()
    }
    return {title: count for title, count in counts.items() if count}


def waiting_text(counts: Mapping[str, int]) -> str:
    return " and ".join(f"{counted(count, 'row')} for {title}" for title, count in counts.items())


def progress_teller(table: ScoredTable, among: Mask | bool = True) -> Callable[[], str]:
    """Gives a quick function that words the progress. Rows outside `among` must not be scored meanwhile."""
    totals = [
        (scores.scorer.title, scores, scores.count + int(np.count_nonzero(table.waiting_for(scores) & among)))
        for scores in table.scores.values()
    ]
    return lambda: ", ".join(f"{title} {each.count:,} of {total:,}" for title, each, total in totals if total)
