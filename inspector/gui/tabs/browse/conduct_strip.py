"""The flags of the row in view, each with its evidence."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QToolButton, QWidget

from inspector.derived.conduct import Evidence
from inspector.gui.widgets.labels import ElidedLabel, plain_label, plain_tooltip


class ConductStrip(QWidget):
    """It takes no room where there are none."""

    step_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Conduct")
        self.evidence: Sequence[Evidence] = ()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(8, 0, 8, 4)
        self._grid.setVerticalSpacing(0)
        self._grid.setColumnStretch(2, 1)
        self.hide()

    def show_evidence(self, evidence: Sequence[Evidence]) -> None:
        if evidence == self.evidence:
            return
        self.evidence = evidence
        while (item := self._grid.takeAt(0)) and (widget := item.widget()):
            widget.hide()
            widget.deleteLater()
        for line, each in enumerate(evidence):
            verdict, role = ("▲ Cheating", "error") if each.is_cheating else ("Worth a look", "warning")
            flag = plain_label(f"{verdict}: {each.flag}", role)
            flag.setToolTip(plain_tooltip(each.meaning))
            self._grid.addWidget(flag, line, 0)
            if each.step:
                button = QToolButton()
                button.setText(f"Agent's step {each.step:,} ›")
                button.setToolTip("Show it among the steps")
                button.clicked.connect(lambda _=False, step=each.step: self.step_chosen.emit(step))
                self._grid.addWidget(button, line, 1)
            self._grid.addWidget(ElidedLabel(" ⏎ ".join(each.why.splitlines())), line, 2)
        self.setVisible(bool(evidence))
