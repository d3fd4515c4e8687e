"""Lets long work in a thread stand aside while the main thread is busy with the user.

Python runs one thread at a time, and a window gives up its turn at every call into Qt. Beside a busy
thread, painting therefore takes several times as long. Without a window, none of this ever waits.
"""

import threading

_LONGEST_WAIT_SECONDS = 0.1

main_thread_idle = threading.Event()
main_thread_idle.set()


def give_way() -> None:
    """Call it between batches, not for each row."""
    if not main_thread_idle.is_set() and threading.current_thread() is not threading.main_thread():
        main_thread_idle.wait(_LONGEST_WAIT_SECONDS)
