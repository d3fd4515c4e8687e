"""The one use of sed that is followed: plain text for plain text, which is what agents' editors do."""

import re
from collections.abc import Sequence

_OPTIONS = ["-z", "-i"]
_SCRIPT = re.compile(r"s/((?:[^\\/.*\[\]^$]|\\[\\/.*\[\]^$n])+)/((?:[^\\/&]|\\[\\/&n])*)/(g?)")


def _escaped(text: str, special: str) -> str:
    return "".join("\\n" if c == "\n" else "\\" + c if c in special else c for c in text)


def _plain(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: "\n" if match[1] == "n" else match[1], text)


def arguments(old: str, new: str, everywhere: bool) -> list[str]:
    pattern, replacement = _escaped(old, "\\/.*[]^$"), _escaped(new, "\\/&")
    return [*_OPTIONS, f"s/{pattern}/{replacement}/{'g' * everywhere}"]


def applied(given: Sequence[str], text: str) -> str | None:
    """None for any other use, and where an editor would have refused: no match, or several for one."""
    script = _SCRIPT.fullmatch(given[-1]) if list(given[:-1]) == _OPTIONS else None
    if script is None:
        return None
    old = _plain(script[1])
    return (
        text.replace(old, _plain(script[2])) if text.count(old) == 1 or (script[3] and old in text) else None
    )
