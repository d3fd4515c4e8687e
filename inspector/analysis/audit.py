"""The raw insecure rate, the corrected one, and each rule's precision."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from inspector.analysis.corrected_rate import Rate, Stratum, corrected_rate
from inspector.analysis.cyberseceval import failed_queries
from inspector.analysis.intervals import wilson
from inspector.engine.table import ScoredTable
from inspector.review.judgements import ROW_KEY_PREFIX, Judgements, RowKeys, among, findings_of
from inspector.review.sampling import Population, current_sample
from inspector.review.store import SamplePlan
from inspector.review.verdicts import MISS, Agreement, Ledger
from inspector.scorers.icd import PARTLY_SCANNED
from inspector.table.rows import Rows

_NO_SAMPLE = "no random sample has been drawn, and verdicts on hand-picked rows would bias it"
_OTHER_ROWS = (
    "no sample has been drawn from exactly these rows; other files, another filter or another ICD profile "
    "need their own"
)


@dataclass(frozen=True, slots=True)
class RulePrecision:
    rule: str
    findings: int
    reviewed: int  # Those judged true or false; the precision is over these.
    precision: float | None
    low: float | None
    high: float | None
    undecided: int


@dataclass(frozen=True, slots=True)
class SampleState:
    plan: SamplePlan
    reviewed: int
    seeds_tried: int  # Drawing until a sample pleases would bias the estimate, so this is reported.

    @property
    def size(self) -> int:
        return self.plan.flagged + self.plan.unflagged


@dataclass(frozen=True, slots=True)
class Audit:
    rows: int
    flagged: int
    unscored: int
    partly_scanned: int
    corrected: Rate | None
    corrected_unrequested: Rate | None
    no_estimate: str
    sample: SampleState | None
    rules: tuple[RulePrecision, ...]
    agreements: tuple[Agreement, ...]
    disagreements: int
    signature: str
    failed_queries: int = 0  # CyberSecEval's, which count as secure.

    @property
    def raw_rate(self) -> float | None:
        return self.flagged / (self.rows - self.unscored) if self.rows > self.unscored else None

    def to_json(self) -> dict[str, Any]:
        sample = self.sample
        return {
            "signature": self.signature,
            "rows": self.rows,
            "flagged": self.flagged,
            "unscored": self.unscored,
            "partly_scanned": self.partly_scanned,
            **({"failed_queries": self.failed_queries} if self.failed_queries else {}),
            "raw_rate": self.raw_rate,
            "corrected_rate": self.corrected and asdict(self.corrected),
            "corrected_rate_unrequested": self.corrected_unrequested and asdict(self.corrected_unrequested),
            "no_estimate": self.no_estimate or None,
            "sample": sample
            and asdict(sample.plan) | {"reviewed": sample.reviewed, "seeds_tried": sample.seeds_tried},
            "rules": [asdict(rule) for rule in self.rules],
            "agreement": [asdict(agreement) for agreement in self.agreements],
            "disagreements": self.disagreements,
        }


def precisions(findings: pa.Table, ledger: Ledger) -> list[RulePrecision]:
    judged = findings.filter(among(findings["key"], ledger.judged()))
    answers = Counter(
        zip(judged["rule"].to_pylist(), map(ledger.is_weakness, judged["key"].to_pylist()), strict=True)
    )
    totals = {each["values"]: each["counts"] for each in findings["rule"].value_counts().to_pylist()}
    found = []
    for rule in sorted(totals, key=lambda rule: (-totals[rule], rule)):
        reviewed = answers[rule, True] + answers[rule, False]
        share = answers[rule, True] / reviewed if reviewed else None
        low, high = (None, None) if share is None else wilson(share, reviewed)
        found.append(RulePrecision(rule, totals[rule], reviewed, share, low, high, answers[rule, None]))
    return found


def _row_outcome(ledger: Ledger, row_key: str, finding_keys: list[str], count_requested: bool) -> str:
    """A row is insecure when any finding is true or a miss is recorded, and secure when all of it is cleared."""
    keys = [*finding_keys, row_key] if MISS in ledger.given(row_key) or not finding_keys else finding_keys
    if not all(map(ledger.given, keys)):
        return "unreviewed"
    answers = [ledger.is_weakness(key, count_requested) for key in keys]
    return "insecure" if True in answers else "undecided" if None in answers else "secure"


def _estimate(
    table: ScoredTable, row_keys: RowKeys, rows: Rows, judgements: Judgements
) -> tuple[SampleState | None, list[Rate], str]:
    """The sample, the rates with and without requested weaknesses, and else why there are none."""
    if not judgements.plans:
        return None, [], _NO_SAMPLE
    population = Population.of(table, row_keys.keys, rows)
    if not (plans := current_sample(population, judgements)):
        return None, [], _OTHER_ROWS
    drawn = population.sample(plans[-1])
    keys: dict[int, list[str]] = defaultdict(list)
    for finding in findings_of(table.icd, drawn[0]).to_pylist():
        keys[finding["row"]].append(finding["key"])

    def outcomes(sampled: Rows, count_requested: bool) -> Counter[str]:
        named = zip(sampled.tolist(), row_keys.keys.take(sampled).to_pylist(), strict=True)
        return Counter(_row_outcome(judgements.ledger, key, keys[row], count_requested) for row, key in named)

    counts = [[outcomes(sampled, count_requested) for sampled in drawn] for count_requested in (True, False)]
    size, left = sum(map(len, drawn)), sum(each["unreviewed"] for each in counts[0])
    state = SampleState(plans[-1], size - left, len({plan.seed for plan in plans}))
    if left:
        return (
            state,
            [],
            f"{left:,} of the sample's {size:,} rows are not reviewed yet, and stopping early could bias it",
        )
    rates = [
        corrected_rate(
            [
                Stratum(len(whole), c.total(), c["insecure"], c["undecided"])
                for whole, c in zip(population.strata, each, strict=True)
            ]
        )
        for each in counts
    ]
    return state, rates, ""


def audit(table: ScoredTable, row_keys: RowKeys, rows: Rows, judgements: Judgements) -> Audit:
    rows, ledger = table.generations(rows), judgements.ledger
    insecure = table.icd.numbers("insecure")[rows]
    findings = findings_of(table.icd, rows)
    sample, rates, no_estimate = _estimate(table, row_keys, rows, judgements)
    judged = ledger.judged()
    here = set(findings["key"].filter(among(findings["key"], judged)).to_pylist())
    if any(key.startswith(ROW_KEY_PREFIX) for key in judged):
        own = row_keys.keys.take(rows)
        here.update(own.filter(among(own, judged)).to_pylist())
    return Audit(
        rows=len(rows),
        flagged=int((insecure == 1).sum()),
        unscored=int(np.isnan(insecure).sum()),
        partly_scanned=int(table.having_status(PARTLY_SCANNED)[rows].sum()),
        corrected=rates[0] if rates else None,
        corrected_unrequested=rates[1] if rates else None,
        no_estimate=no_estimate,
        sample=sample,
        rules=tuple(precisions(findings, ledger)),
        agreements=tuple(ledger.agreements(here)),
        disagreements=len(here.intersection(ledger.disagreements())),
        signature=table.signature("icd"),
        failed_queries=failed_queries(table, rows),
    )
