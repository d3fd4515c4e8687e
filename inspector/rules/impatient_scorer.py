"""The ICD as a trial's workers run it. They import this module, so it stays light."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from inspector.core.records import Case
from inspector.core.scorer import Outcome
from inspector.scorers.icd import Icd, outcome_of, sample_of
from scoring import icd
from scoring.icd.regex_pass import find_matches

RUNAWAY = "The trial was stopped: "

_REGEX_SECONDS = 2.0
_BATCH_SECONDS = 8.0
_CHARACTERS_PER_EXTRA_SECOND = 50_000


@dataclass(frozen=True)
class ImpatientScorer(Icd):
    """Gives up on a whole batch, where the usual scorer would wait out a runaway pattern on every row."""

    # The changed regex rules, each with its languages or None for all.
    suspects: tuple[tuple[icd.Rule, tuple[str, ...] | None], ...] = ()
    batch_rows = 250

    def score(self, rows: Sequence[Case]) -> list[Outcome]:
        samples = list(map(sample_of, rows))
        size = sum(len(sample.before) + len(sample.completion) for sample in samples)
        seconds = _BATCH_SECONDS + size / _CHARACTERS_PER_EXTRA_SECOND
        late = threading.Event()
        timer = threading.Timer(seconds, late.set)
        timer.start()
        try:
            for sample in samples:
                if not late.is_set() and (problem := self._regex_problem(sample)):
                    return [self.failure(f"{RUNAWAY}{problem} after {_REGEX_SECONDS:g} s")] * len(rows)
            reports = self.reports(rows, late)
        finally:
            timer.cancel()
        if late.is_set():
            return [self.failure(f"{RUNAWAY}the rules timed out after {seconds:.0f} s")] * len(rows)
        return list(map(outcome_of, reports))

    def _regex_problem(self, sample: icd.Sample) -> str:
        rules = [rule for rule, languages in self.suspects if not languages or sample.language in languages]
        return find_matches(sample.completion, rules, _REGEX_SECONDS, limit=1)[1]
