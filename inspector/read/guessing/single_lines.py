"""Telling Python, Java and C# apart in a line or two, for benchmarks that hold no other language.

A classifier of whole files is never sure of so little.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

_TEXTS_AND_REMARKS = re.compile(r""""[^"\n]*"|'[^'\n]*'|(?<=\s)(?://|# ).*""")
_PYTHON = re.compile(
    r"\b(?:self\.|None\b|True\b|False\b|elif\b|lambda\b|is not\b|not in\b|def \w+\(|from [\w.]+ import\b)"
    r"|^\s*(?:if|for|while|with|try|else|except|class)\b[^;{]*:$|^\s*(?:#(?: |$)|raise |pass$)"
)
_BRACES = re.compile(
    r";$|\)\s*\{$|^\s*(?:\{$|\} ?(?:else|catch|finally)\b|//|/\*|(?:public|private|protected) \w)"
    r"|&&|\|\||\bnew [A-Z]|\bnull\b"
)
_JAVA = re.compile(
    r"\.[a-z]\w*\(|^\s*@[A-Z]|^\s*(?:import|package) [\w.* ]+;|\bfor ?\([^;]* : "
    r"|\b(?:boolean|final|extends|implements|throws|instanceof)\b"
)
_CSHARP = re.compile(
    r"^(?!\s*import ).*\.[A-Z][a-z]|^\s*[A-Z][a-z]\w*\(.*;$"  # Members have capitals.
    r"|=>|^\s*(?:\{$|using [\w(]|#(?:end)?region|\[[A-Z]\w*[(\]])|\b[gs]et;"
    r"|\b(?:foreach|bool|string|namespace|override|readonly|virtual|internal|typeof)\b"
)
_MOST_LINES, _LONGEST_LINE = 40, 300


def _lead(text: str, first: re.Pattern[str], second: re.Pattern[str]) -> int:
    """How many more lines bear the first mark than the second."""
    kept = (line[:_LONGEST_LINE] for line in text.splitlines()[-_MOST_LINES:])
    lines = [_TEXTS_AND_REMARKS.sub("", line).rstrip() or line.strip()[:2] for line in kept]
    return sum(bool(first.search(line)) - bool(second.search(line)) for line in lines)


def _first_lead(texts: Sequence[str], first: re.Pattern[str], second: re.Pattern[str]) -> int:
    return next(filter(None, (_lead(text, first, second) for text in texts)), 0)


def choose(texts: Sequence[str], among: Sequence[str]) -> str:
    """The first text that tells decides. Code with no mark of the others is Python, and Java before C#."""
    if len(among) == 1:
        return among[0]
    if _first_lead(texts, _PYTHON, _BRACES) >= 0:
        return "python"
    return "csharp" if "csharp" in among and _first_lead(texts, _CSHARP, _JAVA) > 0 else "java"


def marks(texts: Iterable[str]) -> Counter[str]:
    """How many of the texts look like "python", how many like "java" or C#, and how many like "" (neither)."""
    leads = (_lead(text, _PYTHON, _BRACES) for text in texts)
    return Counter("python" if lead > 0 else "java" if lead else "" for lead in leads)
