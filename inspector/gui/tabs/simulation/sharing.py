"""Settings kept between runs, in files and on the clipboard; plug-ins; and exports."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from inspector.core.errors import InputError
from inspector.gui.dialogs import messages
from inspector.gui.dialogs.saver import Saver
from inspector.gui.state.activity import Activity
from inspector.gui.state.session import Session
from inspector.gui.tabs.simulation.controls import Controls
from inspector.gui.tabs.simulation.export_dialog import ExportDialog
from inspector.gui.tabs.simulation.map_view import MapView
from inspector.gui.widgets.theme import theme
from inspector.plots import simulation as plots
from inspector.plots import simulation_map
from inspector.plots.page import save_page
from inspector.plots.style import SUFFIXES
from inspector.simulation import plugins, report, settings, starts
from inspector.simulation.code_world import CodeWorld
from inspector.simulation.plugins import Plugin
from inspector.simulation.report import Result

_KEY = "simulation"
_MAP = "map"


class Sharing(QObject):
    def __init__(self, session: Session, controls: Controls, tab: QWidget) -> None:
        super().__init__(tab)
        self._session, self._controls, self._tab = session, controls, tab
        self._saver, self._loading = Saver(session, tab), Activity(self)
        self._awaiting_plugin: object = None

    def recall(self) -> None:
        stored: dict[str, Any] = self._session.settings.get(_KEY, {})
        for each in filter(None, (stored.get("own"), stored.get("current"))):
            try:
                self._controls.show_settings(settings.from_json(each))
            except InputError as error:
                self._awaiting_plugin = each
                self._session.message.emit(f"The last simulation is not restored: {error}")

    def remember(self) -> None:
        current, own = self._controls.current, self._controls.own
        stored = {
            "current": settings.to_json(*current),
            "own": settings.to_json(*own) if own else self._awaiting_plugin,
        }
        if stored != self._session.settings.get(_KEY, {}):
            self._session.settings.update(**{_KEY: stored})

    def copy_command(self) -> None:
        QApplication.clipboard().setText(settings.command_line(*self._controls.current))
        self._session.message.emit("Command line copied")

    def save_settings(self) -> None:
        chosen = self._controls.current
        self._saver.save(
            "Save the settings", "simulation", [".json"], lambda path, _: settings.save(path, *chosen)
        )

    def open_settings(self) -> None:
        if name := QFileDialog.getOpenFileName(self._tab, "Open settings", "", "JSON (*.json)")[0]:
            loaded = settings.plugins_of(self._controls.current.world)
            self._loading.begin(
                "Opening the settings",
                lambda _: settings.load(Path(name), loaded),
                self._controls.show_settings,
                partial(messages.report_failure, self._tab, "The settings could not be opened"),
            )

    def add_plugin(self) -> None:
        title = "Add kinds and graders: the file's code will run"
        if name := QFileDialog.getOpenFileName(self._tab, title, "", "Python (*.py)")[0]:
            load = partial(plugins.load, [Path(name)])
            self._loading.begin("Loading the plug-in", load, self._take_plugin, self._refuse_plugin)

    def _refuse_plugin(self, error: Exception) -> None:
        messages.report_failure(self._tab, "The plug-in could not be loaded", error)

    def _take_plugin(self, loaded: tuple[Plugin, ...]) -> None:
        """A file that is added again takes the place of its earlier self."""
        current = self._controls.current
        if not isinstance(current.world, CodeWorld):
            current = starts.first_in("code")
        kept = [each for each in settings.plugins_of(current.world) if each.file != loaded[0].file]
        if self._awaiting_plugin is not None and self._controls.own is None:
            with suppress(InputError):
                current = settings.from_json(self._awaiting_plugin, loaded)
        try:
            self._controls.show_settings(starts.with_plugins(current, (*kept, *loaded)))
        except InputError as error:
            self._refuse_plugin(error)

    def export_curves(self, result: Result) -> None:
        self._saver.save(
            "Export the curves", "curves", [".csv"], lambda path, _: report.save_curves(result.run, path)
        )

    def export_plots(self, result: Result, pinned: Result | None, map_view: MapView) -> None:
        pages = dict.fromkeys((plots.ALL, *plots.PANELS), plots.usual_page(result, pinned))
        titles, drawing = {plots.ALL: "All the curves", **plots.PANELS}, None
        if (planned := map_view.planned) is not None and map_view.complete and map_view.isVisible():
            titles[_MAP], drawing = "The map", map_view.drawing()
            pages[_MAP] = simulation_map.usual_page(planned)
        dialog = ExportDialog(
            self._tab,
            titles,
            _MAP if drawing else plots.ALL,
            lambda name: pages[name]._replace(dark=theme().palette.dark),
        )

        def save() -> None:
            name, page = dialog.plot.currentData(), dialog.page()

            def write(path: Path, _cancel: object) -> None:
                if name == _MAP and drawing:
                    save_page(drawing, path, page)
                else:
                    plots.save(path, result, pinned, name, page)

            self._saver.save("Export plots", "training" if name == plots.ALL else name, SUFFIXES, write)

        dialog.accepted.connect(save)
        dialog.open()
