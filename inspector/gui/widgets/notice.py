"""A line across the window that tells what did not load or join, and what was restored."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from inspector.gui.widgets.labels import ElidedLabel


class NoticeBar(QWidget):
    details_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.label = ElidedLabel(role="notice")
        details, dismiss = QToolButton(), QToolButton()
        self._details = details
        self._applies = True
        details.setText("Join report")
        dismiss.setText("Dismiss")
        details.setProperty("primary", True)
        details.clicked.connect(self.details_requested)
        dismiss.clicked.connect(lambda: self.show_notices([]))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 6, 8, 0)
        layout.addWidget(self.label, 1)
        layout.addWidget(details)
        layout.addWidget(dismiss)
        self.hide()

    def show_notices(self, of_join: list[str], other: str = "", of_view: Sequence[str] = ()) -> None:
        """Those of a view come first: the line may be cut, and no report repeats them."""
        self.label.setText("  ·  ".join(filter(None, (*of_view, *of_join, other))))
        self._details.setVisible(bool(of_join))
        self.set_applies(self._applies)

    def set_applies(self, applies: bool) -> None:
        """Whether the tab in view shows the open files."""
        self._applies = applies
        self.setVisible(applies and bool(self.label.text()))
