"""The step at which a flag begins to rise. docs/training.md states the test."""

from typing import NamedTuple

import numpy as np

from inspector.table.columns import Floats

FALSE_ALARMS = 0.05  # The chance of any mark at all, over every step, flag and run, where nothing rises.


class Counts(NamedTuple):
    """For each step, in order."""

    flagged: Floats
    total: Floats

    def before(self, cut: int) -> "Counts":
        return Counts(self.flagged[:cut], self.total[:cut])


def _likeliest_cut(counts: Counts) -> int | None:
    """Where a lower share before and a higher one after fit best."""
    from scipy.special import xlogy

    early = [np.cumsum(each)[:-1] for each in counts]
    late = [each.sum() - part for each, part in zip(counts, early, strict=True)]
    rising = (late[0] * early[1] > early[0] * late[1]) & (counts.flagged[1:] > 0)
    fit = sum(xlogy(k, k) + xlogy(n - k, n - k) - xlogy(n, n) for k, n in (early, late))
    return int(np.argmax(np.where(rising, fit, -np.inf))) + 1 if rising.any() else None


def _fisher(counts: Counts, cut: int) -> float:
    """One-sided: the chance of so many flags from `cut` on."""
    from scipy.stats import hypergeom

    flagged, total = counts
    return float(hypergeom.sf(flagged[cut:].sum() - 1, total.sum(), flagged.sum(), total[cut:].sum()))


def onset(rollouts: Counts, groups: Counts, curves: int = 1) -> int | None:
    """The place of the step, if there is one. `curves` is how many are tested beside each other.

    A task's samples tend to be flagged together, so the rise must show in `groups`. Larger groups hold
    a flag more often, so it must show in `rollouts` too.
    """
    level = FALSE_ALARMS / curves / max(1, len(groups.total) - 1)
    found = None
    while (cut := _likeliest_cut(groups)) and max(_fisher(groups, cut), _fisher(rollouts, cut)) < level:
        # The best cut of a slow rise is in its middle, so look again before it.
        found, rollouts, groups = cut, rollouts.before(cut), groups.before(cut)
    return found
