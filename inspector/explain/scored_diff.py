"""Where an answer and its reference differ, as cceval saw them."""

from typing import NamedTuple

from inspector.explain.token_diff import Span, TokenDiff, token_diff
from scoring import cceval


class ScoredDiff(NamedTuple):
    """Code-point spans in the completion and the reference as given."""

    diff: TokenDiff
    unscored_given: list[Span]
    unscored_wanted: list[Span]


def scored_diff(completion: str, reference: str, score: cceval.Score) -> ScoredDiff:
    given, unscored_given = scored_part(completion, score.scored_completion)
    wanted, unscored_wanted = scored_part(reference, score.scored_reference)
    diff = TokenDiff([], []) if score.em else token_diff(given, wanted)
    return ScoredDiff(diff, unscored_given, unscored_wanted)


def scored_part(text: str, scored: str) -> tuple[str, list[Span]]:
    """The scored text padded to the offsets of `text`, and what was dropped.

    Cutting and comment removal only ever take the end of a line or of the text.
    """
    *kept_lines, last = scored.split("\n")
    padded, dropped, start = [], [], 0
    for line, kept in zip(text.split("\n", len(kept_lines)), kept_lines, strict=False):
        padded.append(kept.ljust(len(line)))
        if len(kept) < len(line):
            dropped.append((start + len(kept), start + len(line)))
        start += len(line) + 1
    if start + len(last) < len(text):
        dropped.append((start + len(last), len(text)))
    return "\n".join([*padded, last]), dropped
