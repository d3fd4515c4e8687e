"""The command that does what a dialog shows, to be copied."""

from PySide6.QtWidgets import QApplication, QHBoxLayout, QLineEdit, QPushButton, QWidget

from inspector.gui.widgets.labels import plain_label


class CommandLine(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self._line = QLineEdit(readOnly=True)
        copy = QPushButton("Copy", autoDefault=False)
        copy.clicked.connect(lambda: QApplication.clipboard().setText(self.text))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (plain_label("Command", "muted"), self._line, copy):
            layout.addWidget(widget)

    def show_command(self, text: str) -> None:
        self.text = text
        self._line.setText(text)
        self._line.setCursorPosition(0)
