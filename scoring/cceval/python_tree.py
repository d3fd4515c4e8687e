"""Python's cut point under `paper`: the first newline where tree-sitter finds no ERROR node."""

from __future__ import annotations

import re
import threading
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from scoring.cceval.comments import PYTHON_STRING

if TYPE_CHECKING:
    from tree_sitter import Parser, Tree

# Broken code is parsed again in full at every newline, so an endless completion needs a bound.
_NEWLINES_TRIED = 200
_LEXEME = rf"#[^\n]*|{PYTHON_STRING}|\\\r?\n|[][(){{}}\n]"

_thread = threading.local()


class _Parsed(NamedTuple):
    source: bytes
    tree: Tree
    end: tuple[int, int]  # Row and byte column.


def first_valid_newline(prompt: str, text: str) -> int | None:
    if text.find("\n", 1) < 0:
        return None
    try:
        parsed, done = _parse_prompt(prompt), 0
        for newline in _candidates(prompt, text):
            parsed, done = _extend(parsed, text[done:newline]), newline
            if _is_accepted(parsed):
                return newline
    except UnicodeEncodeError:  # A lone surrogate: neither this prefix nor a longer one can be parsed.
        pass
    return None


def is_valid(prompt: str, text: str) -> bool:
    try:
        return _is_accepted(_extend(_parse_prompt(prompt), text))
    except UnicodeEncodeError:
        return False


def _candidates(prompt: str, text: str) -> Iterator[int]:
    newline = 0
    for _ in range(_NEWLINES_TRIED):
        newline = text.find("\n", newline + 1)
        if newline < 0:
            return
        yield newline
    ends = (end - len(prompt) for end in _logical_line_ends(prompt + text))
    yield from islice((end for end in ends if end > newline), _NEWLINES_TRIED)


def _logical_line_ends(source: str) -> Iterator[int]:
    """The newlines outside brackets and strings that no backslash continues."""
    depth = 0
    for lexeme in re.finditer(_LEXEME, source, re.DOTALL):
        if lexeme[0] in "([{":
            depth += 1
        elif lexeme[0] in ")]}":
            depth -= 1
        elif lexeme[0] == "\n" and depth <= 0:
            yield lexeme.start()


def _parser() -> Parser:
    if not hasattr(_thread, "parser"):
        import tree_sitter_python
        from tree_sitter import Language, Parser

        _thread.parser = Parser(Language(tree_sitter_python.language()))
    parser: Parser = _thread.parser
    return parser


@lru_cache(maxsize=32)
def _parse_prompt(prompt: str) -> _Parsed:
    source = prompt.encode()
    return _Parsed(source, _parser().parse(source), _advance((0, 0), source))


def _extend(parsed: _Parsed, text: str) -> _Parsed:
    added = text.encode()
    source, end = parsed.source + added, _advance(parsed.end, added)
    old = parsed.tree.copy()  # The prompt's tree is shared between rows and threads.
    old.edit(len(parsed.source), len(parsed.source), len(source), parsed.end, parsed.end, end)
    return _Parsed(source, _parser().parse(source, old), end)


def _advance(point: tuple[int, int], added: bytes) -> tuple[int, int]:
    rows = added.count(b"\n")
    return point[0] + rows, (len(added) - added.rfind(b"\n") - 1 if rows else point[1] + len(added))


def _is_accepted(parsed: _Parsed) -> bool:
    return not _has_error_node(parsed.tree)


def _has_error_node(tree: Tree) -> bool:
    """`has_error` is also true of MISSING nodes, which are allowed; it only prunes the search."""
    pending = [tree.root_node] if tree.root_node.has_error else []
    while pending:
        node = pending.pop()
        if node.is_error:
            return True
        pending.extend(child for child in node.children if child.has_error or child.is_error)
    return False
