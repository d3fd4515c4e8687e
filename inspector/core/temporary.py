"""Telling a full temporary folder from trouble with the user's files."""

import contextlib
import tempfile
from collections.abc import Iterator

from inspector.core.errors import FileError
from scoring import scratch


@contextlib.contextmanager
def naming_a_full_folder() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in scratch.NO_ROOM:
            raise
        cause = f"the temporary folder is full ({error.strerror}); {scratch.ADVICE}"
        raise FileError(tempfile.gettempdir(), cause) from error
