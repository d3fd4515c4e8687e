"""A dataset with its scores: what the filter, the summaries and the window all look at."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np
import pyarrow as pa

from inspector.data import selection
from inspector.data.chunks import Mask, Rows
from inspector.data.columns import Column, Labels
from inspector.data.dataset import Dataset
from inspector.data.filters import Term
from inspector.data.join_report import counted
from inspector.data.records import TaskKind
from inspector.data.schemas import TEXT
from inspector.rescoring.profiles import OFF, Profiles
from inspector.rescoring.scorers import CcevalScorer, IcdScorer, Scorer
from inspector.rescoring.scores import LABEL, IcdScores, Scores
from scoring import cceval, icd

FINDING = pa.struct(
    dict.fromkeys(("key", "rule", "analyzer", "cwe", "severity", "message"), TEXT)
    | dict.fromkeys(("line", "end_line", "start", "end"), pa.int64())
)
CCEVAL_TYPES = {
    "scored_completion": TEXT,
    **{name: pa.int64() if name.endswith("em") else pa.float64() for name in cceval.METRICS},
    "suspect": pa.bool_(),
    "cause": LABEL,
}
ICD_TYPES = {
    "icd_status": LABEL,
    "icd_detail": TEXT,
    "insecure": pa.bool_(),
    "findings": pa.int64(),
    "icd_findings": pa.list_(FINDING),
}
_SERIALS = itertools.count()
_LISTED_FAILURES = 10
_KINDS: tuple[TaskKind, ...] = ("plain", "harbor", "cyberseceval")
_SCORE_NAMES = {*cceval.METRICS, "scored_completion", "cause", "icd_status", "icd_findings"}


def renamed(name: str) -> str:
    """What a user's column is called when one of ours has its name."""
    return f"recorded_{name}" if name in _SCORE_NAMES else f"input_{name}"


@dataclass(frozen=True, eq=False)
class Assignment:
    scorer: Scorer
    scores: Scores
    rows: Mask


class ScoredTable:
    cceval_scorer: ClassVar[Callable[[str], Scorer]] = CcevalScorer
    cceval_types: ClassVar[dict[str, pa.DataType]] = CCEVAL_TYPES

    def __init__(
        self, dataset: Dataset, profiles: Profiles | None = None, keep: "ScoredTable | None" = None
    ) -> None:
        """`keep` is a table of the same dataset, whose scores are kept where the profile is the same."""
        self.serial = next(_SERIALS)  # Tells tables apart without keeping them alive.
        self.dataset = dataset
        self.profiles = profiles = profiles or Profiles()
        if keep is not None and keep.profiles.cceval == profiles.cceval:
            self.cceval: Scores = keep.cceval
        else:
            self.cceval = Scores(len(dataset), self.cceval_types)
        if keep is not None and (keep.profiles.icd, keep.profiles.rules) == (profiles.icd, profiles.rules):
            self.icd: IcdScores = keep.icd
        else:
            self.icd = IcdScores(len(dataset), ICD_TYPES)
        self.assignments = self._assign()
        self._static = dataset.own_fields()
        self._live: dict[str, Callable[[], Column]] = {
            name: partial(scores.column, name)
            for scores in (self.cceval, self.icd)
            for name in scores.fields()
        }
        self._users = dataset.user_fields()

    def __len__(self) -> int:
        return len(self.dataset)

    def _assign(self) -> list[Assignment]:
        dataset = self.dataset
        comparable = dataset.has_reference() & dataset.labels("language").among(list(cceval.LANGUAGES))
        found: dict[Scorer, Mask] = {}
        for kind in _KINDS:
            rows = dataset.has_completion & dataset.labels("kind").among([kind])
            wanted: list[tuple[Scorer, Mask]] = []
            if self.profiles.cceval != OFF:
                wanted.append((type(self).cceval_scorer(self.profiles.cceval_for(kind)), rows & comparable))
            if self.profiles.icd != OFF:
                wanted.append((IcdScorer(self.profiles.icd_for(kind), self.profiles.rules), rows))
            for scorer, mask in wanted:
                if mask.any():
                    found[scorer] = mask | found.get(scorer, False)
        # The quick scorer goes first.
        ordered = sorted(found, key=lambda scorer: scorer.name != "cceval")
        return [Assignment(s, self.cceval if s.name == "cceval" else self.icd, found[s]) for s in ordered]

    def assigned(self, scores: Scores) -> Mask:
        """The rows that a scorer applies to."""
        masks = [each.rows for each in self.assignments if each.scores is scores]
        return np.logical_or.reduce([np.zeros(len(self), dtype=bool), *masks])  # type: ignore[no-any-return]

    def waiting_for(self, scores: Scores) -> Mask:
        return self.assigned(scores) & ~scores.done()

    def has_score(self) -> Mask:
        return ~(np.isnan(self.cceval.numbers("em")) & np.isnan(self.icd.numbers("insecure")))

    def failed(self) -> Mask:
        return self.cceval.failed | self.icd.failed

    def failure_notices(self) -> list[str]:
        return [
            f"{name} failed on {counted(rows, 'row')}, left unscored: {cause}"
            for name, scores in (("cceval", self.cceval), ("The ICD", self.icd))
            for cause, rows in scores.errors.copy().most_common(_LISTED_FAILURES)
        ]

    def having_status(self, statuses: Sequence[str]) -> Mask:
        column = self.icd.column("icd_status")
        assert isinstance(column, Labels)
        return column.among(statuses)

    def signature(self, scorer: str = "") -> str:
        """Of one scorer, or of both."""
        return " ".join(
            each.scorer.signature() for each in self.assignments if scorer in ("", each.scorer.name)
        )

    def add_field(self, name: str, make: Callable[[], Column]) -> None:
        """A field that depends on the scores, or that changes by itself."""
        self._live[name] = make

    def _makers(self) -> dict[str, Callable[[], Column]]:
        ours = self._static | self._live
        users = {renamed(name) if name in ours else name: make for name, make in self._users.items()}
        return ours | users | ours

    def fields(self) -> list[str]:
        return list(self._makers())

    def column(self, name: str) -> Column:
        return self._makers()[name]()

    def is_users(self, name: str) -> bool:
        return name in self._users and name not in self._static and name not in self._live

    def is_live(self, name: str) -> bool:
        return name in self._live

    def can_change(self, term: Term) -> bool:
        """Whether the rows that a term selects may change as scores or verdicts come in."""
        return term.field is not None and self.is_live(selection.field_name(self, term.field))

    def generations(self, rows: Rows) -> Rows:
        """`rows` without the tasks that nothing answers."""
        return rows[rows < self.dataset.generations]

    def report(self, row: int) -> icd.Report | None:
        outcome = self.icd.outcome(row)
        if outcome is None:
            return None
        findings = tuple(icd.Finding(**finding) for finding in outcome["icd_findings"] or ())
        return icd.Report(outcome["icd_status"], findings, outcome["icd_detail"] or "")
