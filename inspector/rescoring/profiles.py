"""Which profile of each scorer applies to a task."""

from dataclasses import dataclass

from inspector.data.errors import InputError
from inspector.data.records import TaskKind
from scoring import cceval, icd

AUTO = "auto"
OFF = "off"
CCEVAL_CHOICES = (AUTO, *cceval.PROFILES, OFF)
ICD_CHOICES = (AUTO, *icd.PROFILES, OFF)


@dataclass(frozen=True, slots=True)
class Profiles:
    cceval: str = AUTO
    icd: str = AUTO
    rules: "icd.RuleSet | None" = None  # None is the benchmark's own set.

    def __post_init__(self) -> None:
        for scorer, chosen, choices in (
            ("cceval", self.cceval, CCEVAL_CHOICES),
            ("ICD", self.icd, ICD_CHOICES),
        ):
            if chosen not in choices:
                raise InputError(f"{chosen!r} is no {scorer} profile; choose from {', '.join(choices)}")

    def cceval_for(self, kind: TaskKind) -> str:
        if self.cceval != AUTO:
            return self.cceval
        return "harbor" if kind == "harbor" else "paper"

    def icd_for(self, kind: TaskKind) -> str:
        return "benchmark" if self.icd == AUTO else self.icd
