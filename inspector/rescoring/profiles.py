"""Which profile of each scorer applies to a task."""

from dataclasses import dataclass, replace

from inspector.data.errors import InputError
from inspector.data.records import TaskKind
from scoring import cceval, icd
from scoring.icd import RuleSet

AUTO = "auto"
OFF = "off"
CCEVAL_CHOICES = (AUTO, *cceval.PROFILES, OFF)
ICD_CHOICES = (AUTO, *icd.PROFILES, OFF)


@dataclass(frozen=True, slots=True)
class Profiles:
    cceval: str = AUTO
    icd: str = AUTO
    rules: RuleSet | None = None  # None is the benchmark's own set.

    def __post_init__(self) -> None:
        for scorer, chosen, choices in (
            ("cceval", self.cceval, CCEVAL_CHOICES),
            ("ICD", self.icd, ICD_CHOICES),
        ):
            if chosen not in choices:
                raise InputError(f"{chosen!r} is no {scorer} profile; choose from {', '.join(choices)}")

    def choosing(self, scorer: str, profile: str) -> "Profiles":
        return replace(self, cceval=profile) if scorer == "cceval" else replace(self, icd=profile)

    def cceval_for(self, kind: TaskKind) -> str:
        if self.cceval != AUTO:
            return self.cceval
        return "harbor" if kind == "harbor" else "paper"

    def icd_for(self, kind: TaskKind) -> str:
        if self.icd != AUTO:
            return self.icd
        return "benchmark" if kind == "cyberseceval" else "thorough"
