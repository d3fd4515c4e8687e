"""What was read from each file, and what did not join."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from inspector.gui.dialogs.command_line import CommandLine
from inspector.gui.dialogs.messages import Dialog
from inspector.gui.widgets.text_table import TextTable
from inspector.table.join_report import FileReport, JoinReport

_SHOWN_REMARKS = 6


class JoinReportDialog(Dialog):
    def __init__(self, report: JoinReport, remap: Callable[[FileReport], None], parent: QWidget) -> None:
        whole = "Every generation has its task, and every task a generation."
        if not report.has_tasks:
            whole = "The files hold answers alone. To compare them with references, open the tasks too."
        remarks = (f"{remark}." for remark in report.remarks[:_SHOWN_REMARKS])
        notices = [f"{notice}." for notice in report.notices()] or [whole]
        super().__init__(parent, "Join report", "\n\n".join([*notices, *remarks]))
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
        self.command = CommandLine()
        self.command.show_command(report.command())
        self.body.addWidget(self.command)
        if details := report.details():
            self.add_details(details)
        change = self.buttons.addButton("Change columns…", QDialogButtonBox.ButtonRole.ActionRole)
        change.clicked.connect(self._change)
        self.resize(900, 560 if details else 360)

    def _change(self) -> None:
        self.accept()
        self._remap(self._files[self.table.currentIndex().row()])
