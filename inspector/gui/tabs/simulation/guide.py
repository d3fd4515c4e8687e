"""The guided opening: the task, each kind of answer, and how the policy learns."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget

from inspector.gui.tabs.simulation.diagrams import InputStrip
from inspector.gui.widgets.labels import plain_label
from inspector.gui.widgets.pane import Pane
from inspector.gui.widgets.theme import theme
from inspector.simulation.opening import Example, Opening


def paragraph(text: str = "", role: str = "") -> QLabel:
    label = plain_label(text, role)
    label.setWordWrap(True)
    return label


def _card(example: Example) -> QFrame:
    card = QFrame()
    card.setProperty("role", "card")
    card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    column = QVBoxLayout(card)
    column.setContentsMargins(8, 5, 8, 4)
    column.setSpacing(2)
    column.addWidget(plain_label(example.kind, "heading"))
    column.addWidget(paragraph(example.meaning, "muted"))
    if example.scene is not None:
        code, font = plain_label(example.scene.source), theme().code_font()
        code.setStyleSheet(f'font-family: "{font.family()}"; font-size: {font.pointSizeF() - 1.5}pt')
        code.setAlignment(Qt.AlignmentFlag.AlignTop)
        strip = InputStrip(compact=True)
        strip.scene = example.scene
        column.addWidget(code, 1)
        column.addWidget(strip)
    else:
        column.addStretch()
    return card


class Guide(Pane):
    dismissed = Signal()

    def __init__(self) -> None:
        super().__init__("How it works")
        self.opening: Opening | None = None
        self.task, self.learning = paragraph(), paragraph()
        self._cards = QWidget()
        self._column = QVBoxLayout()
        self._column.setContentsMargins(10, 6, 10, 2)
        self._column.setSpacing(5)
        for part in (self.task, self._cards, self.learning):
            self._column.addWidget(part)
        self.body.addLayout(self._column)
        self.put_away = self.add_button("Put away, and watch it learn", self.dismissed.emit)
        self.put_away.setProperty("primary", True)

    def show_opening(self, opening: Opening) -> None:
        if opening == self.opening:
            return
        self.opening = opening
        self.subtitle.setText(opening.key)
        self.task.setText(opening.task)
        self.learning.setText(opening.learning)
        row = QHBoxLayout(cards := QWidget())
        row.setContentsMargins(0, 0, 0, 0)
        for example in opening.examples:
            row.addWidget(_card(example), 1)
        self._column.replaceWidget(self._cards, cards)
        self._cards.hide()
        self._cards.deleteLater()
        self._cards = cards
