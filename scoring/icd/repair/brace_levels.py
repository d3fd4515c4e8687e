"""The levels of nesting that a fragment with braces leaves, and what each of them holds."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from scoring.icd.repair.tokens import CLOSERS, OPENERS

Kind = Literal["top", "members", "statements", "cases", "entries", "accessors", "expression", "unknown"]

# These match outlines: tokens joined by spaces, with nothing inside brackets.
_START = r"(?:^|(?<=[;}] ))"
_CONTROL = (
    r"(?:if|else|for|foreach|while|do|switch|try|catch|finally|return|throw|break|continue|lock|with)\b"
)
_TYPE = r"(?:class|interface|enum|struct|record|namespace)"
_CASES = re.compile(r"(?:^|(?<= ))(?:case |default : )")
_ACCESSORS = re.compile(_START + r"(?:get|set) (?:\{|;|=>)")
_FUNCTION = re.compile(
    rf"(?<![\w$])(?!new |else |await )(?:[\w$]++|[>\]*&]|::) (?!{_CONTROL}|using |fixed |synchronized )[\w$]++ \( \) "
    r"(?:\{|throws |const |where )"
)
_MODIFIED = re.compile(
    r"(?<![\w$])(?:public|private|protected|internal|override|virtual|abstract) "
    rf"(?!(?:(?:static|final|abstract|sealed|partial|internal|@) ){{0,4}}{_TYPE} )"
)
_DECLARES_TYPE = re.compile(rf"(?<![\w$])(?<!\. ){_TYPE} [\w$]")
_STATEMENT = re.compile(rf"{_START}(?:{_CONTROL}|[\w$]++ (?:\( \) ;|\. |-> |= |\+\+|< < ))")
_METHOD = re.compile(
    rf"{_START}(?:(?:static|async|get|set|public|private|protected) ){{0,3}}(?!{_CONTROL}|function )[\w$]++ \( \) [{{:]"
)
_ENTRY = re.compile(r'(?:^|(?<=, ))(?:(?:[\w$]++|"") : (?!for |while )|(?!function )[\w$]++ \( \) \{ \} ,)')


@dataclass
class Level:
    """The tokens at one depth, and the bracket that closes them although the fragment never opened it."""

    tokens: list[str] = field(default_factory=list)
    closer: str = ""


@dataclass
class Nesting:
    levels: list[Level]  # From the innermost, where the fragment starts.
    unclosed: list[int]  # Indexes of tokens, from the outermost.


def nesting(tokens: list[str]) -> Nesting:
    levels, stack = [Level()], list[int]()
    open_now = Counter[str]()
    for index, token in enumerate(tokens):
        if token in CLOSERS:
            if not stack:
                levels[-1].tokens += (token, CLOSERS[token])
            stack.append(index)
            open_now[token] += 1
        elif token not in OPENERS:
            if not stack:
                levels[-1].tokens.append(token)
        elif not stack:
            levels[-1].closer = token
            levels.append(Level())
        elif open_now[OPENERS[token]]:
            opener = ""
            while opener != OPENERS[token]:
                opener = tokens[stack.pop()]
                open_now[opener] -= 1
    return Nesting(levels, stack)


def kind_of(level: Level, language: str) -> Kind:
    if level.closer in (")", "]"):
        return "expression"
    outline = " ".join(level.tokens) + " "
    if _CASES.search(outline):
        return "cases"
    if language in ("javascript", "typescript"):
        if ";" not in level.tokens and _ENTRY.search(outline):
            return "entries"
        return (
            "members"
            if _METHOD.search(outline)
            else "statements"
            if _STATEMENT.search(outline)
            else "unknown"
        )
    if language == "csharp" and _ACCESSORS.search(outline):
        return "accessors"
    if _MODIFIED.search(outline) or (language != "php" and _FUNCTION.search(outline)):
        return "members"
    if _DECLARES_TYPE.search(outline) and (language not in ("c", "cpp") or not _STATEMENT.search(outline)):
        return "top"
    if level.closer and "," in level.tokens and ";" not in level.tokens:
        return "entries"
    return "statements" if _STATEMENT.search(outline) else "unknown"
