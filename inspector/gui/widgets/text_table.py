"""A read-only table of plain text, for results of modest size."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from inspector.gui.widgets.labels import plain_tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

_WIDEST_COLUMN = 340
_MEASURED_ROWS = 40
_PADDING = 26


def one_line(text: str) -> str:
    return text[:400].replace("\r", "").replace("\n", " ⏎ ")


def style_table(table: QTableView) -> None:
    """Whole rows of one height, with nothing that makes Qt visit every row."""
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    table.verticalHeader().hide()
    table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 9)
    table.horizontalHeader().setHighlightSections(False)
    table.horizontalHeader().setStretchLastSection(True)


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.header: Sequence[str] = ()
        self.explanations: Sequence[str] = ()
        self.body: Sequence[Sequence[str]] = ()
        self.labels = 0

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.body)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.header)

    def _cell(self, text: str, tooltip: str, column: int, role: int) -> object:
        if role == Role.DisplayRole:
            return one_line(text)
        if role == Role.ToolTipRole:
            return plain_tooltip(tooltip)
        return (LEFT if column < self.labels else RIGHT) if role == Role.TextAlignmentRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        text = self.body[index.row()][index.column()]
        return self._cell(text, text if len(text) > 30 else "", index.column(), role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.header):
            return None
        return self._cell(
            self.header[section], self.explanations[section] if self.explanations else "", section, role
        )


class TextTable(QTableView):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.cells = _Cells(self)
        self.setModel(self.cells)
        style_table(self)

    def set_cells(
        self,
        header: Sequence[str],
        body: Sequence[Sequence[str]],
        labels: int = 1,
        explanations: Sequence[str] = (),
    ) -> None:
        """The first `labels` columns are aligned left. `explanations` are the header's tooltips."""
        cells = self.cells
        cells.beginResetModel()
        cells.header, cells.body, cells.labels, cells.explanations = header, body, labels, explanations
        cells.endResetModel()
        self.horizontalHeader().setStretchLastSection(labels >= len(header))
        width = self.fontMetrics().horizontalAdvance
        for column, texts in enumerate(zip(header, *body[:_MEASURED_ROWS], strict=True)):
            self.setColumnWidth(
                column, min(_WIDEST_COLUMN, max(width(one_line(t)) for t in texts) + _PADDING)
            )
