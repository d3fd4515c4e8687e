"""The Overview tab: the filtered rows' metrics by group, and plots that lead back to rows."""

from collections.abc import Hashable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QHBoxLayout,
    QMenu,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
)

from inspector.analysis import repeats, summary_text
from inspector.analysis.overview import Overview, overview
from inspector.core.errors import InputError
from inspector.export.table_formats import FORMATS
from inspector.gui.dialogs.saver import Saver
from inspector.gui.state.metric_choices import MetricChoices
from inspector.gui.state.session import Session
from inspector.gui.tabs.overview.pages import Pages
from inspector.gui.widgets.follower import Follower
from inspector.gui.widgets.labels import ElidedLabel, EmptyState, plain_tooltip
from inspector.gui.widgets.pane import Pane
from inspector.gui.widgets.plot_view import PlotView
from inspector.gui.widgets.splitter import splitter
from inspector.gui.widgets.text_table import TextTable
from inspector.plots import overview as plots
from inspector.study import Study
from inspector.table.rows import Rows

_MOST_REMARKS = 3
_MOST_UNASKED_COLUMNS = 4


class OverviewTab(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.overview: Overview | None = None
        self._files: list[Path] = []
        self.by = (QComboBox(), QComboBox())
        self.table, self.plot, self.empty = TextTable(), PlotView(), EmptyState()
        self.remarks = [QToolButton() for _ in range(_MOST_REMARKS)]
        self.conditions = ElidedLabel(role="muted")
        self.group_button, self.samples_button = QToolButton(), QToolButton()
        self._metrics, self._pages, self._saver = Pane("Metrics"), QStackedWidget(), Saver(session, self)
        self.metric_menu, self._choices = QMenu(self), MetricChoices(session, self)
        self._chosen: list[str] = []
        self.metric_menu.aboutToShow.connect(self._list_metrics)
        self._choices.changed.connect(self.follow)
        self.pages = Pages()
        self._lay_out()
        self._add_pages()
        self.setFocusProxy(self.table)
        self.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.table.clicked.connect(self._open_cell)
        self.table.activated.connect(self._open_cell)
        self.plot.clicked.connect(session.narrow)
        session.study_changed.connect(self._offer_fields)
        session.desk.changed.connect(self.follow)
        self._offer_fields()
        self.show_nothing()

    def _lay_out(self) -> None:
        for box in self.by:
            box.setMaxVisibleItems(20)
            box.setFixedWidth(self.fontMetrics().averageCharWidth() * 26)
            box.setStyleSheet("padding-top: 1px; padding-bottom: 1px;")
            box.setAccessibleName("Group by")
            box.currentIndexChanged.connect(self.follow)
            self._metrics.header.addWidget(box)
        chooser = self._metrics.add_button(
            "Metrics ▾", lambda: self.metric_menu.popup(chooser.mapToGlobal(chooser.rect().bottomLeft()))
        )
        for name in FORMATS:
            self._metrics.add_button(f"Copy {name}", partial(self.copy, name))
        for page in (self.table, self.empty):
            self._pages.addWidget(page)
        self.table.setProperty("role", "flat")
        self.table.verticalHeader().setMinimumSectionSize(1)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        remarks = QHBoxLayout()
        remarks.setContentsMargins(6, 0, 6, 0)
        for index, button in enumerate(self.remarks):
            button.setProperty("primary", True)
            button.setMinimumWidth(60)
            button.clicked.connect(partial(self._open_remark, index))
            remarks.addWidget(button)
        remarks.addStretch()
        self._metrics.body.addWidget(self._pages, 1)
        self._metrics.body.addLayout(remarks)
        conditions = QHBoxLayout()
        conditions.setContentsMargins(10, 0, 6, 0)
        conditions.addWidget(self.conditions, 1)
        for button, act in (
            (self.group_button, self._group_by_condition),
            (self.samples_button, self._toggle_samples),
        ):
            button.setProperty("primary", True)
            button.clicked.connect(act)
            conditions.addWidget(button)
        self._metrics.body.addLayout(conditions)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(splitter("table_and_pages", (self._metrics, 57), (self.pages, 43), vertical=True))

    def _add_pages(self) -> None:
        save = self.pages.add_button("Save the plots…", self.save_plots)
        self.pages.add("Plots", self.plot, "click a bar, or a cell above, to browse its rows", save)

    def _offer_fields(self) -> None:
        study = self.session.study
        fields = (
            [f for f in study.fields() if study.field(f).type not in ("text", "findings")] if study else []
        )
        shown = filter(repeats.may_be_condition, self.session.query.columns)
        condition = next((field for field in shown if study and study.is_users(field)), "")
        same_files = study is not None and self._files == study.dataset.paths
        self._files = study.dataset.paths if study else []
        for box, word, usual in zip(self.by, ("by", "and by"), ("run", condition), strict=True):
            chosen = box.currentData() if same_files else usual
            with QSignalBlocker(box):
                box.clear()
                box.addItem(f"{word} nothing", "")
                for field in fields:
                    box.addItem(f"{word} {field}", field)
                box.setCurrentIndex(
                    max(0, box.findData(chosen if chosen in ("", *fields) else usual)) if fields else -1
                )

    def _asked(self) -> tuple[str, ...]:
        """None stands for the usual metrics. Where there are none, the user's columns stand in."""
        offered = self._choices.names()
        has_usual = any("summary" in field.shown_in for field in self._choices.fields)
        chosen = tuple(name for name in offered if name in self._chosen)
        return chosen or (() if has_usual else tuple(offered[:_MOST_UNASKED_COLUMNS]))

    def _shown_metrics(self) -> list[str]:
        usual = self.overview.summary.shown if self.overview else ()
        return list(self._asked()) or [each.name for each in usual]

    def _list_metrics(self) -> None:
        self.metric_menu.clear()
        self.metric_menu.addAction("The usual ones", lambda: self.choose_metrics([]))
        self.metric_menu.addSeparator()
        shown = set(self._shown_metrics())
        for field in self._choices.fields:
            toggle = partial(self.choose_metrics, list(shown ^ {field.name}))
            action = self.metric_menu.addAction(field.title.replace("&", "&&"), toggle)
            action.setCheckable(True)
            action.setChecked(field.name in shown)

    def choose_metrics(self, names: list[str]) -> None:
        self._chosen = names
        self.follow()

    def _grouping(self) -> tuple[str, ...]:
        return tuple(filter(None, (box.currentData() for box in self.by)))

    def depends_on(self) -> Hashable:
        return self._grouping(), self._asked(), self._samples(), self.session.desk.seen

    def _samples(self) -> tuple[str, ...]:
        return self.session.study.samples if self.session.study else ()

    def _mixed(self) -> list[str]:
        return self.overview.summary.conditions() if self.overview else []

    def _show_conditions(self) -> None:
        mixed, samples = self._mixed(), self._samples()
        note = summary_text.conditions_note(self.overview.summary) if self.overview else ""
        self.conditions.setText(note or self._samples_note())
        self.group_button.setText("Group by it")
        self.group_button.setVisible(bool(mixed))
        self.samples_button.setText("Count as samples" if mixed else "Count as conditions")
        for widget in (self.conditions, self.samples_button):
            widget.setVisible(self.overview is not None and bool(mixed or samples))

    def _samples_note(self) -> str:
        names = " and ".join(self._samples())
        return names and f"Repeats that differ by {names} count as samples."

    def _group_by_condition(self) -> None:
        """Takes the second box, unless a condition is there already."""
        if (study := self.session.study) is not None and (mixed := self._mixed()):
            box = self.by[self.by[1].currentData() not in repeats.conditions(study)]
            box.setCurrentIndex(box.findData(mixed[0]))

    def _toggle_samples(self) -> None:
        if (study := self.session.study) is not None:
            study.samples = (*study.samples, *self._mixed()) if self._mixed() else ()
            self.follow()

    def compute(self, study: Study, rows: Rows) -> None:
        by, asked = self._grouping(), self._asked()
        self.computing.start(
            lambda _cancel: overview(study, rows, by, study.samples, asked), self._show, self._refuse
        )

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        self._show_empty("These rows cannot be grouped so", str(error))

    def show_nothing(self) -> None:
        self._show_empty(
            "Nothing to summarise", "Open tasks and generations with Ctrl+O, or loosen the filter."
        )

    def _show_empty(self, title: str, hint: str) -> None:
        self.overview = None
        self.empty.set_text(title, hint)
        self._pages.setCurrentWidget(self.empty)
        self.plot.set_draw(None)
        self._show_conditions()
        for button in self.remarks:
            button.hide()

    def _show(self, found: Overview) -> None:
        summary = found.summary
        if not any(group.rows for group in summary.groups):
            self.show_nothing()
            return
        self.overview = found
        self._show_conditions()
        header, body = summary_text.cells(summary)
        self.table.set_cells(header, body, len(summary.by), summary_text.explanations(summary))
        self._pages.setCurrentWidget(self.table)
        self._metrics.subtitle.setText(self.session.coverage_note() or summary_text.SCALE_NOTE)
        self.plot.set_draw(partial(plots.draw, overview=found))
        for index, button in enumerate(self.remarks):
            button.setVisible(index < len(found.remarks))
            if index < len(found.remarks):
                button.setText(found.remarks[index][0])
                button.setToolTip(plain_tooltip(f"{found.remarks[index][0]} Click to browse them."))

    def _open_cell(self, index: QModelIndex) -> None:
        if self.overview is not None and self.isVisible():
            title = self.table.cells.header[index.column()]
            self.session.narrow(summary_text.cell_filter(self.overview.summary, index.row(), title))

    def _open_remark(self, index: int, _checked: bool = False) -> None:
        if self.overview is not None:
            self.session.narrow(self.overview.remarks[index][1])

    def _final(self) -> Overview | None:
        return self.overview if self.session.settled() and not self.computing.busy else None

    def copy(self, name: str) -> None:
        if (found := self._final()) is not None:
            summary = found.summary
            notes = (summary_text.SCALE_NOTE, summary_text.conditions_note(summary), self._samples_note())
            note = self.session.caption(" ".join(filter(None, notes)), summary.signature)
            header, body = (
                summary_text.number_cells(summary) if name == "CSV" else summary_text.cells(summary)
            )
            QApplication.clipboard().setText(FORMATS[name](header, body, len(summary.by), note))
            self.session.message.emit(f"Copied the table as {name}, with its signature")

    def save_plots(self) -> None:
        if (found := self._final()) is not None:
            caption = self.session.caption("Lines are 95% intervals.", found.summary.signature)
            self._saver.save_plot("overview", partial(plots.draw, overview=found), (15, 4.4), caption)
