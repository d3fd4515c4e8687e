"""The plug-ins' values for the answer on show, kept up to date while it is edited."""

import threading
from collections.abc import Hashable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QGridLayout

from inspector.core.errors import Cancelled
from inspector.engine.table import ScoredTable
from inspector.engine.workers.pool import LocalPool
from inspector.explain.plugin_results import Result, applying, plugin_results
from inspector.gui.state.background import Background
from inspector.gui.widgets.labels import ElidedLabel, plain_tooltip, restyle

ROLES = {"good": "pass", "bad": "fail", "text": "heading"}
_TYPING_PAUSE = 0.03  # Seconds.
_WIDEST_VALUE = 200


class PluginStrip(QFrame):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "footer")
        self.results: list[Result] = []
        self._lines: list[list[ElidedLabel]] = []
        self._row: tuple[ScoredTable, int] | None = None
        self._state: Hashable = None
        self._job = Background(self)
        self._pool = LocalPool(1)  # Its worker starts with the first edit, and stays for the next.
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(10, 5, 10, 5)
        self._grid.setHorizontalSpacing(8)
        self._grid.setVerticalSpacing(1)
        self._grid.setColumnStretch(3, 1)
        self.hide()

    def show_row(self, row: tuple[ScoredTable, int] | None, edit: str | None) -> None:
        if row != self._row:
            self._row, self._state = row, None
            self._job.cancel()
            self._show([])
        if row is None or not (assigned := applying(*row)):
            return
        state = edit, [each.scores.is_done(row[1]) for each in assigned].count(True)

        def job(cancel: threading.Event) -> list[Result]:
            if edit is not None and cancel.wait(_TYPING_PAUSE):
                raise Cancelled
            return plugin_results(*row, edit, self._pool, cancel)

        if state != self._state:
            self._state = state
            self._job.start(job, self._show)

    def stop(self) -> None:
        self._job.stop()
        self._pool.shutdown(cancel_futures=True)

    def _show(self, results: list[Result]) -> None:
        earlier, self.results = self.results, results
        while len(self._lines) < len(results):
            line = [ElidedLabel(role=role) for role in ("caption", "heading", "caption", "muted")]
            line[1].setMaximumWidth(_WIDEST_VALUE)
            for column, label in enumerate(line):
                self._grid.addWidget(label, len(self._lines), column)
            self._lines.append(line)
        for index, line in enumerate(self._lines):
            for label in line:
                label.setVisible(index < len(results))
        for (title, value, original, why), result in zip(self._lines, results, strict=False):
            title.setText(result.field.title)
            title.setToolTip(plain_tooltip(result.field.help))
            value.setText(result.cell.text)
            restyle(value, "role", ROLES.get(result.cell.tone, result.cell.tone))
            original.setText(result.original and f"was {result.original.lstrip('✓✗▲ ')}")
            why.setText(result.why)
            why.setToolTip(plain_tooltip(result.why))
        # Between rows it keeps its room, so that the panes do not jump.
        self.setVisible(bool(results or (self._row and applying(*self._row))))
        if results or earlier:
            self.changed.emit()
