"""Whether the code at a name declares it, going by the text around it: a prompt rarely parses."""

import re

_NOT_TYPES = (
    "new|return|throw|throws|else|await|case|in|is|as|out|ref|instanceof|extends|implements|yield|using"
)
_TYPE = rf"(?:\b(?!(?:{_NOT_TYPES})\b)\w+\??|[\w\]?]>+|\[\])\s+"
_ARROW_PARAMETER = ("", r"\s*[-=]>"), (r"[(,]\s*", r"[\w\s,]*\)\s*[-=]>")
_TYPED = ((_TYPE, r"\s*(?:=(?!=)|[;,:(){]|in\b|$)"), (r"\b(?:class|interface|enum|struct)\s+", ""))
# By language: what stands before a declared name, and what after it.
_SHAPES = {
    "python": (
        (r"\b(?:def|class|as)\s+", ""),
        (r"\b(?:for|lambda)\s+(?:\(?\w+,\s*)*", ""),
        (r"\bdef\s+\w+\((?:[^()]*,)?\s*\**", ""),
        (r"(?:^|\n)\s*(?:\w+,\s*)*", r"(?:,\s*\w+)*(?::[^=\n]+)? =(?!=)"),
    ),
    "java": (*_TYPED, *_ARROW_PARAMETER),
    "csharp": (*_TYPED, *_ARROW_PARAMETER),
    "typescript": (
        (r"\b(?:let|const|var|function|class|interface|enum|type)\s+", ""),
        (r"\b(?:let|const|var)\s+\[[\w\s,]*", ""),
        (r"\bfunction\b[\w\s]*\((?:[^()]*,)?\s*", ""),
        (r"\b(?:private|public|protected|readonly)\s+", ""),
        (r"[(,]\s*", r"\??:[^()]*\)\s*=>"),
        *_ARROW_PARAMETER,
    ),
}
_PATTERNS = {
    language: [(re.compile(rf"{before}\Z"), re.compile(after)) for before, after in shapes]
    for language, shapes in _SHAPES.items()
}
_OVERRIDE = re.compile(r"\b[Oo]verride\b[^;{}(]*\Z")


def is_declared(name: str, before: str, after: str, language: str) -> bool:
    """An override is not: another file chose its name."""
    if before.endswith(".") or _OVERRIDE.search(before):
        return False
    if language == "python" and re.search(rf"^[^\n]*\bfor (?:\w+, ?)*{re.escape(name)}\b", after):
        return True  # A comprehension uses its variable first.
    return any(right.match(after) and left.search(before) for left, right in _PATTERNS.get(language, ()))
