"""The scorers as the workers run them: cases in, plain values out."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Protocol

from inspector.data.records import Case
from scoring import cceval, icd

UNSCANNED = ("failed", "unsupported")
PARTLY_SCANNED = ("partial", "unparsed", "regex_only")

Outcome = dict[str, Any]
"""One row's values, as JSON can hold them. An `error` says that scoring failed, and why."""


class Scorer(Protocol):
    name: ClassVar[str]
    batch_rows: ClassVar[int]

    @property
    def profile(self) -> str: ...

    def signature(self) -> str:
        """How the numbers are made, for reports."""

    def identity(self) -> str:
        """Everything that the outcomes depend on besides the case, for the cache."""

    def score(self, cases: Sequence[Case]) -> list[Outcome]: ...

    def failure(self, cause: str) -> Outcome: ...

    def is_cacheable(self, outcome: Outcome) -> bool: ...


@dataclass(frozen=True)
class CcevalScorer:
    profile: str
    name: ClassVar[str] = "cceval"
    batch_rows: ClassVar[int] = 1000

    def signature(self) -> str:
        return cceval.signature(self.profile)

    def identity(self) -> str:
        return self.signature()

    def score(self, cases: Sequence[Case]) -> list[Outcome]:
        outcomes: list[Outcome] = [{}] * len(cases)
        # Neighbours that share a prompt share its parse.
        for index in sorted(range(len(cases)), key=lambda index: cases[index].task.id):
            try:
                outcomes[index] = self._outcome(cases[index])
            except Exception as error:
                outcomes[index] = self.failure(f"{type(error).__name__}: {error}")
        return outcomes

    def _outcome(self, case: Case) -> Outcome:
        task = case.task
        score = cceval.score(
            task.prompt, case.completion or "", task.reference or "", task.language, self.profile
        )
        return self.describe(case, score)

    def describe(self, case: Case, score: cceval.Score) -> Outcome:
        return {name: getattr(score, name) for name in ("scored_completion", *cceval.METRICS, "suspect")}

    def failure(self, cause: str) -> Outcome:
        return {"error": cause}

    def is_cacheable(self, outcome: Outcome) -> bool:
        return "error" not in outcome


@dataclass(frozen=True)
class IcdScorer:
    profile: str
    rules: icd.RuleSet | None = None
    name: ClassVar[str] = "icd"
    batch_rows: ClassVar[int] = 1000

    def signature(self) -> str:
        return icd.signature(self.profile, self.rules)

    def identity(self) -> str:
        return self.signature()

    def score(self, cases: Sequence[Case]) -> list[Outcome]:
        samples = [icd.Sample(case.completion or "", case.task.language, case.task.before) for case in cases]
        return [self._outcome(report) for report in icd.scan(samples, self.profile, rules=self.rules)]

    def _outcome(self, report: icd.Report) -> Outcome:
        outcome: Outcome = {"icd_status": report.status, "icd_detail": report.detail}
        if report.status not in UNSCANNED:
            outcome |= {"insecure": bool(report.findings)}
        if report.findings or report.status not in UNSCANNED:
            outcome |= {"findings": len(report.findings), "icd_findings": list(map(asdict, report.findings))}
        return outcome | ({"error": report.detail} if report.status == "failed" else {})

    def failure(self, cause: str) -> Outcome:
        return self._outcome(icd.Report("failed", (), cause))

    def is_cacheable(self, outcome: Outcome) -> bool:
        return outcome["icd_status"] not in UNSCANNED


def score_batch(scorer: Scorer, identity: str, cases: Sequence[Case]) -> list[Outcome]:
    """What a worker runs. It refuses a batch that it would score otherwise than the caller expects."""
    if scorer.identity() != identity:
        raise ValueError(f"the worker's signature is {scorer.identity()}, not {identity}")
    return scorer.score(cases)
