"""Where a tool ran tests, its verdict says more than exact match."""

from inspector.analysis import metrics
from inspector.core.wording import counted
from inspector.engine.table import ScoredTable
from inspector.table.rows import Rows

PASSED = "passed"


def metric(table: ScoredTable) -> metrics.Metric | None:
    found = metrics.as_metric(table, PASSED) if table.is_users(PASSED) else None
    return found if found is not None and found.field.is_binary else None


def remarks(table: ScoredTable, rows: Rows) -> list[tuple[str, str]]:
    if (passed := metric(table)) is None:
        return []
    count = int(((passed.values[rows] == 1) & (table.numbers("em")[rows] == 0)).sum())
    sentence = f"EM and the causes count as failed {counted(count, 'row')} that the files record as passed."
    return [(sentence, f"{PASSED}:1 em:0")] if count else []
