"""Sending the answers to another scanner, and taking its findings back."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from inspector.core.errors import InputError
from inspector.export.sources import export_sources
from inspector.gui.dialogs import messages
from inspector.gui.state.activity import Activity
from inspector.gui.state.session import Session
from inspector.scorers.imported import sarif


def ask_and_export(parent: QWidget, session: Session, saver: Activity) -> None:
    if saver.busy:
        session.message.emit("Another file is still being written")
        return
    if (settled := session.settled(scored=False)) is None:
        return
    study, rows = settled
    if session.query.filter.strip() and session.settled() is None:  # The filter may ask about scores.
        return
    if name := QFileDialog.getExistingDirectory(parent, "Choose a new or empty folder for the source files"):
        saver.begin(
            "Writing source files",
            partial(export_sources, study.dataset, study.generations(rows), Path(name), saver.report),
            lambda written: session.message.emit(str(written)),
            partial(messages.report_failure, parent, "The source files could not be written"),
        )


def ask_and_import(parent: QWidget, session: Session) -> None:
    patterns = f"SARIF ({' '.join(f'*{ending}' for ending in sarif.SUFFIXES)})"
    name, _ = QFileDialog.getOpenFileName(parent, "Import a scanner's findings", "", patterns)
    if name:
        try:
            session.plugins.add(sarif.checked_name(name))
        except InputError as error:
            messages.show_error(parent, "The findings could not be imported", str(error))
