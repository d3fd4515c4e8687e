"""The starts of long texts, for the table. They are on disk, so they are read off the GUI thread."""

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from inspector.analysis.view import View
from inspector.explain.cells import WAITING, Cell, text_cells
from inspector.gui.state.background import Background
from inspector.table.rows import Rows

_AROUND = 40  # Rows read beyond those in sight, so that a short scroll finds them ready.
_MOST_KEPT = 20_000


class TextLines(QObject):
    arrived = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._view: View | None = None
        self._cells: dict[tuple[str, int], Cell] = {}
        self._asked: tuple[str, int] | None = None
        self._reading = Background(self)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._read)

    def follow(self, view: View | None) -> None:
        if view is None or self._view is None or view.table.serial != self._view.table.serial:
            self._reading.cancel()
            self._cells = {}
        elif any(view.table.is_live(name) for name in {name for name, _ in self._cells}):
            self._cells = {key: cell for key, cell in self._cells.items() if not view.table.is_live(key[0])}
        self._view, self._asked = view, None

    def renumber(self, view: View, moved: Rows) -> None:
        self._reading.cancel()
        self._cells = {(name, int(moved[row])): cell for (name, row), cell in self._cells.items()}
        self._view = view

    def cell(self, name: str, position: int) -> Cell:
        assert self._view is not None
        if found := self._cells.get((name, int(self._view.rows[position]))):
            return found
        self._asked = name, position
        self._soon.start()
        return WAITING

    def _read(self) -> None:
        """What is still missing afterwards is asked for again when it is painted."""
        if (view := self._view) is None or self._asked is None or self._reading.busy:
            return
        name, position = self._asked
        near = view.rows[max(0, position - _AROUND) : position + _AROUND].tolist()
        rows = [row for row in near if (name, row) not in self._cells]

        def keep(cells: list[Cell]) -> None:
            if len(self._cells) > _MOST_KEPT:
                self._cells.clear()
            self._cells.update(((name, row), cell) for row, cell in zip(rows, cells, strict=True))
            self.arrived.emit()

        self._reading.start(lambda _: text_cells(view.table, name, np.array(rows, dtype=np.int64)), keep)
