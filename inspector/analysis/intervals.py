"""Means with 95% intervals."""

import math
from dataclasses import dataclass

import numpy as np

from inspector.data.columns import Codes, Floats

Z = 1.959963984540054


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


def mean_over_rows(values: Floats, tasks: Codes, top: float = 1.0, binary: bool = False) -> Estimate | None:
    """The mean of the values that are not NaN, which lie between 0 and `top`.

    Samples of one task are not independent, so the variance is taken over tasks. A rate gets
    Wilson's interval at the effective sample size, and any other mean gets Student's.
    """
    known = ~np.isnan(values)
    values, tasks = values[known], tasks[known]
    if not len(values):
        return None
    mean = float(values.mean())
    if len(tasks) < tasks.max():  # Keeps the counting below in step with the group's size.
        tasks = np.unique(tasks, return_inverse=True)[1]
    clusters = int(np.count_nonzero(np.bincount(tasks)))
    variance = float((np.bincount(tasks, values - mean) ** 2).sum()) / len(values) ** 2
    if binary:
        size = min(mean * (1 - mean) / variance, len(values)) if variance > 1e-18 else clusters
        return Estimate(mean, *wilson(mean, size), len(values))
    if clusters < 2:
        return Estimate(mean, 0.0, top, len(values))
    from scipy.special import stdtrit

    reach = float(stdtrit(clusters - 1, 0.975)) * math.sqrt(variance * clusters / (clusters - 1))
    return Estimate(mean, max(0.0, mean - reach), min(top, mean + reach), len(values))
