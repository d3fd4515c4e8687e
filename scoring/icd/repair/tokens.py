"""What both lexers give."""

from dataclasses import dataclass, field

CLOSERS = {"(": ")", "[": "]", "{": "}"}
OPENERS = {closer: opener for opener, closer in CLOSERS.items()}
STRING = '""'  # Stands for any literal, whatever it holds.
NAME = "_x"  # Stands for whatever the missing code called it.


@dataclass
class Lexed:
    """Tokens without comments, and what would complete a comment or string cut at either end."""

    tokens: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    comments: list[tuple[int, int]] = field(default_factory=list)
    opening: str = ""
    closing: str = ""

    def add(self, token: str, start: int) -> None:
        self.tokens.append(token)
        self.starts.append(start)


def is_word(token: str) -> bool:
    return token[:1].isalnum() or token[:1] in ("_", "$")


def needs_operand(token: str) -> bool:
    """Whether an expression cannot end with this token. `>`, `*` and `&` may end a type, so they can."""
    return token in _BINARY


_BINARY = frozenset(
    [".", "?.", "->", "=>", "::", "&&", "||", "??", "==", "!=", "===", "!==", "<=", *"=+-/%|^?"]
)
