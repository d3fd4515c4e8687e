"""Seeded random samples of flagged and of unflagged rows."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from inspector.core.errors import InputError
from inspector.engine.table import ScoredTable
from inspector.review.judgements import Judgements
from inspector.review.store import SamplePlan
from inspector.table import filters
from inspector.table.rows import Rows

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


def current_sample(population: Population, judgements: Judgements) -> list[SamplePlan]:
    """The plans drawn for these rows; the last one counts."""
    return [plan for plan in judgements.plans if plan.population == population.digest]
