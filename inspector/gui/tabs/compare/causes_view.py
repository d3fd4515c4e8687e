"""The causes of one side's failures beside the other's."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView

from inspector.analysis import blame_text
from inspector.analysis.blame import Failures
from inspector.gui.widgets.pane import Pane
from inspector.gui.widgets.text_table import TextTable


class CausesView(Pane):
    chosen = Signal(str)  # The filter for a cell's rows.

    def __init__(self) -> None:
        super().__init__("Causes")
        self.sides: Sequence[Failures] = ()
        self._terms: list[str] = []
        self.table = TextTable()
        self.table.setProperty("role", "flat")
        self.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.table.clicked.connect(self._open)
        self.table.activated.connect(self._open)
        self.body.addWidget(self.table)

    def show_sides(self, sides: Sequence[Failures]) -> None:
        self.sides = sides
        lines = blame_text.side_by_side(*sides) if sides else []
        self._terms = [term for _, term in lines]
        self.table.set_cells(blame_text.SIDES_HEADER, [cells for cells, _ in lines], blame_text.SIDES_LABELS)
        meaning = blame_text.SIDES_LABELS - 1
        self.table.horizontalHeader().setSectionResizeMode(meaning, QHeaderView.ResizeMode.Stretch)
        hint = "Of all of each side's rows, paired or not. Click a figure to browse its rows."
        self.subtitle.setText(f"{hint} {blame_text.assumption(sides)}" if lines else "No row failed.")

    def _open(self, index: QModelIndex) -> None:
        """The labels open A's rows, and the difference B's."""
        if self.isVisible():
            side = self.sides[index.column() > blame_text.SIDES_LABELS]
            self.chosen.emit(side.filter_for(self._terms[index.row()]))
