"""The small questions that the Triage tab asks."""

from collections.abc import Callable

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit, QWidget

from inspector.gui.dialogs.messages import Button, Dialog


def _ask_text(
    parent: QWidget, title: str, text: str, value: str, pattern: str, answered: Callable[[str], object]
) -> None:
    dialog = Dialog(parent, title, text, Button.Ok | Button.Cancel)
    field = QLineEdit(value)
    field.setValidator(QRegularExpressionValidator(QRegularExpression(pattern), field))
    field.textChanged.connect(lambda: dialog.buttons.button(Button.Ok).setEnabled(field.hasAcceptableInput()))
    field.textChanged.emit(value)
    field.selectAll()
    dialog.body.addWidget(field)
    dialog.accepted.connect(lambda: answered(field.text().strip()))
    dialog.open()
    field.setFocus()


def ask_for_cwe(parent: QWidget, suggestion: str, answered: Callable[[str], object]) -> None:
    text = "Which weakness did the rules miss? Give its CWE number, or leave it empty."

    def number_given(typed: str) -> None:
        digits = "".join(filter(str.isdigit, typed))
        answered(f"CWE-{digits}" if digits else "")

    _ask_text(parent, "A miss", text, suggestion, r"(?i)((CWE[- ]?)?[0-9]{1,5})?", number_given)


def ask_for_name(parent: QWidget, name: str, answered: Callable[[str], object]) -> None:
    text = "Your verdicts are stored under this name. Colleagues need different ones."
    _ask_text(parent, "Reviewer's name", text, name, r"\S.{0,79}", answered)
