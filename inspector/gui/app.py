"""Starting the window as a process's main job."""

import signal
import sys
import traceback
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from inspector.folders import APP_NAME, resources_folder
from inspector.gui.dialogs.messages import show_unexpected
from inspector.gui.window import MainWindow
from inspector.rescoring.inputs import Inputs

_THREAD_TURN_SECONDS = 0.001  # Painting takes Python's lock hundreds of times, and waits this long each time.


def catch_unexpected(window: MainWindow) -> None:
    def hook(_kind: type[BaseException], error: BaseException, _trace: TracebackType | None) -> None:
        traceback.print_exception(error)
        QTimer.singleShot(0, window, lambda: show_unexpected(window, error))

    sys.excepthook = hook


def make_window(inputs: Inputs) -> MainWindow:
    application = QApplication(sys.argv[:1])
    application.setApplicationName(APP_NAME)
    application.setDesktopFileName(APP_NAME)
    application.setWindowIcon(QIcon(str(resources_folder() / "icon.svg")))
    sys.setswitchinterval(_THREAD_TURN_SECONDS)
    window = MainWindow(inputs)
    catch_unexpected(window)
    window.show()
    QTimer.singleShot(0, window, window.start)
    return window


def run_window(inputs: Inputs) -> int:
    window = make_window(inputs)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: QTimer.singleShot(0, window, lambda: _quit(window)))
    return QApplication.exec()


def _quit(window: MainWindow) -> None:
    window.close()
    QApplication.exit()
