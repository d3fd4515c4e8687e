"""The six cceval metrics of one answer, beside their values before an edit."""

from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QWidget

from inspector.explain.cells import SUSPECT, WAITING, Cell, value_cell
from inspector.gui.tabs.browse.answer.plugin_strip import ROLES
from inspector.gui.widgets.labels import ElidedLabel, plain_label, plain_tooltip, restyle
from inspector.scorers.cceval import FIELDS
from scoring import cceval

_METRICS = {field.name: field for field in FIELDS if "summary" in field.shown_in}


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
        for column, (metric, field) in enumerate(_METRICS.items()):
            self.values[metric] = ElidedLabel(role="heading")
            self.originals[metric] = ElidedLabel(role="caption")
            cells = (ElidedLabel(field.title, "caption"), self.values[metric], self.originals[metric])
            for row, label in enumerate(cells):
                label.setToolTip(plain_tooltip(field.help))
                label.setMinimumWidth(label.fontMetrics().horizontalAdvance("was 0.00"))
                grid.addWidget(label, row, column)
            self._cells += cells[:2]
            grid.setColumnStretch(column, 1)
        self.note = plain_label()
        self.note.setWordWrap(True)
        grid.addWidget(self.note, 3, 0, 1, len(_METRICS))
        self.show_scores(None, None)

    def show_scores(self, score: cceval.Score | None, original: cceval.Score | None) -> None:
        """`score` is None while it is being computed, and `original` when there is no edit."""
        for cell in self._cells:
            cell.show()
        for metric, label in self.values.items():
            text, tone = _cell(score, metric)
            label.setText(text)
            role = ROLES.get(tone, tone)
            if score and score.suspect and metric == "em":
                label.setText("? yes")
                role = "warning"
            restyle(label, "role", role)
            self.originals[metric].setText(f"was {_cell(original, metric).text.lstrip('✓✗ ')}")
            self.originals[metric].setVisible(original is not None)
        self._show_note(SUSPECT if score and score.suspect else "", "warning")

    def show_unscored(self, reason: str, role: str = "muted") -> None:
        for cell in (*self._cells, *self.originals.values()):
            cell.hide()
        self._show_note(f"No cceval score: {reason}.", role)

    def _show_note(self, text: str, role: str) -> None:
        self.note.setText(text)
        self.note.setVisible(bool(text))
        restyle(self.note, "role", role)


def _cell(score: cceval.Score | None, metric: str) -> Cell:
    return WAITING if score is None else value_cell(_METRICS[metric], getattr(score, metric))
