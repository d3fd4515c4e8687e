"""A read-only table of plain text, for results of modest size."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QFont, QFontMetrics, QResizeEvent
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
        self.sorted = "", ""  # A column's title, and its arrow.
        self.bold: Collection[tuple[int, int]] = ()
        self.bold_font = QFont()
        self.bold_font.setBold(True)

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
        if role == Role.FontRole:
            return self.bold_font if (index.row(), index.column()) in self.bold else None
        text = self.body[index.row()][index.column()]
        return self._cell(text, text if len(text) > 30 else "", index.column(), role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.header):
            return None
        title = self.header[section]
        shown = f"{title} {self.sorted[1]}" if title and title == self.sorted[0] else title
        return self._cell(shown, self.explanations[section] if self.explanations else "", section, role)


class TextTable(QTableView):
    least_padding = 19  # With less, the style cuts the text short.

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.cells = _Cells(self)
        self._widths: list[int] = []
        self.setModel(self.cells)
        style_table(self)

    def set_cells(
        self,
        header: Sequence[str],
        body: Sequence[Sequence[str]],
        labels: int = 1,
        explanations: Sequence[str] = (),
        bold: Collection[tuple[int, int]] = (),
    ) -> None:
        """The first `labels` columns are aligned left. `explanations` are the header's tooltips."""
        cells = self.cells
        cells.beginResetModel()
        cells.header, cells.body, cells.labels, cells.explanations = header, body, labels, explanations
        cells.bold = bold
        cells.endResetModel()
        self.horizontalHeader().setStretchLastSection(labels >= len(header))
        columns = [
            [(one_line(text), False) for text in texts]
            for texts in zip(header, *body[:_MEASURED_ROWS], strict=True)
        ]
        for column, row in {column: row for row, column in bold}.items():
            columns[column].append((one_line(body[row][column]), True))
        self._widths = self.measure(columns)
        self._fit_columns()

    def measure(self, columns: Sequence[Sequence[tuple[str, bool]]]) -> list[int]:
        """The width of each column's texts, the first of which is its title. The flag is for bold."""
        metrics = {False: self.fontMetrics(), True: QFontMetrics(self.cells.bold_font)}
        return [max(metrics[bold].horizontalAdvance(text) for text, bold in each) for each in columns]

    def _fit_columns(self) -> None:
        """The columns move closer together before the last one is cut off."""
        headings = [self.horizontalHeader().sectionSizeHint(column) for column in range(len(self._widths))]
        shown = [column for column in range(len(self._widths)) if not self.isColumnHidden(column)]
        room = self.viewport().width()
        for padding in range(_PADDING, self.least_padding - 1, -1):
            widths = [
                min(_WIDEST_COLUMN, max(heading if padding < _PADDING else 0, width + padding))
                for heading, width in zip(headings, self._widths, strict=True)
            ]
            if sum(widths[column] for column in shown) <= room:
                break
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_columns()

    def show_sort(self, title: str, descending: bool) -> None:
        """An arrow beside that column's title."""
        self.cells.sorted = title, "▾" if descending else "▴"
        self._fit_columns()
        self.horizontalHeader().viewport().update()

    def whole_height(self) -> int:
        bars = self.horizontalHeader().sizeHint().height() + self.horizontalScrollBar().sizeHint().height()
        return bars + self.verticalHeader().length() + 2 * self.frameWidth()
