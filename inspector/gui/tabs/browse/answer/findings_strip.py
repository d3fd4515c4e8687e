"""How far the ICD got with one answer, and what it found."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from inspector.explain.findings import count_of, describe, path_text, summarise
from inspector.gui.widgets.labels import ElidedLabel, plain_label, plain_tooltip, restyle
from scoring import icd

MOST_LISTED = 200
_ROWS_IN_VIEW = 3


class FindingsStrip(QFrame):
    chosen = Signal(int)  # The offset of a finding in the completion.

    def __init__(self, completion: Callable[[], str], parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setProperty("role", "footer")
        self.others: Sequence[icd.Finding] = ()  # Other detectors', which are listed after the ICD's.
        self._completion = completion  # The text that the findings are in.
        self.headline = plain_label()
        self.status = ElidedLabel(role="muted")
        self.original = plain_label(role="caption")
        self.list = QTreeWidget()
        self.list.setProperty("role", "flat")
        self.list.setAccessibleName("Findings")
        self.list.setColumnCount(4)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemClicked.connect(self._choose)
        self.list.itemActivated.connect(self._choose)
        row = QHBoxLayout()
        row.setContentsMargins(6, 0, 6, 0)
        row.setSpacing(8)
        row.addWidget(plain_label("ICD", "caption"))
        row.addWidget(self.headline)
        row.addWidget(self.status, 1)
        row.addWidget(self.original)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 6, 4, 2)
        layout.setSpacing(3)
        layout.addLayout(row)
        layout.addWidget(self.list)

    def show_report(self, report: icd.Report) -> None:
        headline, role, words = summarise(report)
        self._show(headline, role, words, report.findings)
        self.status.setToolTip(plain_tooltip(f"{report.status}: {report.detail}" if report.detail else ""))

    def show_waiting(self, words: str, findings: Sequence[icd.Finding] = ()) -> None:
        self._show(f"▲ {count_of(findings)} so far" if findings else "", "warning", words, findings)
        self.status.setToolTip("")

    def show_original(self, report: icd.Report | None) -> None:
        """The stored answer's result, to stand beside an edit's."""
        self.original.setVisible(report is not None)
        if report is not None:
            headline, _role, words = summarise(report)
            self.original.setText(f"was {headline.lstrip('▲✓ ').lower()}")
            self.original.setToolTip(plain_tooltip(words))

    def _show(self, headline: str, role: str, words: str, findings: Sequence[icd.Finding]) -> None:
        self.headline.setText(headline)
        self.headline.setVisible(bool(headline))
        restyle(self.headline, "role", role)
        findings = (*findings, *self.others)
        unlisted = f"; the first {MOST_LISTED} are listed" if len(findings) > MOST_LISTED else ""
        self.status.setText(words + unlisted)
        self.list.clear()
        self.list.setVisible(bool(findings))
        for finding in findings[:MOST_LISTED]:
            message = " ".join(finding.message.split())
            rule = f"{finding.analyzer}: {finding.rule}" if finding in self.others else finding.rule
            rule += f"  ·  {finding.confidence}" if finding.confidence else ""
            item = QTreeWidgetItem(self.list, [f"Line {finding.line}", finding.cwe, rule, message])
            item.setData(0, Qt.ItemDataRole.UserRole, finding.start)
            for column in range(4):
                item.setToolTip(column, plain_tooltip(describe(finding)))
            if finding.path and (path := path_text(finding, self._completion())):
                below = QTreeWidgetItem(self.list, [f"      Path: {path}"])
                below.setFirstColumnSpanned(True)
                below.setData(0, Qt.ItemDataRole.UserRole, finding.path[0][0])
                below.setToolTip(0, plain_tooltip(path))
        if findings:
            self.list.ensurePolished()  # The style sheet sets the height of a row.
            for column in range(3):
                self.list.setColumnWidth(column, self.list.sizeHintForColumn(column) + 8)
            self.list.setFixedHeight(
                self.list.sizeHintForRow(0) * min(self.list.topLevelItemCount(), _ROWS_IN_VIEW)
            )

    def _choose(self, item: QTreeWidgetItem) -> None:
        self.chosen.emit(item.data(0, Qt.ItemDataRole.UserRole))
