"""CrossCodeEval's metrics: the first statement of a completion against a reference."""

from scoring.cceval.comments import remove_comments
from scoring.cceval.metrics import METRICS, Score, compared_lines, score
from scoring.cceval.names import identifier_spans, identifiers, keywords
from scoring.cceval.profiles import LANGUAGES, PROFILES, signature
from scoring.cceval.similarity import edit_similarity
from scoring.cceval.statements import first_statement

__all__ = [
    "LANGUAGES",
    "METRICS",
    "PROFILES",
    "Score",
    "compared_lines",
    "edit_similarity",
    "first_statement",
    "identifier_spans",
    "identifiers",
    "keywords",
    "remove_comments",
    "score",
    "signature",
]
