"""A lexer for fragments of Python. It never fails, and takes linear time."""

import keyword
import re
from itertools import pairwise

from scoring.icd.repair.resuming import resumed
from scoring.icd.repair.tokens import STRING, Lexed, is_word

NEWLINE = "\n"

_TOKEN = re.compile(
    r"(?P<comment>#[^\n]*+)"
    r"|(?P<joined>\\\r?\n)"
    r"""|(?P<long>[rRbBuUfF]{0,2}(?P<open>\"\"\"|''')(?>\\.|(?!(?P=open)).)*+(?P<close>(?P=open))?)"""
    r"""|(?P<short>[rRbBuUfF]{0,2}(?P<quote>["'])(?>\\\r?.|(?!(?P=quote))[^\n])*+(?P<unquote>["'])?)"""
    r"|\w++|[=!<]=|->|\n|\S",
    re.DOTALL,
)
_TRIPLE = re.compile("\"\"\"|'''")
_KEYWORDS = frozenset([*keyword.kwlist, "print", "exec", "match", "case"])


def lex(text: str) -> Lexed:
    """The first triple quote may end a string instead of starting one: the reading with less prose wins."""
    lexed = resumed(_lex_from, "python", text)
    first = _TRIPLE.search(text)
    if first and (oddness := _oddness(lexed)):
        other = _lex_from(text, first.end(), Lexed([STRING], [0], opening=first[0] + " "))
        lead = text[: first.start()].rstrip("rRbBuUfF").rstrip()
        surely_opens = lead.endswith(("=", "(", "):"))
        if _oddness(other) < oddness and not surely_opens:
            return other
    return lexed


def _oddness(lexed: Lexed) -> int:
    values = {
        each for each in set(lexed.tokens) if each == STRING or (is_word(each) and each not in _KEYWORDS)
    }
    pairs = list(pairwise([NEWLINE, *lexed.tokens]))
    prompts = pairs.count((NEWLINE, ">"))  # Of doctests.
    return sum(map(values.issuperset, pairs)) + 2 * prompts + bool(lexed.closing)


def _lex_from(text: str, position: int, lexed: Lexed) -> Lexed:
    for found in _TOKEN.finditer(text, position):
        kind = found.lastgroup
        if kind is None:
            lexed.add(found[0], found.start())
        elif kind == "comment":
            lexed.comments.append(found.span())
        elif kind != "joined":
            lexed.add(STRING, found.start())
            if kind == "long" and not found["close"]:
                lexed.closing = " " + found["open"]
            elif kind == "short" and not found["unquote"] and found.end() == len(text):
                lexed.closing = " " + found["quote"]
    return lexed
