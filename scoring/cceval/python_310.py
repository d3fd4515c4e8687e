"""Syntax that Python 3.10 refuses, and that `ast.parse` lets through whatever its `feature_version`."""

import ast
import re

_LEADING_STAR = re.compile(r"[\[,:\r\n][ \t\f]*+\*")


def has_newer_stars(module: ast.Module, source: str) -> bool:
    """Whether the code has `a[*b]` or `*args: *Ts`."""
    if not _LEADING_STAR.search(source):
        return False
    lines = source.encode().splitlines(keepends=True)
    for node in ast.walk(module):
        if isinstance(node, ast.arg) and isinstance(node.annotation, ast.Starred):
            return True
        if isinstance(node, ast.Subscript) and isinstance(index := node.slice, ast.Tuple):
            has_star = any(isinstance(item, ast.Starred) for item in index.elts)
            if has_star and not _is_parenthesised(index, lines):
                return True
    return False


def _is_parenthesised(index: ast.Tuple, lines: list[bytes]) -> bool:
    """The tree does not say, so follow the brackets between the items: in `(a), *b` they close early."""
    star = next(item for item in index.elts if isinstance(item, ast.Starred))
    depth, start = 0, (index.lineno, index.col_offset)
    for item in index.elts[: index.elts.index(star) + 1]:
        gap = re.sub(rb"#[^\r\n]*", b"", _between(lines, start, (item.lineno, item.col_offset)))
        depth += gap.count(b"(") - gap.count(b")")
        start = (item.end_lineno or 0, item.end_col_offset or 0)
    return depth > 0


def _between(lines: list[bytes], start: tuple[int, int], end: tuple[int, int]) -> bytes:
    if max(start[0], end[0]) > len(lines):  # Before Python 3.12, places inside f-strings are approximate.
        return b""
    if start[0] == end[0]:
        return lines[start[0] - 1][start[1] : end[1]]
    return b"".join(
        [lines[start[0] - 1][start[1] :], *lines[start[0] : end[0] - 1], lines[end[0] - 1][: end[1]]]
    )
