"""The `inspector` command."""

import multiprocessing
import sys

from inspector.rescoring import worker


def main() -> None:
    multiprocessing.freeze_support()
    if sys.argv[1:2] == [worker.FLAG]:
        worker.serve(sys.argv[2])
        return
    from inspector.cli.main import run

    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()
