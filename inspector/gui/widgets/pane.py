"""A titled card."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from inspector.gui.widgets.labels import ElidedLabel, plain_label


class Pane(QFrame):
    """Add content to `body` and buttons to `header`; `subtitle` stands beside the title."""

    def __init__(self, title: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setProperty("role", "card")
        self.setAccessibleName(title)
        self.title = plain_label(title, "heading")
        self.subtitle = ElidedLabel(role="muted", mode=Qt.TextElideMode.ElideMiddle)
        bar = QFrame()
        bar.setProperty("role", "header")
        bar.setFixedHeight(self.fontMetrics().height() + 16)
        self.header = QHBoxLayout(bar)
        self.header.setContentsMargins(10, 0, 8, 0)
        self.header.setSpacing(8)
        self.header.addWidget(self.title)
        self.header.addWidget(self.subtitle, 1)
        self.body = QVBoxLayout()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 4)  # Keeps square content off the rounded corners.
        layout.setSpacing(0)
        layout.addWidget(bar)
        layout.addLayout(self.body, 1)

    def add_button(self, text: str, pressed: Callable[[], object]) -> QToolButton:
        button = QToolButton()
        button.setText(text)
        button.clicked.connect(lambda: pressed())
        self.header.addWidget(button)
        return button
