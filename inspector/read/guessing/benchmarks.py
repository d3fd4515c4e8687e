"""What a harness's task name and target say: the language, and whether the target is a solution."""

import re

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
