"""Changes to the whole process, which suit only one whose main job is the window."""

import builtins
import ctypes
import gc
import sys

_MANY_MODULES = 30
_M_ARENA_MAX = -8  # From glibc's malloc.h.


def tune_process() -> None:
    """Call it before the window's modules are imported."""
    _spare_imports_from_pyside()
    _spare_imports_from_collection()
    _share_one_heap()


def _spare_imports_from_pyside() -> None:
    """To support `__feature__`, which is unused here, it reads and keeps the source of every later import."""
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


def _spare_imports_from_collection() -> None:
    """A full collection would stop the window to visit every object of every library."""
    spared = 0

    def freeze(_phase: str, _details: object) -> None:
        nonlocal spared
        if len(sys.modules) > spared + _MANY_MODULES:
            spared = len(sys.modules)
            gc.freeze()

    gc.callbacks.append(freeze)


def _share_one_heap() -> None:
    """glibc gives each thread a heap, and so keeps what each job freed from all the others."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)
