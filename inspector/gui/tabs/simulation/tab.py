"""The Simulation tab: settings at the left; figures, plots and one seed's replay at the right."""

import threading
from functools import partial

from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolButton, QVBoxLayout, QWidget

from inspector.core.wording import counted
from inspector.gui.dialogs import messages
from inspector.gui.dialogs.saver import Saver
from inspector.gui.state.activity import Activity
from inspector.gui.state.session import Session
from inspector.gui.tabs.simulation.controls import Controls
from inspector.gui.tabs.simulation.player import Player
from inspector.gui.widgets.pane import Pane
from inspector.gui.widgets.plot_view import PlotView
from inspector.gui.widgets.splitter import splitter
from inspector.gui.widgets.theme import theme
from inspector.gui.widgets.tiles import Tile, Tiles
from inspector.plots import simulation as plots
from inspector.plots.style import SUFFIXES
from inspector.simulation import report
from inspector.simulation.replay import Replay
from inspector.simulation.report import Result

_QUICK_EPISODES = 400_000  # Summed over seeds. A longer run is dropped, not finished, when a setting moves.


class _TrainingPlots(PlotView):
    """Marks the replayed episode."""

    playhead = 0.0

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setPen(QColor(theme().palette.accent))
            for area in self.areas:
                x = area.box.left() + self.playhead * area.box.width()
                painter.drawLine(QLineF(x, area.box.top(), x, area.box.bottom()))


class SimulationTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.result: Result | None = None
        self.pinned: Result | None = None
        self.controls = Controls()
        self.tiles = Tiles(4)
        self.plots = _TrainingPlots()
        self.player = Player()
        self.pin = QToolButton()
        self.pin.setCheckable(True)
        self.pin.setText("Pin this run")
        self._pane = Pane("Training")
        self._running = Activity(self)
        self._saver = Saver(session, self)
        self._finishing = self._stale = False
        self._lay_out()
        self.controls.changed.connect(self._simulate)
        self.pin.toggled.connect(self._pin)
        self.player.slider.valueChanged.connect(self._move_playhead)
        self._simulate()

    def _lay_out(self) -> None:
        self._pane.body.addWidget(self.plots)
        self._pane.header.addWidget(self.pin)
        self._pane.add_button("Export plots…", self.export_plots)
        self._pane.add_button("Export curves…", self.export_curves)
        right = QWidget()
        column = QVBoxLayout(right)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.tiles)
        column.addWidget(splitter("results", (self._pane, 60), (self.player, 40), vertical=True), 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(splitter("whole", (self.controls, 22), (right, 78)))

    def _simulate(self) -> None:
        self._stale = self._running.busy and self._finishing
        if self._stale:
            return
        world, training, last = self.controls.world(), self.controls.training(), self.result
        same_world = last is not None and type(last.run.world) is type(world)
        self._finishing = training.seeds * training.episodes <= _QUICK_EPISODES

        def job(cancel: threading.Event) -> tuple[Result, Replay]:
            result = report.simulate(world, training, last, cancel, self._running.report)
            return result, Replay(world, training)

        if not same_world:
            self._pane.subtitle.setText("Setting up the world…")
            self.plots.set_draw(None)
            self.tiles.show_tiles([tile._replace(value="…", note="") for tile in self.tiles.tiles])
        self.player.setEnabled(same_world)
        self._running.begin(
            "Training",
            job,
            self._show,
            partial(messages.report_failure, self, "The simulation could not run"),
        )

    def _show(self, made: tuple[Result, Replay]) -> None:
        self.result, replay = made
        run = self.result.run
        if self.pinned is not None and type(self.pinned.run.world) is not type(run.world):
            self.pin.setChecked(False)
        self._pane.subtitle.setText(f"{run.world.label()}, mean of {counted(run.training.seeds, 'seed')}")
        self._draw()
        self.player.setEnabled(True)
        self.player.show_replay(replay)
        self._move_playhead()
        if self._stale:
            self._simulate()

    def _draw(self) -> None:
        if self.result is not None:
            self.plots.set_draw(partial(plots.draw, result=self.result, pinned=self.pinned))
            headlines = report.headlines(self.result.run, self.pinned.run if self.pinned else None)
            self.tiles.show_tiles([Tile(*headline) for headline in headlines])

    def _pin(self, pinned: bool) -> None:
        if pinned and self.result is None:
            self.pin.setChecked(False)
            return
        self.pinned = self.result if pinned else None
        self.pin.setText("Unpin" if pinned else "Pin this run")
        self._draw()
        self._move_playhead()

    def _move_playhead(self) -> None:
        runs = [each.run for each in (self.result, self.pinned) if each]
        self.plots.playhead = self.player.slider.value() / plots.episodes_shown(runs) if runs else 0
        self.plots.update()

    def export_plots(self) -> None:
        if (result := self.result) is not None:
            pinned = self.pinned
            self._saver.save(
                "Export the plots", "training", SUFFIXES, lambda path, _: plots.save(path, result, pinned)
            )

    def export_curves(self) -> None:
        if (result := self.result) is not None:
            self._saver.save(
                "Export the curves", "curves", [".csv"], lambda path, _: report.save_curves(result.run, path)
            )
