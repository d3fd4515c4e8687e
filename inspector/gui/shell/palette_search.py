"""What the command palette offers, and which of it a few typed words find."""

from collections.abc import Callable, Iterable
from typing import NamedTuple


class Entry(NamedTuple):
    title: str
    place: str  # Its menu, or its kind.
    keys: str
    run: Callable[[], object]
    about: str = ""


def _rank(entry: Entry, words: list[str]) -> int | None:
    title, phrase = entry.title.casefold(), " ".join(words)
    named = f"{title} {entry.place} {entry.keys}".casefold()
    fits = (
        phrase in (title, entry.keys.casefold().rstrip(":")),
        title.startswith(phrase),
        all(f" {word}" in f" {title}" for word in words),
        all(word in named for word in words),
        all(word in f"{named} {entry.about.casefold()}" for word in words),
    )
    return fits.index(True) if any(fits) else None


def matching(entries: Iterable[Entry], typed: str) -> list[Entry]:
    """Those that hold every word, in any order. The closest come first, and equals keep their order."""
    if not (words := typed.casefold().split()):
        return list(entries)
    ranked = [(rank, entry) for entry in entries if (rank := _rank(entry, words)) is not None]
    return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])]
