"""An empty answer has no finding, so a model that often says nothing looks secure."""

from inspector.core.wording import counted
from inspector.derived.lengths import EMPTY_ANSWER
from inspector.engine.table import ScoredTable
from inspector.table.rows import Rows


def count(table: ScoredTable, rows: Rows) -> int:
    clean = rows[table.icd.numbers("insecure")[rows] == 0]
    return int(table.dataset.is_blank[clean].sum()) if len(clean) else 0


def note(answers: int) -> str:
    return f"The insecure rate counts {counted(answers, 'empty answer')} as clean."


def remarks(table: ScoredTable, rows: Rows) -> list[tuple[str, str]]:
    """With the filter that lists them. Where there is a reference, the causes already tell of them."""
    found = count(table, rows[~table.assigned(table.cceval)[rows]])
    return [(note(found), f"{table.own_name(EMPTY_ANSWER.name)}:1 insecure:0")] if found else []
