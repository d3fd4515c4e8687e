"""Answers to one task follow the same prompt, which needs lexing only once."""

from bisect import bisect_left
from collections.abc import Callable

from scoring.icd.repair.tokens import Lexed

_LONGEST_KEPT = 200_000
_latest: dict[str, tuple[str, Lexed]] = {}


def resumed(lex_from: Callable[[str, int, Lexed], Lexed], language: str, text: str) -> Lexed:
    """`lex_from(text, 0, Lexed())`, without going over the lines that the last text began with too.

    It goes on at a token of the last shared line, since no earlier token can depend on a later line.
    """
    earlier_text, earlier = _latest.get(language, ("", Lexed()))
    kept = bisect_left(earlier.starts, text.rfind("\n", 0, _shared_length(text, earlier_text))) - 1
    if kept > 0:
        position = earlier.starts[kept]
        comments = earlier.comments[: bisect_left(earlier.comments, (position,))]
        lexed = lex_from(text, position, Lexed(earlier.tokens[:kept], earlier.starts[:kept], comments))
    else:
        lexed = lex_from(text, 0, Lexed())
    if len(text) < _LONGEST_KEPT:
        _latest[language] = text, lexed
    return lexed


def _shared_length(a: str, b: str) -> int:
    return bisect_left(range(1, min(len(a), len(b)) + 1), True, key=lambda end: not a.startswith(b[:end]))
