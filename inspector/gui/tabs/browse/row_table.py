"""The sortable table of rows."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QItemSelection, QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QTableView

from inspector.gui.state.session import Session
from inspector.gui.tabs.browse.row_model import CellPainter, RowModel
from inspector.gui.widgets.text_table import style_table
from inspector.table.columns import Labels

_PADDING = 22
_NARROW = 120
_MEASURED_NAMES = 60
_WIDEST_NAME = 48


class RowTable(QTableView):
    row_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Rows")
        self.current_row: int | None = None
        self._session = session
        self._widths: dict[str, int] = {}  # Those that the user has set.
        self._arranging = False
        self.row_model = RowModel(self)
        self.setModel(self.row_model)
        style_table(self)
        self.setItemDelegate(CellPainter(self.row_model))
        header = self.horizontalHeader()
        header.sectionClicked.connect(self._sort)
        header.sectionResized.connect(self._remember_width)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self.choose_columns)
        # Qt would select a whole column on a press, and visit every row to do it.
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        self.verticalScrollBar().valueChanged.connect(self._prioritise_visible)

    @property
    def position(self) -> int:
        return self.currentIndex().row()

    def go_to(self, position: int) -> None:
        sideways = self.horizontalScrollBar().value()
        self.setCurrentIndex(self.row_model.index(position, 0))
        self.horizontalScrollBar().setValue(sideways)

    def show_view(self) -> None:
        """Follows the session, and stays on the current row if it is still there."""
        old, view = self.row_model.view, self._session.view
        same_data = old is not None and view is not None and old.table.dataset is view.table.dataset
        if (
            old
            and view
            and same_data
            and list(map(old.table.field, old.columns)) == list(map(view.table.field, view.columns))
            and np.array_equal(old.rows, view.rows)
        ):
            self.row_model.set_view(view, same_rows=True)
            self.viewport().update()
            self.horizontalHeader().viewport().update()
        else:
            was_in_sight = 0 <= self.rowViewportPosition(self.position) < self.viewport().height()
            scrolled = self.verticalScrollBar().value()
            resorted = bool(
                old
                and view
                and (old.query.sort, old.query.descending) != (view.query.sort, view.query.descending)
            )
            stays = view is not None and same_data and self.current_row is not None and not resorted
            position = view.position(self.current_row or 0) if view and stays else None
            self.row_model.set_view(view, same_rows=False)
            self._arrange_columns()
            self.current_row = None
            if view is not None and len(view.rows):
                self.updateGeometries()
                self.go_to(position or 0)
                if old is not None and position is not None and old.query == view.query:
                    self.verticalScrollBar().setValue(scrolled)
                    if was_in_sight:
                        self.scrollTo(self.currentIndex())
        self._prioritise_visible()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        view = self.row_model.view
        if view is not None and not selected.isEmpty():
            self.current_row = int(view.rows[selected.first().top()])
            self.row_changed.emit()

    def _wanted_width(self, field: str) -> int:
        """Measured on a column's first few names, never on its rows."""
        view, metrics = self.row_model.view, self.fontMetrics()
        assert view is not None
        column, declared = view.columns[field], view.table.field(field)
        content = (declared.width or (5 if declared.is_numeric else 14)) * metrics.averageCharWidth()
        if isinstance(column, Labels) and len(column.names) and not view.table.is_live(field):
            names = column.names[:_MEASURED_NAMES].to_pylist() + (["no generation"] if field == "run" else [])
            content = max(metrics.horizontalAdvance(name[:_WIDEST_NAME]) for name in names)
        return max(content, metrics.horizontalAdvance(f"{declared.title} ↑")) + _PADDING

    def _arrange_columns(self) -> None:
        """The last column gives way first, and then the wide ones. Spare room goes to the rules' names."""
        fields = self.row_model.fields
        widths = [self._widths.get(field) or self._wanted_width(field) for field in fields]
        fixed = {*self._widths, "cause", "verdict"}  # Shortened, two of their values look alike.
        wide = [c for c, width in enumerate(widths) if width > _NARROW and fields[c] not in fixed]
        for givers in ([len(fields) - 1], wide) if fields else ():
            lacking = max(0, sum(widths) - self.viewport().width())
            for column in givers:
                widths[column] = max(min(widths[column], _NARROW), widths[column] + -lacking // len(givers))
        if "rule" in fields and "rule" not in fixed:
            widths[fields.index("rule")] += max(0, self.viewport().width() - sum(widths))
        self._arranging = True
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)
        self._arranging = False

    def _remember_width(self, column: int, _old: int, width: int) -> None:
        if (
            not self._arranging
            and self.horizontalHeader().underMouse()
            and column < len(self.row_model.fields) - 1
        ):
            self._widths[self.row_model.fields[column]] = width

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange_columns()

    def _prioritise_visible(self) -> None:
        if (view := self.row_model.view) is not None:
            first = max(0, self.rowAt(0))
            count = self.viewport().height() // self.verticalHeader().defaultSectionSize() + 2
            self._session.prioritise(view.rows[first : first + count])

    def _sort(self, column: int) -> None:
        """Ascending, then descending, then input order."""
        query, field = self._session.query, self.row_model.fields[column]
        again = query.sort == field
        sort = "" if again and query.descending else field
        self._session.set_query(replace(query, sort=sort, descending=again and not query.descending))

    def choose_columns(self, place: QPoint | None = None) -> None:
        if self._session.study is None:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        study = self._session.study
        groups: dict[str, QMenu] = {}
        for field in map(study.field, study.fields()):
            if field.type not in ("text", "findings"):
                if field.group not in groups:
                    groups[field.group] = menu.addMenu(field.group.replace("&", "&&"))
                title = field.name if field.title == field.name else f"{field.title}\t{field.name}"
                action = groups[field.group].addAction(
                    title.replace("&", "&&"), partial(self.toggle_column, field.name)
                )
                action.setCheckable(True)
                action.setChecked(field.name in self._session.query.columns)
        menu.popup(self.mapToGlobal(place or QPoint()))

    def toggle_column(self, field: str) -> None:
        query = self._session.query
        others = tuple(each for each in query.columns if each != field)
        columns = others if field in query.columns and others else (*others, field)
        self._session.set_query(replace(query, columns=columns))
