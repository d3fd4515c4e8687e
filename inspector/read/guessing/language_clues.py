"""Finding the language where no file states it."""

import ast
import os
import re
import textwrap
import warnings
from collections import Counter
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from scoring import diffs, languages, reasoning
from scoring.icd.extraction import fenced_blocks

if TYPE_CHECKING:
    from magika import Magika


class Clue(NamedTuple):
    language: str
    source: str


NO_CLUE = Clue("", "")

_LANGUAGE_IN_ID = re.compile(r"(?:^|[_-])([a-z]+)[/-]", re.IGNORECASE)
_LANGUAGE_BEFORE_NUMBER = re.compile(r"-([a-z]+)[/-]\d+$", re.IGNORECASE)
# Not MultiPL-E's HumanEval_0_name, which is the same in every language.
_PYTHON_ID = re.compile(r"(?:(?:HumanEval|MBPP)(?:Plus|\+)?/|BigCodeBench/|ClassEval_)\d+", re.IGNORECASE)
_PYTHON_LINE = re.compile(r"^[ \t]*(?:(?:async )?def \w+\(.*:\s*$|from [\w.]+ import )", re.MULTILINE)
_LEAST_CONFIDENCE = 0.9
_LEAST_GUESSED = 30  # Characters. A shorter text fits many languages.
_MOST_PARSED = 20_000


def from_names(task_id: str, file: str) -> Clue:
    """By an id such as project_cc_python/397, HumanEval/0 or sort.c, or by the target file's ending."""
    for word in _LANGUAGE_IN_ID.findall(task_id) + _LANGUAGE_BEFORE_NUMBER.findall(task_id):
        if word.lower() in languages.KNOWN:
            return Clue(word.lower(), "id")
    if language := languages.from_path(file):
        return Clue(language, "file name")
    language = "python" if _PYTHON_ID.fullmatch(task_id) else languages.from_path(task_id)
    return Clue(language, "id") if language else NO_CLUE


def from_answer(completion: str, before: str = "") -> Clue:
    """By the fences' tags, a diff's file names, or else the code. `before` is the code that it continues."""
    answer = completion[slice(*reasoning.split(completion).answer)]
    blocks = fenced_blocks(answer) if "```" in answer or "~~~" in answer else []
    sizes: Counter[str] = Counter()
    for block in blocks:
        sizes[block.tag] += block.end - block.start
    if language := _commonest(sizes):
        return Clue(language, "fence")
    if files := diffs.parse(answer):
        language = _commonest(Counter(languages.from_path(file.path) for file in files))
        return Clue(language, "diff") if language else NO_CLUE
    code = "\n".join(answer[b.start : b.end] for b in blocks if not b.tag) if blocks else answer
    # The prompt goes first, so that every run gets the same language for the task.
    language = guess(before) or guess(before + code)
    return Clue(language, "code") if language else NO_CLUE


def _commonest(counts: Counter[str]) -> str:
    """XML beside code is its configuration."""
    known = [name for name, _ in counts.most_common() if name in languages.KNOWN]
    return min(known, key=lambda name: name == "xml", default="")


@lru_cache(maxsize=256)
def guess(code: str) -> str:
    """Empty unless the code is plainly in a language that a scorer knows."""
    if _is_python(code):
        return "python"
    if len(code.strip()) < _LEAST_GUESSED:
        return ""
    result = _classifier().identify_bytes(code.encode(errors="replace"))
    language = languages.normalise(str(result.output.label))
    return language if result.score >= _LEAST_CONFIDENCE and language in languages.KNOWN else ""


def _is_python(code: str) -> bool:
    """Surer than the classifier on short code, and far quicker."""
    if len(code) > _MOST_PARSED or not _PYTHON_LINE.search(code):
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(textwrap.dedent(code))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return any(
        isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ImportFrom) for node in ast.walk(tree)
    )


@cache
def _classifier() -> "Magika":
    # Magika's runtime would otherwise store a device id and report to its maker.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from magika import Magika  # Slow to load, and few files need it.

    return Magika()
