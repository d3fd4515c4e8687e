"""Starting the window as a process's main job."""

from __future__ import annotations

import importlib
import signal
import sys
import traceback
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QAbstractEventDispatcher, QDeadlineTimer, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from inspector.core import courtesy
from inspector.core.folders import APP_NAME, resources_folder
from inspector.engine.inputs import Inputs
from inspector.gui.dialogs.messages import show_unexpected
from inspector.gui.shell.tuning import tune_process
from inspector.gui.state.background import Background

if TYPE_CHECKING:
    from inspector.gui.shell.window import MainWindow

# Painting takes Python's lock hundreds of times, and may wait a whole turn each time. Short turns keep the
# window lively beside long work, but slow everything else down, so they last only while someone waits.
_SHORT_TURN_SECONDS, _USUAL_TURN_SECONDS = 0.00002, 0.003
_MOST_WAIT_MS = 300
_SLOW_LIBRARIES = (  # None uses Qt, whose classes belong to the window's thread.
    "inspector.analysis.slices.text",
    "inspector.export.results_table",
    "inspector.plots.overview",
    "inspector.plots.training",
    "scipy.special",
    "matplotlib.figure",
    "matplotlib.backends.backend_agg",
)


def _share_time_fairly(window: MainWindow) -> None:
    def woke() -> None:
        courtesy.main_thread_idle.clear()
        sys.setswitchinterval(_SHORT_TURN_SECONDS)

    def sleeps() -> None:
        sys.setswitchinterval(_SHORT_TURN_SECONDS if window.session.viewing.busy else _USUAL_TURN_SECONDS)
        courtesy.main_thread_idle.set()

    dispatcher = QAbstractEventDispatcher.instance()
    assert dispatcher is not None
    dispatcher.awake.connect(woke)
    dispatcher.aboutToBlock.connect(sleeps)


def _load_libraries_when_idle(window: MainWindow) -> None:
    """On first opening Overview they would compete with its figures and its painting for Python's lock."""
    loading = Background(window)

    def load() -> None:
        if not window.opener.loading.busy and _SLOW_LIBRARIES[-1] not in sys.modules:
            loading.start(lambda _cancel: list(map(importlib.import_module, _SLOW_LIBRARIES)), lambda _: None)

    window.session.scoring_ended.connect(load)


def catch_unexpected(window: MainWindow) -> None:
    def hook(_kind: type[BaseException], error: BaseException, _trace: TracebackType | None) -> None:
        traceback.print_exception(error)
        QTimer.singleShot(0, window, lambda: show_unexpected(window, error))

    sys.excepthook = hook


def _start_once_painted(window: MainWindow) -> None:
    """The frame appears first, and its content is built while the files are read."""
    timer, deadline = QTimer(window, interval=5), QDeadlineTimer(_MOST_WAIT_MS)

    def check() -> None:
        if window.windowHandle().isExposed() or deadline.hasExpired():
            timer.stop()
            window.start()

    timer.timeout.connect(check)
    timer.start()


def make_window(inputs: Inputs) -> MainWindow:
    tune_process()
    from inspector.gui.shell.window import MainWindow
    from inspector.table.without_pandas import keep_arrow_from_loading_pandas

    keep_arrow_from_loading_pandas()
    application = QApplication(sys.argv[:1])
    application.setApplicationName(APP_NAME)
    application.setDesktopFileName(APP_NAME)
    application.setWindowIcon(QIcon(str(resources_folder() / "icon.svg")))
    window = MainWindow(inputs)
    catch_unexpected(window)
    _share_time_fairly(window)
    _load_libraries_when_idle(window)
    window.show()
    _start_once_painted(window)
    return window


def run_window(inputs: Inputs) -> int:
    window = make_window(inputs)
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: QTimer.singleShot(0, window, lambda: _quit(window)))
    return QApplication.exec()


def _quit(window: MainWindow) -> None:
    window.close_now()
    QApplication.exit()
