"""Searching text with regex rules, under a time limit."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from scoring.icd.records import Match
from scoring.icd.rules import Rule, RuleError


@lru_cache(maxsize=1024)
def _compiled(rule: Rule) -> Any:
    import regex

    try:
        return regex.compile(rule.definition()["rule"], regex.VERSION0)
    except (regex.error, KeyError, TypeError) as error:
        raise RuleError(f"rule {rule.id} did not load: {error}") from error


def first_matches(text: str, rules: Iterable[Rule], timeout: float) -> tuple[list[Match], str]:
    """Each rule's first match, and what went wrong, if anything. `timeout` is for each rule."""
    matches, problems = [], []
    for rule in rules:
        try:
            if found := _compiled(rule).search(text, timeout=timeout):
                matches.append(Match(rule, *found.span()))
        except TimeoutError:
            problems.append(f"rule {rule.id} timed out")
        except RuleError as error:
            problems.append(str(error))
    return matches, "; ".join(problems)
