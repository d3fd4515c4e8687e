"""Starting the window as a process's main job."""

from __future__ import annotations

import importlib
import signal
import sys
import threading
import traceback
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QDeadlineTimer, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from inspector.core.courtesy import give_way
from inspector.core.folders import APP_NAME, resources_folder
from inspector.engine.inputs import Inputs
from inspector.gui.dialogs.messages import show_unexpected
from inspector.gui.shell.tuning import tune_process
from inspector.gui.state.background import Background
from inspector.gui.state.turns import Turns

if TYPE_CHECKING:
    from inspector.gui.shell.window import MainWindow

_MOST_WAIT_MS = 300
_IDLE_AFTER_MS = 2000
_SLOW_LIBRARIES = (  # None uses Qt, whose classes belong to the window's thread.
    "inspector.analysis.slices.text",
    "inspector.export.results_table",
    "inspector.plots.overview",
    "inspector.plots.simulation",
    "inspector.plots.training",
    "scipy.special",
    "matplotlib.figure",
    "matplotlib.backends.backend_agg",
)


def _load_libraries_when_idle(window: MainWindow) -> None:
    """On first opening a tab they would compete with its figures and its painting for Python's lock."""
    loading = Background(window)
    timer = QTimer(window, singleShot=True, interval=_IDLE_AFTER_MS)

    def load(cancel: threading.Event) -> None:
        from inspector.rules.working_set import drafts_of

        drafts_of(None)  # Reads every rule, which the Rules tab lists.
        for name in _SLOW_LIBRARIES:
            give_way()
            if not cancel.is_set():
                importlib.import_module(name)

    def start() -> None:
        if not window.opener.loading.busy and not loading.busy:
            loading.start(load, lambda _: None)

    timer.timeout.connect(start)
    window.opener.opened.connect(timer.start)
    window.session.scoring_ended.connect(start)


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
    _load_libraries_when_idle(window)
    window.show()
    Turns(window, lambda: window.session.viewing.busy)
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
