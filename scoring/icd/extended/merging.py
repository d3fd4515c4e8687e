"""One finding for a weakness, however many detectors report it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from scoring.icd.records import CONFIDENCES, Match
from scoring.icd.rules import Rule

# Detectors file one weakness under different CWEs.
_ALIKE = (
    (22, 23, 36, 73),
    (77, 78, 88, 94, 95, 96, 215, 489),  # A debugger left on runs code too.
    (79, 80, 116),
    (89, 564, 943),
    (119, 120, 121, 122, 242, 676, 787),
    (190, 680),
    (259, 321, 798),
    (295, 297, 599),
    (326, 327, 328, 329, 780, 916, 1204, 1240),
    (330, 338),
    (345, 347),
    (377, 379),
    (276, 732),
    (611, 776, 827),
    (185, 400, 730, 1333),
)
_KINDS = {f"CWE-{cwe}": f"CWE-{alike[0]}" for alike in _ALIKE for cwe in alike}
_LONGEST_STATEMENT = 8  # In lines. A longer match is about what stands at its ends.
_MOST_ON_A_LINE = 20


def _rank(rule: Rule) -> int:
    """codeshield's rules come first, since verdicts given under other profiles hang on their keys."""
    return 3 if rule.analyzer == "bandit" else 2 if rule.is_extended else int(rule.analyzer == "regex")


def _rated(match: Match) -> Match:
    stated = match.confidence or (match.rule.is_extended and match.rule.label("confidence"))
    usual = "low" if match.rule.analyzer == "regex" else "medium"
    level = CONFIDENCES.index(stated if stated in CONFIDENCES else usual)
    # Whether a parameter holds outside text depends on a caller that is not in sight.
    return replace(match, confidence=CONFIDENCES[min(level + match.from_parameter, len(CONFIDENCES) - 1)])


def merged(text: str, matches: Iterable[Match]) -> tuple[Match, ...]:
    """Each has a confidence. The match that stays takes the others' best confidence, path and ids."""
    newlines = [found.start() for found in re.finditer("\n", text)]

    def lines(match: Match) -> set[int]:
        first, last = (bisect_left(newlines, at) for at in (match.start, max(match.start, match.end - 1)))
        own = range(first, last + 1) if last - first < _LONGEST_STATEMENT else (first, last)
        return {*own, *(bisect_left(newlines, start) for start, _ in match.path[1:])}

    kept: list[Match] = []
    near: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
    for match in sorted(map(_rated, matches), key=lambda each: (_rank(each.rule), each.start, each.rule.id)):
        kind = _KINDS.get(match.rule.cwe, match.rule.cwe or match.rule.id)
        places = [near[kind, line] for line in sorted(lines(match), reverse=True)]
        alike = (n for place in places for n in place[:_MOST_ON_A_LINE] if _repeats(match, kept[n]))
        index = min(alike, key=lambda n: not _overlap(match, kept[n]), default=len(kept))
        if index == len(kept):
            kept.append(match)
        else:
            kept[index] = _joined(kept[index], match)
        for place in places:
            place.append(index)
    return tuple(kept)


def _overlap(one: Match, other: Match) -> bool:
    return one.start < other.end and other.start < one.end


def _repeats(match: Match, kept: Match) -> bool:
    if match.rule.id in (kept.rule.id, *kept.also):
        return _overlap(match, kept) and match.rule.analyzer != kept.rule.analyzer
    if _rank(match.rule) == _rank(kept.rule):
        return match.rule.analyzer == "bandit" and _overlap(match, kept)
    return True


def _joined(kept: Match, other: Match) -> Match:
    return replace(
        kept,
        confidence=min(kept.confidence, other.confidence, key=CONFIDENCES.index),
        path=kept.path or other.path,
        also=(*kept.also, other.rule.id),
    )
