"""The parts of the menus for plug-ins and imported findings that need a dialog or a list."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from inspector.gui.state.plugin_desk import PluginDesk
from inspector.scorers.imported.sarif import is_sarif
from inspector.scorers.registry import OPTIONAL

REMOVAL_MENU = "Score/Plug-ins/Remove"
FINDINGS_REMOVAL_MENU = "File/Another scanner/Remove its findings"


def plugin_files(desk: PluginDesk) -> list[str]:
    return [each for each in desk.named if each not in OPTIONAL]


def choose_plugin(window: QWidget, desk: PluginDesk) -> None:
    name, _ = QFileDialog.getOpenFileName(window, "Add a plug-in: its code will run", "", "Python (*.py)")
    if name:
        desk.add(Path(name))


def list_removals(menu: QMenu, desk: PluginDesk, of_findings: bool) -> None:
    menu.clear()
    for source in (each for each in plugin_files(desk) if is_sarif(each) == of_findings):
        title = f"{Path(source).name}   in {Path(source).parent.name}".replace("&", "&&")
        menu.addAction(title, partial(desk.remove, source))
    if menu.isEmpty():
        menu.addAction("No findings are imported" if of_findings else "No plug-in file is added").setEnabled(
            False
        )
