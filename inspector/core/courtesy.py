"""Lets long work in a thread stand aside while the main thread is busy with the user.

Python runs one thread at a time, and a window gives up its turn at every call into Qt. Beside a busy
thread, painting therefore takes several times as long. Without a window, none of this ever waits.
"""

import threading
import time

_LONGEST_HOLD_SECONDS = 0.1

_idle = threading.Event()
_idle.set()
_held_until = 0.0


def hold() -> None:
    """Until `release`, or for a moment at most, since the main thread may go on to wait for a job."""
    global _held_until
    _held_until = time.monotonic() + _LONGEST_HOLD_SECONDS
    _idle.clear()


def release() -> None:
    _idle.set()


def give_way() -> None:
    """Call it between batches, not for each row."""
    if not _idle.is_set() and threading.current_thread() is not threading.main_thread():
        _idle.wait(max(0, _held_until - time.monotonic()))
