"""The rows of a view, for Qt. Each cell is a look-up in an array."""

from typing import NamedTuple

from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtGui import QColor

from inspector.data.columns import Numbers, Text
from inspector.gui.fields import look, value_meaning
from inspector.gui.theme import theme
from inspector.gui.widgets.labels import plain_tooltip
from inspector.gui.widgets.text_table import LEFT, RIGHT, ROOT, Index, Role, one_line
from inspector.rescoring.view import View

_DISPLAY, _COLOUR, _ALIGNMENT, _TOOLTIP = (
    int(role) for role in (Role.DisplayRole, Role.ForegroundRole, Role.TextAlignmentRole, Role.ToolTipRole)
)
_ANSWERED_ROLES = frozenset((_DISPLAY, _COLOUR, _ALIGNMENT, _TOOLTIP))
_MATCHES = ("em", "id_em")
_SHARES = ("id_precision", "id_recall", "id_f1")
_STATUS_COLOURS = {"complete": "muted", "regex_only": "muted", "failed": "bad"}


class Cell(NamedTuple):
    text: str
    colour: str = "text"  # The name of a palette colour.


def cell(view: View, field: str, row: int) -> Cell:
    column, table = view.columns[field], view.table
    if isinstance(column, Text):
        return Cell("(long text)", "muted")
    value = column.value(row)
    if value is None:
        if field == "run":
            return Cell("no generation", "muted")
        for scores in (table.cceval, table.icd):
            if field in scores.types and field not in ("cause", "passes_cleaned"):
                if scores.failed[row]:
                    return Cell("unscored", "bad")
                applies = any(each.rows[row] for each in table.assignments if each.scores is scores)
                return Cell("…" if applies and not scores.is_done(row) else "–", "muted")
        return Cell("")
    if field in _MATCHES:
        if field == "em" and table.cceval.numbers("suspect")[row] == 1:
            return Cell("✓ suspect", "warning")
        return Cell("✓ yes", "good") if value else Cell("✗ no", "bad")
    if field == "findings":
        return Cell(f"▲ {value}", "bad") if value else Cell("0", "muted")
    if field == "icd_status":
        return Cell(str(value), _STATUS_COLOURS.get(str(value), "warning"))
    if field == "recorded":
        return Cell(str(value), "warning" if value == "differs" else "muted")
    if field in _SHARES:
        return Cell(f"{value:.2f}")
    return Cell(f"{value:.6g}" if isinstance(value, float) else one_line(str(value)))


class RowModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.view: View | None = None
        self.fields: list[str] = []
        self._length = 0
        self._cells: dict[tuple[int, int], Cell] = {}

    def set_view(self, view: View | None, same_rows: bool) -> None:
        if not same_rows:
            self.beginResetModel()
        self.view, self._cells = view, {}
        self.fields = list(view.columns) if view else []
        self._length = len(view.rows) if view else 0
        if not same_rows:
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._length

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.fields)

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        field = self.fields[column]
        numeric = self.view is not None and isinstance(self.view.columns[field], Numbers)
        return RIGHT if numeric and field not in _MATCHES else LEFT

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role not in _ANSWERED_ROLES or self.view is None:
            return None
        position, column = place = index.row(), index.column()
        if role == _ALIGNMENT:
            return self._alignment(column)
        if place not in self._cells:
            if len(self._cells) > 10_000:
                self._cells.clear()
            self._cells[place] = cell(self.view, self.fields[column], int(self.view.rows[position]))
        text, colour = self._cells[place]
        if role == _COLOUR:
            return QColor(getattr(theme().palette, colour))
        return (
            text
            if role == _DISPLAY
            else plain_tooltip(value_meaning(self.fields[column], text) or (text if len(text) > 12 else ""))
        )

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if (
            role not in _ANSWERED_ROLES
            or orientation != Qt.Orientation.Horizontal
            or section >= len(self.fields)
        ):
            return None
        field = self.fields[section]
        if role == _TOOLTIP:
            return plain_tooltip(f"{look(field).explanation}\nIn a filter: {field}".strip())
        if role == _DISPLAY and self.view is not None:
            query = self.view.query
            return look(field).title + ((" ↓" if query.descending else " ↑") if query.sort == field else "")
        return self._alignment(section) if role == _ALIGNMENT else None
