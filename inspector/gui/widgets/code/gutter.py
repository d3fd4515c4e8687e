"""The line numbers and markers beside a code editor."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QTextBlock
from PySide6.QtWidgets import QPlainTextEdit, QToolTip, QWidget

from inspector.gui.widgets.code.marks import Mark, line_styles
from inspector.gui.widgets.labels import plain_tooltip
from inspector.gui.widgets.theme import theme
from inspector.plots.palette import blend

_MARKER_ROOM = 18
_GAP = 6


class VisibleLine(NamedTuple):
    block: QTextBlock
    top: float
    height: float
    marks: list[Mark]


class Gutter(QWidget):
    def __init__(
        self,
        editor: QPlainTextEdit,
        visible_lines: Callable[[], Iterable[VisibleLine]],
        line_number: Callable[[int], int | None],
        marks_on: Callable[[QTextBlock], Iterable[Mark]],
    ) -> None:
        super().__init__(editor)
        self._editor = editor
        self._visible_lines, self._line_number, self._marks_on = visible_lines, line_number, marks_on

    def width_for(self, largest_number: int) -> int:
        digits = max(len(str(largest_number)), 2)
        return _MARKER_ROOM + self._editor.fontMetrics().horizontalAdvance("9" * digits) + _GAP

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = theme().palette
        styles = line_styles(palette)
        line_height = self._editor.fontMetrics().height()
        faint = blend(palette.surface, palette.muted, 0.75)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self._editor.font())
            for line in self._visible_lines():
                row = QRectF(0, line.top, self.width(), line.height)
                looks = [styles[mark.style] for mark in line.marks if mark.style in styles]
                if looks:
                    painter.fillRect(row, QColor(looks[-1].band))
                for look in looks:
                    if look.gutter == "bar":
                        painter.fillRect(QRectF(0, line.top, 2, line.height), QColor(look.colour))
                    elif look.gutter == "triangle":
                        _draw_triangle(painter, QPointF(10, line.top + line_height / 2), look.colour)
                    elif look.gutter == "cross":
                        painter.setPen(QColor(look.colour))
                        painter.drawText(row.adjusted(6, 0, 0, 0), Qt.AlignmentFlag.AlignLeft, "\u00d7")
                painter.setPen(QColor(palette.text if looks else faint))
                number = self._line_number(line.block.blockNumber())
                painter.drawText(row.adjusted(0, 0, -_GAP, 0), Qt.AlignmentFlag.AlignRight, str(number or ""))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            block = self._editor.cursorForPosition(QPoint(0, event.pos().y())).block()
            tips = [mark.tooltip for mark in self._marks_on(block) if mark.style == "finding"]
            QToolTip.showText(event.globalPos(), plain_tooltip("\n\n".join(tips)), self)
            return True
        return super().event(event)


def _draw_triangle(painter: QPainter, centre: QPointF, colour: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawPolygon([centre + QPointF(x, y) for x, y in ((0, -4), (4.5, 4), (-4.5, 4))])
