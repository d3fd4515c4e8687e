"""Why the answer failed, what is wrong with its task, and what the file recorded."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout

from inspector.explain.explanation import Explanation
from inspector.gui.widgets.labels import ElidedLabel, plain_label, plain_tooltip
from inspector.scorers.causes.rules import CAUSES

_LONGEST_EVIDENCE = 240


class CauseStrip(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "footer")
        self.cause = plain_label(role="fail")
        self.evidence = plain_label()
        self.evidence.setWordWrap(True)
        self.evidence.setMinimumWidth(1)  # A long name must not widen the pane.
        self.warnings = ElidedLabel(role="warning")
        self.recorded = ElidedLabel(role="muted")
        grid = QGridLayout(self)
        grid.setContentsMargins(10, 5, 10, 5)
        grid.setHorizontalSpacing(8)
        grid.setVerticalSpacing(1)
        grid.addWidget(self.cause, 0, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(self.evidence, 0, 1)
        grid.addWidget(self.warnings, 1, 0, 1, 2)
        grid.addWidget(self.recorded, 2, 0, 1, 2)
        grid.setColumnStretch(1, 1)
        self._fit()

    def show_explanation(self, explanation: Explanation | None) -> None:
        self.setMinimumHeight(0)
        cause = explanation.cause or "" if explanation else ""
        self.cause.setText(cause.replace("_", " ").capitalize())
        self.cause.setToolTip(plain_tooltip(f"{CAUSES[cause]}\nIn a filter: cause:{cause}" if cause else ""))
        self.evidence.setText(explanation.evidence[:_LONGEST_EVIDENCE] if explanation else "")
        self.evidence.setToolTip(plain_tooltip(explanation.evidence if explanation else ""))
        self.warnings.setText(" ".join(explanation.warnings) if explanation else "")
        self._fit()

    def await_explanation(self) -> None:
        """Goes blank but keeps its height, so that stepping through rows is steady."""
        self.setMinimumHeight(0 if self.isHidden() else self.height())
        for label in (self.cause, self.evidence, self.warnings):
            label.setText("")

    def show_recorded(self, sentence: str) -> None:
        self.recorded.setText(sentence)
        self._fit()

    def _fit(self) -> None:
        labels = (self.cause, self.evidence, self.warnings, self.recorded)
        for label in labels:
            label.setVisible(bool(label.text()))
        self.setHidden(not self.minimumHeight() and not any(label.text() for label in labels))
