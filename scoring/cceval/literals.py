"""Tells code from string literals in Java, C# and TypeScript, as the `harbor` profile does.

Like the verifier's, this scan knows nothing of comments, and does not count the braces in `${...}`.
"""

import re
from collections.abc import Iterator

# Before Python 3.11.5, `(?:...)*+` can end in the wrong place; `(?>...)*+` cannot.
_IN_CODE = re.compile(r"""[;{}`]|//|"(?>[^"\\]++|\\.)*+"?|'(?>[^'\\]++|\\.)*+'?""", re.DOTALL)
_TEMPLATE_TEXT = re.compile(r"(?>[^`\\$]++|\\.|\$(?!\{))*+(`|\$\{)?", re.DOTALL)


def code_marks(text: str) -> Iterator[tuple[int, str]]:
    """The position of each `;`, `{`, `}` and `//` outside literals; an unclosed literal runs to the end."""
    open_placeholders = position = 0
    while found := _IN_CODE.search(text, position):
        mark, position = found[0], found.end()
        if mark == "`" or (mark == "}" and open_placeholders):
            open_placeholders -= mark == "}"
            template = _TEMPLATE_TEXT.match(text, position)
            if template is None or template[1] is None:
                return
            position = template.end()
            open_placeholders += template[1] == "${"
        elif mark[0] not in "\"'":
            yield found.start(), mark


def line_end(text: str, position: int) -> int:
    newline = text.find("\n", position)
    return len(text) if newline < 0 else newline
