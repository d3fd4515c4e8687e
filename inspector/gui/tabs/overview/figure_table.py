"""The results on screen: each figure in full, and its interval quietly beside it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from inspector.gui.widgets.text_table import LEFT, RIGHT, Index, TextTable, one_line
from inspector.gui.widgets.theme import theme

_MARGIN = 6
_INTERVAL_SIZE = 0.86


def _split(text: str) -> tuple[str, str]:
    figure, bracket, rest = text.rpartition(" [")
    return (figure, bracket + rest) if bracket and text.endswith("]") else (text, "")


def _fonts(usual: QFont, bold: bool) -> tuple[QFont, QFont]:
    figure, interval = QFont(usual), QFont(usual)
    figure.setBold(bold)
    interval.setPointSizeF(usual.pointSizeF() * _INTERVAL_SIZE)
    return figure, interval


class _Painter(QStyledItemDelegate):
    def __init__(self, table: TextTable) -> None:
        super().__init__(table)
        self._cells = table.cells
        self.interval_widths: list[int] = []  # By column, so that the figures line up.

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cells, palette, place = self._cells, theme().palette, (index.row(), index.column())
        text, is_label = one_line(cells.body[place[0]][place[1]]), place[1] < cells.labels
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(palette.selection))
        box = option.rect.adjusted(_MARGIN, 0, -_MARGIN, 0)
        figure, interval = (text, "") if is_label else _split(text)
        large, small = _fonts(option.font, place in cells.bold)
        if interval:
            painter.setFont(small)
            painter.setPen(QColor(palette.muted))
            width = max(self.interval_widths[place[1]], QFontMetrics(small).horizontalAdvance(interval))
            painter.drawText(box.adjusted(box.width() - width, 0, _MARGIN, 0), LEFT, interval)
            box.adjust(0, 0, -width, 0)
        painter.setFont(large)
        painter.setPen(QColor(palette.text))
        shown = QFontMetrics(large).elidedText(figure, Qt.TextElideMode.ElideMiddle, box.width())
        painter.drawText(box, LEFT if is_label else RIGHT, shown)


class FigureTable(TextTable):
    least_padding = 2 * _MARGIN + 2

    def __init__(self) -> None:
        super().__init__()
        self._painter = _Painter(self)
        self.setItemDelegate(self._painter)
        self.setProperty("role", "flat")
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)

    def measure(self, columns: Sequence[Sequence[tuple[str, bool]]]) -> list[int]:
        metrics = {bold: list(map(QFontMetrics, _fonts(self.font(), bold))) for bold in (False, True)}

        def width(text: str, bold: bool, part: int) -> int:
            return metrics[bold][part].horizontalAdvance(_split(text)[part])

        intervals = self._painter.interval_widths = [
            max(width(*cell, 1) for cell in each) for each in columns
        ]
        return [
            max(width(*title, 0), interval + max((width(*cell, 0) for cell in cells), default=0))
            for (title, *cells), interval in zip(columns, intervals, strict=True)
        ]

    def hide_zero_counts(self, counts: tuple[str, ...]) -> None:
        """A count of what was left out needs no column where nothing was."""
        cells = self.cells
        for column, title in enumerate(cells.header):
            is_count = column >= cells.labels and title in counts
            self.setColumnHidden(column, is_count and all(row[column] == "0" for row in cells.body))
