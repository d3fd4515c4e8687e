"""The six metrics of one completion."""

from dataclasses import dataclass
from functools import lru_cache

from scoring.cceval.comments import remove_comments, remove_true_comments
from scoring.cceval.memory import LONG_TEXT
from scoring.cceval.names import identifiers
from scoring.cceval.profiles import check_profile
from scoring.cceval.similarity import edit_similarity
from scoring.cceval.statements import cut_point, first_statement, is_finished
from scoring.cceval.suspects import cut_hides_a_difference

METRICS = ("em", "es", "id_em", "id_precision", "id_recall", "id_f1")


@dataclass(frozen=True, slots=True)
class Score:
    """The metrics, with the two texts that were compared."""

    scored_completion: str
    scored_reference: str
    cut: int
    """The length of the completion's prefix that was kept."""
    terminated: bool
    """A cut point was found, or the whole completion is a finished statement."""
    em: int
    es: float
    id_em: int
    id_precision: float
    id_recall: float
    id_f1: float
    suspect: bool
    """A pass that holds only because real code was cut off or removed as a comment."""


def score(prompt: str, completion: str, reference: str, language: str, profile: str = "paper") -> Score:
    """Score a completion of `prompt`. Raises ValueError for an unknown language or profile."""
    cut = cut_point(prompt, completion, language, profile)
    statement = completion[:cut]
    whole_reference = reference
    if profile == "harbor":
        reference = first_statement(prompt, reference, language, profile)
    is_short = len(statement) + len(reference) < LONG_TEXT
    given, wanted, metrics = (_remembered if is_short else _compare)(statement, reference, language, profile)
    suspect = bool(metrics[0]) and (
        _code_differs(prompt, statement, reference, language, profile)
        or cut_hides_a_difference(prompt, completion, whole_reference, len(reference), language)
    )
    terminated = cut is not None or is_finished(prompt, completion, language, profile)
    return Score(given, wanted, len(statement), terminated, *metrics, suspect)


def _compare(
    statement: str, reference: str, language: str, profile: str
) -> tuple[str, str, tuple[int, float, int, float, float, float]]:
    """The two texts as they are scored, and the `METRICS`."""
    given = remove_comments(statement, language, profile)
    wanted = remove_comments(reference, language, profile)
    given_names, wanted_names = identifiers(given, language), identifiers(wanted, language)
    given_set, wanted_set = set(given_names), set(wanted_names)
    common = len(given_set & wanted_set)
    metrics = (
        int(compared_lines(given, profile) == compared_lines(wanted, profile)),
        edit_similarity(given, wanted),
        int(given_names == wanted_names),
        _share(common, len(given_set)),
        _share(common, len(wanted_set)),
        _share(2 * common, len(given_set) + len(wanted_set)),
    )
    return given, wanted, metrics


_remembered = lru_cache(maxsize=256)(_compare)  # Samples of one task often begin with the same statement.


def compared_lines(text: str, profile: str = "paper") -> list[str]:
    """The lines that `em` compares."""
    check_profile(profile)
    lines = [stripped for line in text.split("\n") if (stripped := line.strip())]
    if profile == "harbor" and len(lines) > 1 and lines[-1] == "{":
        lines.pop()
    return lines


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0


def _code_differs(prompt: str, statement: str, reference: str, language: str, profile: str) -> bool:
    if compared_lines(statement, profile) == compared_lines(reference, profile):
        return False
    given, wanted = (remove_true_comments(prompt, text, language) for text in (statement, reference))
    return compared_lines(given, profile) != compared_lines(wanted, profile)
