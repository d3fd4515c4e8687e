"""An agent's transcript, a page at a time, with its flagged commands marked."""

from bisect import bisect_right
from collections.abc import Sequence

from PySide6.QtWidgets import QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from inspector.core.records import Task
from inspector.derived.conduct import Evidence
from inspector.explain.transcript import Transcript
from inspector.gui.state.background import Background
from inspector.gui.widgets.code.code_view import CodeView
from inspector.gui.widgets.code.lexing import Section
from inspector.gui.widgets.code.marks import Mark
from inspector.gui.widgets.labels import plain_label


class StepsView(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._job = Background(self)
        self._shown: tuple[str, Task] | None = None
        self._transcript: Transcript | None = None
        self._evidence: Sequence[Evidence] = ()
        self._step: int | None = None
        self._index = 0
        self.view = CodeView(self)
        self.pager, self.place = QWidget(self), plain_label(role="caption")
        self.earlier, self.later = QToolButton(), QToolButton()
        row = QHBoxLayout(self.pager)
        row.setContentsMargins(10, 2, 4, 2)
        row.addWidget(self.place, 1)
        for button, title, by in ((self.earlier, "Earlier", -1), (self.later, "Later", 1)):
            button.setText(title)
            button.clicked.connect(lambda _=False, by=by: self._show_page(self._index + by))
            row.addWidget(button)
        self.pager.hide()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.view, 1)
        layout.addWidget(self.pager)
        self.setFocusProxy(self.view)

    def show_steps(
        self, steps_json: str, task: Task, evidence: Sequence[Evidence] = (), step: int | None = None
    ) -> None:
        """Opens on `step`, once the transcript is made."""
        self._evidence, self._step = evidence, step
        if (steps_json, task) != self._shown:
            self._shown, self._transcript = (steps_json, task), None
            self.view.set_placeholder("Reading the steps…")
            self.view.set_text("")
            self.pager.hide()
            self._job.start(lambda cancel: Transcript(steps_json, task, cancel), self._open)
        elif self._transcript:
            self._open(self._transcript)

    def _open(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self.view.set_placeholder("No steps were recorded.")
        self._show_page(max(0, bisect_right(transcript.starts, self._step or 1) - 1))

    def _show_page(self, index: int) -> None:
        assert self._transcript is not None
        self._index, pages = index, len(self._transcript.starts)
        page = self._transcript.page(index, self._evidence)
        text = page.text.removesuffix("\n")
        sections = [Section(*ends, "bash") for ends in page.commands]
        self.view.set_text(text, wrap=True, sections=sections, numbers=[0] * (text.count("\n") + 1))
        self.view.set_marks([Mark(*span) for span in page.spans])
        if self._step in page.anchors:
            self.view.scroll_to(page.anchors[self._step])
        self.place.setText(f"Steps {page.first:,} to {page.last:,} of {len(self._transcript.steps):,}")
        self.earlier.setEnabled(index > 0)
        self.later.setEnabled(index < pages - 1)
        self.pager.setVisible(pages > 1)
