"""The `inspector` command."""

import multiprocessing
import signal
import sys

from inspector.engine.workers import worker


def _clean_up_when_told_to_end() -> None:
    """A pre-empted job or a closed terminal then leaves no worker and no half-written file."""
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda received, _frame: sys.exit(128 + received))


def main() -> None:
    multiprocessing.freeze_support()
    if sys.argv[1:2] == [worker.FLAG]:
        worker.serve(sys.argv[2])
        return
    from inspector.cli.main import run

    _clean_up_when_told_to_end()
    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()
