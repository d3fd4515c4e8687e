"""The search strip of a code view."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLineEdit, QToolButton, QWidget

from inspector.core.folders import resources_folder
from inspector.gui.widgets.labels import plain_label, restyle


class FindBar(QFrame):
    stepped = Signal(int)  # 1 for the next match, -1 for the previous.
    closed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setProperty("role", "header")
        self.field = QLineEdit()
        self.field.setPlaceholderText("Find")
        self.field.installEventFilter(self)
        self.count = plain_label(role="muted")
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(6, 4, 6, 4)
        self._row.setSpacing(3)
        self._row.addWidget(self.field, 1)
        self._row.addWidget(self.count)
        self._button("up", "Previous match (Shift+Enter)").clicked.connect(self._previous)
        self._button("down", "Next match (Enter)").clicked.connect(self._next)
        self._button("close", "Close (Esc)").clicked.connect(self.closed)

    def show_count(self, current: int, total: int, more: bool) -> None:
        nothing_found = bool(self.field.text()) and not total
        counted = f"{current + 1:,} of {total:,}{'+' if more else ''}" if total else ""
        self.count.setText("No match" if nothing_found else counted)
        restyle(self.field, "invalid", nothing_found)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        keys = (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not isinstance(event, QKeyEvent) or event.key() not in keys:
            return False
        event.accept()  # Takes the key from the window's shortcuts too.
        if event.type() == QEvent.Type.KeyPress:
            if event.key() == Qt.Key.Key_Escape:
                self.closed.emit()
            else:
                self.stepped.emit(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        return True

    def _previous(self) -> None:
        self.stepped.emit(-1)

    def _next(self) -> None:
        self.stepped.emit(1)

    def _button(self, icon: str, name: str) -> QToolButton:
        button = QToolButton()
        button.setIcon(QIcon(str(resources_folder() / "controls" / f"{icon}.svg")))
        button.setToolTip(name)
        button.setAccessibleName(name)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._row.addWidget(button)
        return button
