"""Browse, rescore and audit the output of code-generating models. See docs/command-line.md for the API."""

from typing import TYPE_CHECKING

from inspector.data.errors import InputError
from inspector.version import __version__

if TYPE_CHECKING:
    from inspector.api import score

__all__ = ["InputError", "__version__", "score"]


def __getattr__(name: str) -> object:
    # Worker processes import this package, and must not pay for Arrow and pandas.
    if name == "score":
        from inspector.api import score

        return score
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
