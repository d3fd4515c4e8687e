"""The rows of a view, for Qt. Each cell is a look-up in an array."""

from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from inspector.analysis.view import View
from inspector.explain.cells import Cell, cell, value_meaning
from inspector.gui.tabs.browse.text_lines import TextLines
from inspector.gui.widgets.labels import plain_tooltip
from inspector.gui.widgets.text_table import LEFT, RIGHT, ROOT, Index, Role, one_line
from inspector.gui.widgets.theme import theme
from inspector.table.columns import Numbers, Text

_DISPLAY, _ALIGNMENT, _TOOLTIP = (
    int(role) for role in (Role.DisplayRole, Role.TextAlignmentRole, Role.ToolTipRole)
)
_ANSWERED_ROLES = frozenset((_DISPLAY, _ALIGNMENT, _TOOLTIP))
_MARGIN = 8
_MOST_KEPT_CELLS = 10_000


def _alignment(view: View, field: str) -> Qt.AlignmentFlag:
    is_figure = isinstance(view.columns[field], Numbers) and not view.table.field(field).is_binary
    return RIGHT if is_figure else LEFT


class RowModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.view: View | None = None
        self.fields: list[str] = []
        self._length = 0
        self._cells: dict[tuple[int, int], Cell] = {}
        self._alignments: list[Qt.AlignmentFlag] = []
        self.lines = TextLines(self)

    def set_view(self, view: View | None, same_rows: bool) -> None:
        if not same_rows:
            self.beginResetModel()
        self.view, self._cells = view, {}
        self.lines.follow(view)
        self.fields = list(view.columns) if view else []
        self._length = len(view.rows) if view else 0
        self._alignments = [_alignment(view, field) for field in view.columns] if view else []
        if not same_rows:
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._length

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.fields)

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        return self._alignments[column]

    def is_text(self, column: int) -> bool:
        return self.view is not None and isinstance(self.view.columns[self.fields[column]], Text)

    def cell_at(self, position: int, column: int) -> Cell:
        assert self.view is not None
        if self.is_text(column):
            return self.lines.cell(self.fields[column], position)
        if (position, column) not in self._cells:
            if len(self._cells) > _MOST_KEPT_CELLS:
                self._cells.clear()
            view, name = self.view, self.fields[column]
            text, tone = cell(view.table, name, view.columns[name], int(view.rows[position]))
            self._cells[position, column] = Cell(one_line(text), tone)
        return self._cells[position, column]

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role not in _ANSWERED_ROLES or self.view is None:
            return None
        position, column = index.row(), index.column()
        if role == _ALIGNMENT:
            return self.alignment(column)
        text = self.cell_at(position, column).text
        return (
            text
            if role == _DISPLAY
            else plain_tooltip(
                value_meaning(self.view.table.field(self.fields[column]), text)
                or (text if len(text) > 12 else "")
            )
        )

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if (
            role not in _ANSWERED_ROLES
            or orientation != Qt.Orientation.Horizontal
            or section >= len(self.fields)
            or self.view is None
        ):
            return None
        field = self.view.table.field(self.fields[section])
        if role == _TOOLTIP:
            return plain_tooltip(f"{field.help}\nIn a filter: {field.name}".strip())
        if role == _DISPLAY:
            query = self.view.query
            return field.title + ((" ↓" if query.descending else " ↑") if query.sort == field.name else "")
        return self.alignment(section) if role == _ALIGNMENT else None


class CellPainter(QStyledItemDelegate):
    """One call a cell. Qt's own delegate makes seven, and then draws through the style sheet."""

    def __init__(self, model: RowModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        palette, column, box = theme().palette, index.column(), option.rect
        text, colour = self._model.cell_at(index.row(), column)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(palette.selection))
        box = box.adjusted(_MARGIN, 0, -_MARGIN, 0)
        painter.setPen(QColor(getattr(palette, colour)))
        is_list = ", " in text  # Cut in the middle, two names would read as one.
        cut = (
            Qt.TextElideMode.ElideRight
            if is_list or self._model.is_text(column)
            else Qt.TextElideMode.ElideMiddle
        )
        shown = option.fontMetrics.elidedText(text, cut, box.width())
        painter.drawText(box, self._model.alignment(column), shown)
