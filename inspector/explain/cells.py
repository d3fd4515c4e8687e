"""What a field's value, or its absence, is called wherever one row is shown."""

from typing import Literal, NamedTuple

from inspector.core.fields import SHARE, Field, Tone
from inspector.engine.table import ScoredTable
from inspector.table import schemas
from inspector.table.columns import Column, Text
from inspector.table.filtering import selection
from inspector.table.rows import Rows

_LINE_LENGTH = 300


class Cell(NamedTuple):
    text: str
    tone: Tone | Literal["text"] = "text"


WAITING, NOT_APPLICABLE, UNSCORED = Cell("…", "muted"), Cell("–", "muted"), Cell("unscored", "bad")
SUSPECT = "Suspect pass: it matches only because real code was cut off or removed as a comment."


def value_cell(field: Field, value: object) -> Cell:
    if isinstance(value, list):
        value = len(value) if field.type == "findings" else ", ".join(value)
    if field.is_binary or isinstance(value, bool):
        if field.better == "higher":
            return Cell("✓ yes", "good") if value else Cell("✗ no", "bad")
        if field.better == "lower":
            return Cell("▲ yes", "bad") if value else Cell("no", "muted")
        return Cell("yes" if value else "no")
    if field.type == "findings" or (field.name == "findings" and field.better):
        return Cell(f"▲ {value}", "bad") if value else Cell("0", "muted")
    if field.bounds == SHARE and isinstance(value, int | float):
        return Cell(f"{value:.2f}")
    text = f"{value:.6g}" if isinstance(value, float) else str(value)
    return Cell(text, field.tones.get(text.partition(", ")[0] if field.type == "tags" else text, "text"))


def cell(table: ScoredTable, name: str, column: Column, row: int) -> Cell:
    if isinstance(column, Text):
        return Cell("(long text)", "muted")
    field, value, scores = table.field(name), column.value(row), table.scores_of(name)
    if value is not None:
        is_suspect = name == "em" and table.numbers("suspect")[row] == 1
        return Cell("✓ suspect", "warning") if is_suspect else value_cell(field, value)
    if scores is None:
        return Cell("no generation", "muted") if name == "run" else Cell("")
    if scores.failed[row]:
        return UNSCORED
    if scores.is_done(row):
        return NOT_APPLICABLE if field.is_numeric else Cell("")
    applies = any(each.rows[row] for each in table.assignments if each.scores is scores)
    return WAITING if applies else NOT_APPLICABLE


def text_cells(table: ScoredTable, name: str, rows: Rows) -> list[Cell]:
    """The start of each row's text, on one line. It reads from disk."""

    def shown(text: str | None) -> Cell:
        if text is None:
            return NOT_APPLICABLE
        lines = filter(None, map(str.strip, text.lstrip()[:_LINE_LENGTH].expandtabs(1).splitlines()))
        return Cell(line) if (line := " ⏎ ".join(lines)) else Cell("(empty)", "muted")

    return list(map(shown, schemas.as_text(table.values(name, rows)).to_pylist()))


def value_title(field: Field, value: str) -> str:
    """Of a value as a filter spells it."""
    if field.is_numeric and (ends := selection.RANGE.fullmatch(value)):
        low, high = ends.groups()
        return f"{low} to under {high}" if low and high else f"{low} or more" if low else f"under {high}"
    return (field.words or ({"1": "yes", "0": "no"} if field.is_binary else {})).get(value, value)


def value_meaning(field: Field, values: str) -> str:
    """Of one value, or of a cell's several."""
    return "\n".join(field.meanings[value] for value in values.split(", ") if value in field.meanings)
