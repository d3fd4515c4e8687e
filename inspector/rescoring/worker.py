"""A worker process: takes pickled calls from its parent on standard input, and answers on standard output.

It is started as a command and not through multiprocessing, which would run a calling script's
top level again in every worker.
"""

import contextlib
import os
import pickle
import signal
import sys
import tempfile
from pathlib import Path

FLAG = "--scoring-worker"


def command(scratch: str) -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable, FLAG, scratch]
    # -P keeps the current folder, which may hold a user's files, off the import path.
    return [sys.executable, "-P", "-m", "inspector", FLAG, scratch]


def serve(scratch: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides when to stop.
    tempfile.tempdir = scratch
    try:
        with os.fdopen(os.dup(0), "rb") as calls, os.fdopen(os.dup(1), "wb") as answers:
            os.dup2(2, 1)  # A stray print must not corrupt the answers.
            while True:
                function, arguments, keywords = pickle.load(calls)
                answer: tuple[object, str | None]
                try:
                    answer = (function(*arguments, **keywords), None)
                except Exception as error:
                    answer = (None, f"{type(error).__name__}: {error}")
                pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)
                answers.flush()
    except (EOFError, OSError, pickle.UnpicklingError):
        # The parent has gone without cleaning up.
        with contextlib.suppress(OSError):
            Path(scratch).rmdir()
