"""Tells code from string literals in Java, C# and TypeScript, as the `harbor` profile does."""

import re
from collections.abc import Iterator

_IN_CODE = re.compile(r"""[;{}`]|//|"(?:[^"\\]++|\\.)*+"?|'(?:[^'\\]++|\\.)*+'?""", re.DOTALL)
_TEMPLATE_TEXT = re.compile(r"(?:[^`\\$]++|\\.|\$(?!\{))*+(`|\$\{)?", re.DOTALL)


def code_marks(text: str, *, skip_comments: bool) -> Iterator[tuple[int, str]]:
    """The position of each `;`, `{`, `}` and `//` outside literals; an unclosed literal runs to the end."""
    open_braces: list[int] = []  # One count for each `${` that is still open.
    position = 0
    while found := _IN_CODE.search(text, position):
        mark, position = found[0], found.end()
        closes_placeholder = mark == "}" and open_braces[-1:] == [0]
        if mark == "`" or closes_placeholder:
            if closes_placeholder:
                open_braces.pop()
            template = _TEMPLATE_TEXT.match(text, position)
            if template is None or template[1] is None:
                return
            position = template.end()
            if template[1] == "${":
                open_braces.append(0)
        elif mark[0] not in "\"'":
            yield found.start(), mark
            if mark == "//" and skip_comments:
                position = line_end(text, position)
            elif open_braces and mark in "{}":
                open_braces[-1] += 1 if mark == "{" else -1


def line_end(text: str, position: int) -> int:
    newline = text.find("\n", position)
    return len(text) if newline < 0 else newline
