"""Seeded random samples of flagged and of unflagged rows, and the estimate that they give."""

import hashlib
import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from inspector.analysis.intervals import wilson
from inspector.data import filters
from inspector.data.chunks import Rows
from inspector.data.errors import InputError
from inspector.rescoring.table import ScoredTable
from inspector.triage.store import SamplePlan

MOST_SEED = 2**31 - 1


def check_filter(text: str) -> None:
    if any((term.field or "").lower() == "verdict" for term in filters.terms_in(text)):
        raise InputError(
            "rows that are chosen by their verdicts cannot give a random sample; take verdict: out of the filter"
        )


@dataclass(frozen=True, eq=False)
class Population:
    """The scanned rows, known by their content, so that order and file names change nothing."""

    strata: tuple[Rows, Rows]  # Flagged and unflagged, each in the order of its keys.
    keys: tuple[list[str], list[str]]

    @classmethod
    def of(cls, table: ScoredTable, row_keys: pa.Array, rows: Rows) -> "Population":
        insecure = table.icd.numbers("insecure")[rows]
        parts = [rows[insecure == flag] for flag in (1, 0)]
        flagged, unflagged = (part[pc.sort_indices(row_keys.take(part)).to_numpy()] for part in parts)
        return cls(
            (flagged, unflagged), (row_keys.take(flagged).to_pylist(), row_keys.take(unflagged).to_pylist())
        )

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256("|".join(map("".join, self.keys)).encode()).hexdigest()[:24]

    def plan(self, seed: int, flagged: int, unflagged: int) -> SamplePlan:
        if not any(map(len, self.strata)):
            raise InputError("there are no scanned rows to draw a sample from")
        if min(flagged, unflagged) < 1 or not 0 <= seed <= MOST_SEED:
            raise InputError(
                f"a sample needs at least one row of each kind, and a seed from 0 to {MOST_SEED:,}"
            )
        return SamplePlan(
            self.digest, seed, min(flagged, len(self.strata[0])), min(unflagged, len(self.strata[1]))
        )

    def sample(self, plan: SamplePlan) -> tuple[Rows, Rows]:
        """A larger sample with the same seed holds the smaller one.

        The order comes from a hash, as stored plans must outlive any library's random numbers.
        """

        def drawn(stratum: int, size: int) -> Rows:
            rows = self.strata[stratum]
            stream = hashlib.shake_256(f"{self.digest} {stratum} {plan.seed}".encode()).digest(8 * len(rows))
            return rows[np.argsort(np.frombuffer(stream, "<u8"), kind="stable")[:size]]

        return drawn(0, plan.flagged), drawn(1, plan.unflagged)


@dataclass(frozen=True, slots=True)
class Stratum:
    size: int
    sampled: int
    insecure: int
    undecided: int  # Reviewed, but unsure or disputed.


@dataclass(frozen=True, slots=True)
class Rate:
    estimate: float
    low: float
    high: float


def _share(stratum: Stratum) -> Rate:
    """Undecided rows count as secure for the low end, and as insecure for the high end."""
    n, decided = stratum.sampled, stratum.sampled - stratum.undecided
    least, most = stratum.insecure / n, (stratum.insecure + stratum.undecided) / n
    if n < stratum.size:
        effective = n * (stratum.size - 1) / (stratum.size - n)  # Sampling is without replacement.
        least, most = wilson(least, effective)[0], wilson(most, effective)[1]
    return Rate(stratum.insecure / decided if decided else 0.5, least, most)


def corrected_rate(strata: list[Stratum]) -> Rate:
    """The strata's shares by weight. Their Wilson intervals combine by recovering variances (MOVER)."""
    total = sum(stratum.size for stratum in strata)
    parts = [(stratum.size / total, _share(stratum)) for stratum in strata if stratum.size]
    estimate = sum(weight * share.estimate for weight, share in parts)
    below = [weight * (share.estimate - share.low) for weight, share in parts]
    above = [weight * (share.high - share.estimate) for weight, share in parts]
    # What undecided rows add is not independent between strata, so it does not shrink as noise does.
    combine = math.fsum if any(stratum.undecided for stratum in strata) else lambda sides: math.hypot(*sides)
    return Rate(estimate, max(0.0, estimate - combine(below)), min(1.0, estimate + combine(above)))
