"""What was read from each file, and what did not join."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from inspector.gui.dialogs.messages import Dialog
from inspector.gui.widgets.text_table import TextTable
from inspector.table.join_report import FileReport, JoinReport


class JoinReportDialog(Dialog):
    def __init__(self, report: JoinReport, remap: Callable[[FileReport], None], parent: QWidget) -> None:
        whole = "Every generation has its task, and every task a generation."
        super().__init__(
            parent, "Join report", "\n\n".join(f"{notice}." for notice in report.notices()) or whole
        )
        self._files, self._remap = report.files, remap
        self.table = TextTable()
        self.table.set_cells(
            ["File", "Layout", "Columns", "Tasks", "Generations"],
            [
                [
                    f.path.name,
                    f.layout,
                    f.mapping_text(),
                    f"{f.tasks:,}" if f.tasks else "–",
                    f"{f.generations:,}",
                ]
                for f in report.files
            ],
            labels=3,
        )
        self.table.selectRow(len(report.files) - 1)
        self.body.addWidget(self.table, 1)
        if details := report.details():
            self.add_details(details)
        change = self.buttons.addButton("Change columns…", QDialogButtonBox.ButtonRole.ActionRole)
        change.clicked.connect(self._change)
        self.resize(900, 520 if details else 320)

    def _change(self) -> None:
        self.accept()
        self._remap(self._files[self.table.currentIndex().row()])
