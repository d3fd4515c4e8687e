"""How far each scorer has got."""

from collections.abc import Callable, Mapping

import numpy as np

from inspector.data.chunks import Mask
from inspector.data.join_report import counted
from inspector.rescoring.scores import Scores
from inspector.rescoring.table import ScoredTable


def _by_title(table: ScoredTable) -> dict[str, Scores]:
    return {"cceval": table.cceval, "ICD": table.icd}


def waiting(table: ScoredTable, among: Mask | bool = True) -> dict[str, int]:
    """For each scorer that has not finished, the rows that it has yet to do."""
    counts = {
        title: int(np.count_nonzero(table.waiting_for(scores) & among))
        for title, scores in _by_title(table).items()
    }
    return {title: count for title, count in counts.items() if count}


def waiting_text(counts: Mapping[str, int]) -> str:
    return " and ".join(f"{counted(count, 'row')} for {title}" for title, count in counts.items())


def progress_teller(table: ScoredTable, among: Mask | bool = True) -> Callable[[], str]:
    """Gives a quick function that words the progress. Rows outside `among` must not be scored meanwhile."""
    totals = [
        (title, scores, scores.count + int(np.count_nonzero(table.waiting_for(scores) & among)))
        for title, scores in _by_title(table).items()
    ]
    return lambda: ", ".join(f"{title} {each.count:,} of {total:,}" for title, each, total in totals if total)
