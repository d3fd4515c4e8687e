"""The part of a text in which a sink must stand for its finding to lie in the answer."""

import re
from functools import lru_cache

from scoring.icd.benchmark import Input
from scoring.icd.repair import lex
from scoring.icd.repair.tokens import CLOSERS, OPENERS

_RENAMED = re.compile(r"\b\w++(?=\s++as\s)")  # semgrep follows an import under another name.


def answer_part(given: Input, language: str) -> str:
    """The answer, after the prompt's statement that it goes on with."""
    if not given.lead:
        return given.text
    text = given.patch.undo(given.text) if given.patch else given.text
    return _open_statement(text[: given.lead], language) + text[given.lead :]


@lru_cache(maxsize=4)
def _open_statement(prompt: str, language: str) -> str:
    """With all the calls that it is an argument of."""
    lexed = lex(prompt, language)
    ends = ("\n",) if language == "python" else (";", "{", "}")
    start = depth = 0
    for token, position in zip(lexed.tokens, lexed.starts, strict=True):
        if token in ends:
            start = start if depth else position
        elif token in CLOSERS:
            depth += 1
        elif token in OPENERS:
            depth = max(depth - 1, 0)
    return " ".join((*_RENAMED.findall(prompt), prompt[start:]))
