"""The rates and precisions that the verdicts give."""

from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout

from inspector.analysis import audit_text
from inspector.analysis.audit import Audit, audit
from inspector.core.errors import InputError
from inspector.export import audit_report
from inspector.gui.dialogs.saver import Saver
from inspector.gui.state.session import Session
from inspector.gui.tabs.triage import prompts
from inspector.gui.widgets.follower import Follower
from inspector.gui.widgets.labels import plain_label
from inspector.gui.widgets.pane import Pane
from inspector.gui.widgets.plot_view import PlotView
from inspector.gui.widgets.splitter import splitter
from inspector.gui.widgets.text_table import TextTable
from inspector.gui.widgets.tiles import Tile, Tiles
from inspector.plots import audit as audit_plot
from inspector.plots import style
from inspector.plots.palette import Palette
from inspector.review.sampling import Population, check_filter
from inspector.study import Study
from inspector.table.rows import Rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class AuditPage(Follower):
    sample_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.audit: Audit | None = None
        self.tiles = Tiles(4)
        self.sentence = plain_label()
        self.sentence.setWordWrap(True)
        self.draw_button, self.review_button = (
            QPushButton("Draw a random sample…"),
            QPushButton("Review the sample"),
        )
        self.review_button.setProperty("primary", True)
        self.rules = TextTable()
        self.plot = PlotView()
        self._saver = Saver(session, self)
        table, picture = Pane("Precision by rule"), Pane("Plot")
        table.body.addWidget(self.rules)
        table.add_button("Export the audit…", self.export)
        picture.body.addWidget(self.plot)
        picture.add_button("Save…", self.save_plot)
        line = QHBoxLayout()
        line.setContentsMargins(4, 2, 0, 2)
        line.addWidget(self.sentence, 1)
        line.addWidget(self.draw_button)
        line.addWidget(self.review_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.tiles)
        layout.addLayout(line)
        layout.addWidget(splitter("audit", (table, 56), (picture, 44)), 1)
        self.setFocusProxy(self.rules)
        self.draw_button.clicked.connect(self.ask_for_sample)
        self.review_button.clicked.connect(self.sample_wanted)
        self.plot.clicked.connect(session.narrow)
        session.desk.changed.connect(self.follow)
        self.show_nothing()

    def depends_on(self) -> Hashable:
        return self.session.desk.seen

    def compute(self, study: Study, rows: Rows) -> None:
        seen = self.session.desk.seen
        self.computing.start(lambda _cancel: audit(study, study.row_keys, rows, seen), self._show)

    def show_nothing(self) -> None:
        self.audit = None
        self.tiles.show_tiles([])
        self.sentence.setText("Open answers to security tasks with Ctrl+O.")
        self.rules.set_cells(audit_text.RULE_HEADER, [])
        self.plot.set_draw(None)
        self.review_button.hide()

    def _show(self, found: Audit) -> None:
        self.audit = found
        self.tiles.show_tiles([Tile(*headline) for headline in audit_text.headlines(found)])
        blind = "Blind mode: only your verdicts count here." * self.session.desk.blind
        sentences = (self.session.coverage_note(), audit_text.sample_sentence(found), blind)
        self.sentence.setText(
            " ".join(filter(None, (*sentences, *audit_text.agreement_sentences(found)[:3])))
        )
        self.review_button.setVisible(found.sample is not None and found.corrected is None)
        self.rules.set_cells(audit_text.RULE_HEADER, audit_text.rule_cells(found))
        self.plot.set_draw(partial(audit_plot.draw, audit=found))

    def ask_for_sample(self) -> None:
        if (settled := self.session.settled()) is None:
            return
        study, rows = settled
        try:
            check_filter(self.session.query.filter)
        except InputError as error:
            self.session.refused.emit(str(error))
            return

        def draw(seed: int, flagged: int, unflagged: int) -> None:
            self.session.desk.record_plan(
                lambda: Population.of(study, study.row_keys.keys, rows).plan(seed, flagged, unflagged),
                self.sample_wanted.emit,
            )

        insecure = study.icd.numbers("insecure")[rows]
        plans = self.session.desk.seen.plans
        prompts.ask_for_sample(
            self, int((insecure == 1).sum()), int((insecure == 0).sum()), plans[-1].seed if plans else 0, draw
        )

    def export(self) -> None:
        if (settled := self.session.settled()) is not None:
            study, rows = settled
            write = partial(audit_report.save_audit, study, study.row_keys, rows, self.session.desk.seen)
            self._saver.save("Export the audit", "audit", audit_report.SUFFIXES, write)

    def save_plot(self) -> None:
        if (settled := self.session.settled()) is not None:
            (study, rows), seen = settled, self.session.desk.seen

            def draw(figure: "Figure", palette: Palette) -> list[style.Spot]:
                return audit_plot.draw(figure, palette, audit(study, study.row_keys, rows, seen))

            self._saver.save_plot("audit", draw, (7, 5), study.signature("icd"))
