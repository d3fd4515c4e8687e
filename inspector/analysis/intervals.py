"""Means with 95% intervals."""

import math
from dataclasses import dataclass

import numpy as np

from inspector.core.fields import SHARE
from inspector.table.columns import Codes, Floats

Z = 1.959963984540054

Bounds = tuple[float, float]  # The least and the most that a value can be. Either may be infinite.


@dataclass(frozen=True, slots=True)
class Estimate:
    mean: float
    low: float
    high: float
    n: int  # The rows that have a value.


def wilson(share: float, size: float) -> tuple[float, float]:
    centre = (share + Z**2 / (2 * size)) / (1 + Z**2 / size)
    reach = Z * math.sqrt(share * (1 - share) / size + Z**2 / (4 * size**2)) / (1 + Z**2 / size)
    return (0.0 if share <= 0 else centre - reach), (1.0 if share >= 1 else centre + reach)


def _towards(bound: float, mean: float, variance: float, tasks: float) -> float:
    """One end of a score interval: how far the mean could move if a share of tasks lay unseen at `bound`.

    With one 0 or 1 for each task this is Wilson's end. `variance` is that of the mean.
    """
    room = bound - mean
    if room == 0:
        return bound
    unseen, seen = Z**2 / tasks, Z**2 * variance / room**2
    # The share s solves s² = (1 - s)(seen + s * unseen).
    share = (unseen - seen + math.sqrt((unseen + seen) ** 2 + 4 * seen)) / (2 * (1 + unseen))
    return mean + share * room


def widened(interval: Bounds, values: Floats, tasks: float, bounds: Bounds) -> Bounds:
    """`interval` for the mean of `values`, with room for the tasks that so few may have missed.

    Tasks that happen to agree show no spread, which does not prove that there is none. The furthest
    value stands in for an infinite bound; where all values are equal, that end is infinite.
    """
    mean, seen = float(values.mean()), (float(values.min()), float(values.max()))
    ends = []
    for bound, furthest in zip(bounds, seen, strict=True):
        far = furthest if math.isinf(bound) and seen[0] < seen[1] else bound
        ends.append(far if math.isinf(far) else _towards(far, mean, 0.0, tasks))
    return max(bounds[0], min(interval[0], ends[0])), min(bounds[1], max(interval[1], ends[1]))


def mean_over_rows(
    values: Floats, tasks: Codes, bounds: Bounds = SHARE, binary: bool = False
) -> Estimate | None:
    """The mean of the values that are not NaN.

    Samples of one task are not independent, so the variance is taken over tasks. A `binary` metric,
    whose values are its two bounds, gets a score interval, and any other mean gets Student's.
    """
    known = ~np.isnan(values)
    values, tasks = values[known], tasks[known]
    if not len(values):
        return None
    mean, rows = float(values.mean()), len(values)
    if len(tasks) < tasks.max():  # Keeps the counting below in step with the group's size.
        tasks = np.unique(tasks, return_inverse=True)[1]
    sizes = np.bincount(tasks)
    clusters = int(np.count_nonzero(sizes))
    effective = rows**2 / float((sizes**2).sum())  # Fewer than the tasks where some outweigh the rest.
    variance = float((np.bincount(tasks, values - mean) ** 2).sum()) / rows**2
    if binary and all(map(math.isfinite, bounds)):
        variance = max(variance, float(values.var()) / rows)  # No surer than independent rows would be.
        low, high = (_towards(bound, mean, variance, effective) for bound in bounds)
        return Estimate(mean, low, high, rows)
    if clusters < 2:
        return Estimate(mean, *bounds, rows)
    from scipy.special import stdtrit

    reach = float(stdtrit(clusters - 1, 0.975)) * math.sqrt(variance * clusters / (clusters - 1))
    return Estimate(mean, *widened((mean - reach, mean + reach), values, effective, bounds), rows)
