"""The rates and precisions that the verdicts give."""

import threading
from collections.abc import Callable, Hashable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from inspector.analysis.security import audit_tables, audit_text
from inspector.analysis.security.audit import Audit, audit
from inspector.analysis.security.labels.confusion import label_columns
from inspector.analysis.view import telling_fields
from inspector.export import audit_report
from inspector.gui.dialogs.saver import Saver
from inspector.gui.state.session import Session
from inspector.gui.tabs.triage import draw_dialog
from inspector.gui.tabs.triage.audit_pane import AuditPane
from inspector.gui.tabs.triage.labels_pane import LabelsPane
from inspector.gui.widgets.follower import Follower
from inspector.gui.widgets.labels import plain_label
from inspector.gui.widgets.pane import Pane
from inspector.gui.widgets.plot_view import PlotView
from inspector.gui.widgets.splitter import splitter
from inspector.gui.widgets.tiles import Tile, Tiles
from inspector.plots import audit as audit_plot
from inspector.plots import style
from inspector.plots.palette import Palette
from inspector.review.sampling import under_filter
from inspector.study import Study
from inspector.table.rows import Rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def groupings(study: Study, rows: Rows) -> list[str]:
    """The fields that divide these rows."""
    own = [study.own_name(name) for name in ("run", "language", "source")]
    divide = [name for name in own if len(study.values(name, rows).unique()) > 1]
    return [*divide, *telling_fields(study)]


def _column(*panes: Pane) -> QWidget:
    column = QWidget()
    layout = QVBoxLayout(column)
    layout.setContentsMargins(0, 0, 0, 0)
    for pane in panes:
        layout.addWidget(pane, 1)
    return column


class AuditPage(Follower):
    sample_wanted = Signal()
    counted = Signal()  # `counter` has changed.

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.audit: Audit | None = None
        self.counter = ""
        self._wanted_by = ""
        self.tiles = Tiles(4)
        self.sentence = plain_label()
        self.sentence.setWordWrap(True)
        self.draw_button, self.review_button, self.export_button = map(
            QPushButton, ("Draw a random sample…", "Review the sample", "Export the audit…")
        )
        self.review_button.setProperty("primary", True)
        self.grouping = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.grouping.setAccessibleName("Group the rates by")
        self.groups = AuditPane("Rates by group", "These rows are of one run and one language.")
        self.strata = AuditPane("Counts in each stratum", "Press D to draw a random sample.")
        self.agreement = AuditPane("Agreement", "")
        self.rules = AuditPane("Precision by rule", "No rule has a finding in these rows.", grows=True)
        self.labels = LabelsPane(session)
        self.plot = PlotView()
        self.labels.changed.connect(self.follow)
        self._saver = Saver(session, self)
        self._lay_out()
        self.setFocusProxy(self.rules.table)
        self.draw_button.clicked.connect(self.ask_for_sample)
        self.review_button.clicked.connect(self.sample_wanted)
        self.export_button.clicked.connect(self.export)
        self.grouping.currentIndexChanged.connect(self._regroup)
        for pane in (self.groups, self.strata, self.agreement, self.rules):
            pane.opened.connect(session.narrow)
        self.tiles.clicked.connect(session.narrow)
        self.plot.clicked.connect(session.narrow)
        session.desk.changed.connect(self.follow)
        self.show_nothing()

    def _lay_out(self) -> None:
        picture = Pane("Plot")
        picture.body.addWidget(self.plot)
        picture.add_button("Save…", self.save_plot)
        self.groups.header.addWidget(self.grouping)
        line = QHBoxLayout()
        line.setContentsMargins(4, 2, 0, 2)
        line.addWidget(self.sentence, 1)
        for button in (self.draw_button, self.review_button, self.export_button):
            line.addWidget(button)
        left = QWidget()
        tables = QVBoxLayout(left)
        tables.setContentsMargins(0, 0, 0, 0)
        tables.setSpacing(0)
        tables.addWidget(self.labels)
        tables.addWidget(_column(self.groups, self.strata, self.rules), 1)
        right = _column(picture, self.agreement)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.tiles)
        layout.addLayout(line)
        layout.addWidget(splitter("audit", (left, 60), (right, 40)), 1)

    def view_state(self) -> dict[str, Any]:
        return {"by": self._wanted_by, "labels": self.labels.column}

    def restore_view_state(self, state: Mapping[str, Any]) -> None:
        self._wanted_by = str(state.get("by") or "")
        self.labels.choose(str(state.get("labels") or ""))
        self.follow()

    def _regroup(self) -> None:
        self._wanted_by = self.grouping.currentData()
        self.follow()

    def depends_on(self) -> Hashable:
        return self.session.desk.seen, self._wanted_by, self.labels.column

    def _auditing(self, study: Study, rows: Rows) -> Callable[[], tuple[Audit, list[str]]]:
        """A job that gives the audit as now chosen, and the groupings to offer."""
        seen = under_filter(self.session.desk.seen, self.session.query.filter)
        wanted, column = self._wanted_by, self.labels.column

        def job() -> tuple[Audit, list[str]]:
            offered = groupings(study, rows)
            by = [wanted] if wanted in offered else offered[:1]
            labels = column if column and column in label_columns(study) else ""
            return audit(study, study.row_keys, rows, seen, by=by, labels=labels), offered

        return job

    def compute(self, study: Study, rows: Rows) -> None:
        job = self._auditing(study, rows)
        self._count("")
        self.computing.start(lambda _cancel: job(), lambda made: self._show(*made))

    def _count(self, text: str) -> None:
        self.counter = text
        self.counted.emit()

    def show_nothing(self) -> None:
        self.audit = None
        self._count("")
        self.tiles.show_tiles([])
        self.sentence.setText("Open answers to security tasks with Ctrl+O.")
        for pane in (self.groups, self.strata, self.agreement, self.rules):
            pane.show_table(None)
        self.plot.set_draw(None)
        for widget in (self.review_button, self.groups, self.agreement):
            widget.hide()

    def _show(self, found: Audit, offered: list[str]) -> None:
        self.audit, sample = found, found.sample
        self._count(f"{sample.reviewed:,} of {sample.size:,} sampled rows reviewed" if sample else "")
        headlines = zip(audit_text.headlines(found), audit_text.HEADLINE_ROWS, strict=True)
        self.tiles.show_tiles([Tile(*headline, target) for headline, target in headlines])
        blind = "Blind mode: only your verdicts count here." * self.session.desk.blind
        sentences = (self.session.coverage_note(), audit_text.sample_sentence(found), blind)
        self.sentence.setText(" ".join(filter(None, sentences)))
        self.review_button.setVisible(sample is not None and sample.reviewed < sample.size)
        with QSignalBlocker(self.grouping):
            self.grouping.clear()
            for name in offered:
                self.grouping.addItem(f"by {name}", name)
            self.grouping.setCurrentIndex(max(0, self.grouping.findData(self._wanted_by)))
        self.labels.group_by(found.by)
        self.strata.setVisible(found.confusion is None)  # The labels' table has the same counts.
        self.groups.show_table(audit_tables.groups(found))
        self.strata.show_table(audit_tables.strata(found))
        self.agreement.show_table(audit_tables.agreement(found))
        self.rules.show_table(audit_tables.rules(found))
        self.agreement.subtitle.setText(audit_text.disputes(found))
        self.groups.setVisible(bool(offered))
        self.agreement.setVisible(bool(found.agreements))
        self.plot.set_draw(partial(audit_plot.draw, audit=found))

    def ask_for_sample(self) -> None:
        draw_dialog.ask_for_sample(self, self.session, self.sample_wanted.emit)

    def export(self) -> None:
        if (settled := self.session.settled()) is not None:
            (study, rows), seen, text = settled, self.session.desk.seen, self.session.query.filter
            job = self._auditing(study, rows)

            def write(path: Path, cancel: threading.Event) -> None:
                audit_report.save_audit(study, study.row_keys, rows, seen, path, cancel, job()[0], text)

            self._saver.save("Export the audit", "audit", audit_report.SUFFIXES, write)

    def save_plot(self) -> None:
        if (settled := self.session.settled()) is not None:
            job = self._auditing(*settled)

            def draw(figure: "Figure", palette: Palette) -> list[style.Spot]:
                return audit_plot.draw(figure, palette, job()[0])

            caption = self.session.caption("The audit.", settled[0].signature("icd"))
            self._saver.save_plot("audit", draw, (7, 5), caption)
