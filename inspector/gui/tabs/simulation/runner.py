"""Running the settings: a draft at once, and all the seeds when the sliders rest."""

import threading
from functools import partial

from PySide6.QtCore import QObject, Signal

from inspector.gui.state.activity import Activity
from inspector.simulation import report
from inspector.simulation.experiment import Record, Training, World
from inspector.simulation.replay import Replay
from inspector.simulation.report import Result
from inspector.simulation.starts import draft

REST_SECONDS = 0.3
_QUICK_EPISODES = 2500  # A longer draft is dropped, not finished, when a setting moves.


class Runner(QObject):
    drafted = Signal(object, object)  # A Result, and the Replay of its first seed.
    refined = Signal(object)
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._drafting, self._refining = Activity(self), Activity(self)
        self._last: Result | None = None
        self._record: Record | None = None  # Of the training behind `_last`.
        self._waiting: tuple[World, Training] | None = None
        self._finishing = False

    @property
    def busy(self) -> bool:
        return self._drafting.busy or self._refining.busy

    def run(self, world: World, training: Training) -> None:
        """A quick draft under way is finished first, so that a dragged slider keeps showing pictures."""
        self._refining.cancel()
        finish = self._drafting.busy and self._finishing
        self._waiting = (world, training) if finish else None
        if finish:
            return
        last = self._last
        first = training if last and last.holds(world, training) else draft(training)
        # A world's first draft may scan for seconds, and nothing must wait for that.
        known = last is not None and type(last.run.world) is type(world)
        self._finishing = known and training.episodes <= _QUICK_EPISODES
        record = Record() if training.episodes <= _QUICK_EPISODES else None  # A long one is too large.
        if last and last.holds(world, first):
            record = self._record

        def job(cancel: threading.Event) -> tuple[Result, Replay]:
            result = report.simulate(world, first, last, cancel, self._drafting.report, record)
            return result, Replay(world, training, record)

        self._drafting.begin("Training", job, partial(self._take_draft, record), self._fail)

    def _fail(self, error: Exception) -> None:
        if self._waiting:
            self.run(*self._waiting)
        else:
            self.failed.emit(error)

    def _take_draft(self, record: Record | None, made: tuple[Result, Replay]) -> None:
        self._record = record
        self._last, replay = made
        world, training = replay.world, replay.training

        def job(cancel: threading.Event) -> Result:
            cancel.wait(REST_SECONDS)
            return report.simulate(world, training, None, cancel, self._refining.report)

        self.drafted.emit(*made)
        if self._waiting:
            self.run(*self._waiting)
        elif self._last.run.training != training:
            self._refining.begin("Refining the draft: seed", job, self._take_whole, self._fail)

    def _take_whole(self, result: Result) -> None:
        self._last = result
        self.refined.emit(result)
