"""Where the window keeps the demo: in the cache, or else in a temporary folder."""

import tempfile
from pathlib import Path

from inspector.core.errors import InputError
from inspector.core.folders import cache_folder
from inspector.demo import write_demo, write_training_demo
from scoring import scratch


class DemoFolder:
    def __init__(self) -> None:
        self._spare: tempfile.TemporaryDirectory[str] | None = None

    def write(self, training: bool) -> list[Path]:
        write = write_training_demo if training else write_demo
        try:
            return write(cache_folder() / ("demo-training" if training else "demo"))
        except (OSError, InputError):
            self._spare = self._spare or tempfile.TemporaryDirectory(prefix=scratch.prefix())
            return write(Path(self._spare.name))

    def clean_up(self) -> None:
        if self._spare is not None:
            self._spare.cleanup()
