"""The six cceval metrics of one answer, beside their values before an edit."""

from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QWidget

from inspector.gui.widgets.labels import ElidedLabel, plain_label, plain_tooltip, restyle
from scoring import cceval

EXPLANATIONS = {
    "em": (
        "EM",
        "Exact match: the scored statement and the reference have the same lines, once comments, "
        "blank lines and the space around each line are removed.",
    ),
    "es": (
        "ES",
        "Edit similarity of the scored statement and the reference, from 0 to 100 (difflib's ratio).",
    ),
    "id_em": ("ID EM", "Identifier match: both use the same identifiers in the same order."),
    "id_precision": (
        "ID prec.",
        "Identifier precision: the share of the answer's that are in the reference.",
    ),
    "id_recall": ("ID recall", "Identifier recall: the share of the reference's that are in the answer."),
    "id_f1": ("ID F1", "Identifier F1: the harmonic mean of identifier precision and recall."),
}
_SUSPECT = "Suspect pass: it matches only because real code was cut off or removed as a comment."


class MetricStrip(QFrame):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setProperty("role", "footer")
        self.values: dict[str, QLabel] = {}
        self.originals: dict[str, QLabel] = {}
        self._cells: list[QLabel] = []
        grid = QGridLayout(self)
        grid.setContentsMargins(10, 5, 10, 5)
        grid.setVerticalSpacing(1)
        for column, (metric, (title, explanation)) in enumerate(EXPLANATIONS.items()):
            self.values[metric] = ElidedLabel(role="heading")
            self.originals[metric] = ElidedLabel(role="caption")
            cells = (ElidedLabel(title, "caption"), self.values[metric], self.originals[metric])
            for row, label in enumerate(cells):
                label.setToolTip(plain_tooltip(explanation))
                label.setMinimumWidth(label.fontMetrics().horizontalAdvance("was 0.00"))
                grid.addWidget(label, row, column)
            self._cells += cells[:2]
            grid.setColumnStretch(column, 1)
        self.note = plain_label()
        self.note.setWordWrap(True)
        grid.addWidget(self.note, 3, 0, 1, len(EXPLANATIONS))
        self.show_scores(None, None)

    def show_scores(self, score: cceval.Score | None, original: cceval.Score | None) -> None:
        """`score` is None while it is being computed, and `original` when there is no edit."""
        for cell in self._cells:
            cell.show()
        for metric, label in self.values.items():
            label.setText(_format(score, metric))
            role = "heading"
            if score and metric in ("em", "id_em"):
                role = "pass" if getattr(score, metric) else "fail"
            if score and score.suspect and metric == "em":
                label.setText("? yes")
                role = "warning"
            restyle(label, "role", role)
            self.originals[metric].setText(f"was {_format(original, metric).lstrip('✓✗ ')}")
            self.originals[metric].setVisible(original is not None)
        self._show_note(_SUSPECT if score and score.suspect else "", "warning")

    def show_unscored(self, reason: str, role: str = "muted") -> None:
        for cell in (*self._cells, *self.originals.values()):
            cell.hide()
        self._show_note(f"No cceval score: {reason}.", role)

    def _show_note(self, text: str, role: str) -> None:
        self.note.setText(text)
        self.note.setVisible(bool(text))
        restyle(self.note, "role", role)


def _format(score: cceval.Score | None, metric: str) -> str:
    if score is None:
        return "…"
    value = getattr(score, metric)
    if metric in ("em", "id_em"):
        return "✓ yes" if value else "✗ no"
    return f"{value:.0f}" if metric == "es" else f"{value:.2f}"
