"""One of the audit's tables, whose lines open their rows."""

from PySide6.QtCore import QModelIndex, Qt, Signal

from inspector.analysis.security.audit_tables import Table
from inspector.gui.widgets.labels import plain_label, plain_tooltip
from inspector.gui.widgets.pane import Pane
from inspector.gui.widgets.text_table import TextTable


class AuditPane(Pane):
    opened = Signal(str)

    def __init__(self, title: str, when_empty: str, grows: bool = False) -> None:
        """Unless it `grows`, it is no taller than its lines."""
        super().__init__(title)
        self._targets: list[str] = []
        self._grows = grows
        self.table, self.empty = TextTable(), plain_label(when_empty, "muted")
        self.empty.setWordWrap(True)
        self.empty.setContentsMargins(10, 6, 10, 2)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.table.setMinimumHeight(3 * self.table.verticalHeader().defaultSectionSize() - 20)
        self.body.addWidget(self.table)
        self.body.addWidget(self.empty)
        self.table.clicked.connect(self._open)
        self.table.activated.connect(self._open)

    def show_table(self, table: Table | None) -> None:
        cells = table.cells if table else []
        self._targets = table.targets if table else []
        self.table.set_cells(table.header if table else [], cells)
        self.table.setVisible(bool(cells))
        self.empty.setVisible(not cells)
        self.title.setToolTip(plain_tooltip(table.note if table else ""))
        if not self._grows:
            body = self.table.whole_height() - 10 if cells else 2 * self.fontMetrics().height() + 10
            self.setMaximumHeight(body + self.fontMetrics().height() + 22)

    def _open(self, index: QModelIndex) -> None:
        if self.isVisible() and (target := self._targets[index.row()]):
            self.opened.emit(target)
