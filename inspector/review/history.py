"""Undo and redo for changes that are made by writing a value, which may take time or fail."""

from typing import Generic, TypeVar

T = TypeVar("T")


class History(Generic[T]):
    """Tell it of a change or a step only once that is written, so that a failed write loses no step."""

    def __init__(self) -> None:
        self._steps: list[tuple[T, T]] = []
        self._made = 0

    def record(self, before: T, after: T) -> None:
        self._steps[self._made :] = [(before, after)]
        self._made += 1

    def to_write(self, undo: bool) -> T | None:
        """What undoes or redoes one step, if there is one."""
        if undo:
            return self._steps[self._made - 1][0] if self._made else None
        return self._steps[self._made][1] if self._made < len(self._steps) else None

    def stepped(self, undo: bool) -> None:
        self._made += -1 if undo else 1
