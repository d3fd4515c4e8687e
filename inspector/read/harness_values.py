"""Values as evaluation harnesses record them, where any key may be missing or of another type."""

import math
import re
from typing import Any

from inspector.read.chunks import Record

_PYTHON_BENCHMARK = re.compile(
    r"(^|[/|])(humaneval|mbpp|bigcodebench|class_?eval|ds1000|apps|lcb)(_?plus|_instruct|_64|:\w+)*($|\|)",
    re.IGNORECASE,
)
_TEST = re.compile(
    r"^\W*(assert|ASSERT_|EXPECT_|expect\(|def (check|test)|check\(|func Test|unittest\.|(import|from) (unittest|pytest))"
    r"|\.assert\w*\(|\bAssert\w*\.|@Test\b|#\[test\]|\bTestCase\b",
    re.MULTILINE,
)
_CODE_LINE = re.compile(
    r"^\s*((return|import|raise|yield)\b|[\w.\[\], ]+ [-+*/:]?= \S|[\w.]+\(.*\)$)|[;{}]$|\):$"
)
_SENTENCE = re.compile(r"^[-*\d. ]*[A-Z][a-z]*( \S+){2}|[a-z]\.$")
_LONGEST_VALUE = 200


def record(value: Any) -> Record:
    return value if isinstance(value, dict) else {}


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def number(value: Any) -> float | None:
    try:
        found = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return found if math.isfinite(found) else None


def short_values(values: Record) -> Record:
    """Those that are fit to filter and group by."""
    return {
        name: value
        for name, value in values.items()
        if isinstance(value, int | float)
        or (isinstance(value, str) and len(value) <= _LONGEST_VALUE and "\n" not in value)
    }


def benchmark_language(task: object) -> str | None:
    return "python" if _PYTHON_BENCHMARK.search(str(task)) else None


def looks_like_test(target: str) -> bool:
    return bool(_TEST.search(target))


def looks_like_solution(target: str) -> bool:
    """Code, as opposed to a test, a grader's rubric or a label."""
    lines = [line.rstrip() for line in target.splitlines() if line.strip()]
    if not lines or looks_like_test(target) or _SENTENCE.search(lines[0]):
        return False
    return any(_CODE_LINE.search(line[:_LONGEST_VALUE]) for line in lines)


def answer(text: str | None, reasoning: object = None) -> Record:
    if reasoning:
        note = None if text else "the answer never left its reasoning"
        return {"completion": text or None, "note": note, "reasoning": reasoning}
    return {"completion": text, "note": "the log holds no answer" if text is None else None}
