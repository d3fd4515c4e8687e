"""Says that stored settings wait for a plug-in, for as long as they do."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QToolButton, QWidget

from inspector.gui.tabs.simulation.guide import paragraph


class PluginNotice(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.label = paragraph(role="notice")
        self.add, self.forget = QToolButton(), QToolButton()
        self.add.setText("Add the plug-in…")
        self.add.setProperty("primary", True)
        self.forget.setText("Forget them")
        grid = QGridLayout(self)
        grid.setContentsMargins(10, 8, 10, 0)
        grid.addWidget(self.label, 0, 0, 1, 2)
        grid.addWidget(self.add, 1, 0)
        grid.addWidget(self.forget, 1, 1, Qt.AlignmentFlag.AlignLeft)
        grid.setColumnStretch(1, 1)
        self.hide()

    def show_missing(self, names: Sequence[str]) -> None:
        self.label.setText(
            f"Your stored settings need {' and '.join(names)}. Settings never run code by themselves, "
            "so add the plug-in to get them back."
        )
        self.setVisible(bool(names))
