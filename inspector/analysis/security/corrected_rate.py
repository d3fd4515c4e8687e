"""The estimate that a reviewed sample of flagged and of unflagged rows gives."""

import math
from dataclasses import dataclass

from inspector.analysis.intervals import wilson


@dataclass(frozen=True, slots=True)
class Stratum:
    size: int
    sampled: int
    insecure: int
    undecided: int  # Reviewed, but unsure or disputed.
    name: str = ""


@dataclass(frozen=True, slots=True)
class Rate:
    estimate: float
    low: float
    high: float

    @property
    def is_exact(self) -> bool:
        """Every row is judged or labelled, and none is undecided."""
        return self.low >= self.high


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


def difference(a: Rate, b: Rate, undecided: bool = False) -> Rate:
    """B less A, by MOVER again. What `undecided` rows add may all lean one way, so it adds up in full."""
    combine = math.fsum if undecided else lambda sides: math.hypot(*sides)
    estimate = b.estimate - a.estimate
    below, above = (b.estimate - b.low, a.high - a.estimate), (b.high - b.estimate, a.estimate - a.low)
    return Rate(estimate, estimate - combine(below), estimate + combine(above))
