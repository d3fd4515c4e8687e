"""Finding conjunctions of terms whose rows are worse than the rest. docs/slices.md has the method."""

import itertools
import math
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from inspector.core.errors import Cancelled
from inspector.table.columns import Codes, Floats
from inspector.table.rows import Mask

LEVEL = 0.05
DRAWS = 999
FEWEST_TASKS = 5
MOST_SLICES = 20
_MOST_CLUSTERS = 5000  # More tasks than this share clusters, which bounds the cost of the draws.


def _sparse() -> Any:
    from scipy import sparse  # Slow to load, and the window imports this module on its own thread.

    return sparse


@dataclass(frozen=True, eq=False)
class Variable:
    """A field cut into bins. Each of its terms is a run of neighbouring bins."""

    bins: Codes  # For each row; -1 where it is in none.
    spans: Sequence[range]
    filters: Sequence[str]  # For each span.

    def mask(self, term: int) -> Mask:
        return (self.bins >= self.spans[term].start) & (self.bins < self.spans[term].stop)

    def cover(self) -> Any:
        """Terms by bins."""
        bins = np.arange(max(span.stop for span in self.spans))
        return _sparse().csr_array(np.array([np.isin(bins, span) for span in self.spans], dtype=float))


Conjunction = tuple[tuple[Variable, int], ...]


@dataclass(frozen=True, eq=False)
class Weak:
    terms: Conjunction
    strength: float  # How many standard errors its rows lie below the rest.
    p_value: float  # Corrected for every conjunction that was tried.

    def mask(self) -> Mask:
        return np.logical_and.reduce([each.mask(term) for each, term in self.terms])  # type: ignore[no-any-return]

    def filter(self) -> str:
        return " ".join(each.filters[term] for each, term in self.terms)


def check(cancel: threading.Event | None) -> None:
    if cancel is not None and cancel.is_set():
        raise Cancelled


class _Chance:
    """The losses as they are, and as they might be if no field mattered.

    A draw shuffles the tasks' means, and flips each task's deviations from its mean all together.
    """

    def __init__(self, losses: Floats, clusters: Codes) -> None:
        self.losses, self.clusters = losses - losses.mean(), clusters
        self.variance = float(self.losses.var())
        sizes = np.bincount(clusters)
        means = np.bincount(clusters, self.losses) / sizes
        self.deviations = self.losses - means[clusters]
        within = float((self.deviations**2).sum()) / max(1, len(losses) - len(sizes))
        between = max(float((means**2 - within / sizes).mean()), 1e-9 * self.variance)
        spread = np.sqrt(between + within / sizes)[:, None]  # The mean of few samples varies more.
        random = np.random.default_rng(0)
        self.means = spread * random.permuted(np.tile(means[:, None] / spread, DRAWS), axis=0)
        self.means -= sizes @ self.means / len(losses)
        self.signs = random.choice([-1.0, 1.0], self.means.shape) if within else None

    def trial(self, variables: Sequence[Variable]) -> tuple[list[Conjunction], Floats, Floats]:
        """The conjunctions with a term of each variable, their strengths, and each draw's strongest."""
        covers = [each.cover() for each in variables]
        cover = _sparse().csr_array(_sparse().kron(*covers)) if len(covers) > 1 else covers[0]
        known = np.logical_and.reduce([each.bins >= 0 for each in variables])
        cells = np.ravel_multi_index([v.bins[known] for v in variables], [c.shape[1] for c in covers])
        places, shape = (cells, self.clusters[known]), (cover.shape[1], len(self.means))
        counts = cover @ _sparse().csr_array((np.ones(len(cells)), places), shape)
        sizes, total = counts.sum(axis=1), len(self.losses)
        kept = np.flatnonzero((np.diff(counts.indptr) >= FEWEST_TASKS) & (sizes <= total - FEWEST_TASKS))
        cover, sizes = cover[kept], sizes[kept]
        drawn = counts[kept] @ self.means
        if self.signs is not None:
            drawn += cover @ _sparse().csr_array((self.deviations[known], places), shape) @ self.signs
        # No surer than independent rows would be: a few rows that happen to agree show no spread.
        independent = self.variance * sizes * (1 - sizes / total)
        errors = np.sqrt(np.maximum((drawn**2).mean(axis=1), independent))
        seen = cover @ np.bincount(cells, self.losses[known], shape[0])
        terms = zip(*np.unravel_index(kept, [len(each.spans) for each in variables]), strict=True)
        found = [tuple(zip(variables, map(int, each), strict=True)) for each in terms]
        return found, seen / errors, (drawn / errors[:, None]).max(axis=0, initial=0)

    def contrast(self, inside: Mask, among: Mask) -> float:
        """The strength of the rows `inside` against the others, both taken from `among` alone."""
        inside = inside[among]
        if inside.all() or not inside.any():
            return 0.0
        losses, clusters = self.losses[among], self.clusters[among]
        losses, weights = losses - losses.mean(), inside - inside.mean()
        clustered = (np.bincount(clusters, weights * losses) ** 2).sum()
        error = math.sqrt(max(clustered, losses.var() * (weights @ weights)))
        return float(weights @ losses) / error if error > 1e-9 * math.sqrt(self.variance) else 0.0


def _unexplained(
    significant: list[Weak], chance: _Chance, bar: float, cancel: threading.Event | None
) -> Iterator[Weak]:
    singles = {each.terms[0] for each in significant if len(each.terms) == 1}
    rest = np.ones(len(chance.losses), dtype=bool)
    for each in sorted(significant, key=lambda each: (-round(each.strength, 9), len(each.terms))):
        check(cancel)
        mask = each.mask()
        if not rest.all() and chance.contrast(mask, rest) < bar:
            continue
        wider = (term[0].mask(term[1]) for term in each.terms if len(each.terms) > 1 and term in singles)
        if all(chance.contrast(mask, among) >= bar for among in wider):
            rest &= ~mask
            yield each


def search(
    losses: Floats, tasks: Codes, variables: Sequence[Variable], cancel: threading.Event | None = None
) -> tuple[list[Weak], int]:
    """The slices with the highest `losses`, strongest first, and how many conjunctions were tried."""
    if not len(losses) or np.ptp(losses) <= 1e-12 * np.abs(losses).max():
        return [], 0
    chance = _Chance(losses, np.unique(tasks, return_inverse=True)[1] % _MOST_CLUSTERS)
    tried: list[tuple[Conjunction, float]] = []
    strongest = np.zeros(DRAWS)
    for chosen in itertools.chain(*(itertools.combinations(variables, count) for count in (1, 2))):
        check(cancel)
        conjunctions, strengths, drawn = chance.trial(chosen)
        tried += zip(conjunctions, strengths.tolist(), strict=True)
        strongest = np.maximum(strongest, drawn)
    bar = float(np.sort(strongest)[-round(LEVEL * (DRAWS + 1))]) + 1e-9  # A tie is no discovery.
    significant = [
        Weak(terms, strength, (1 + int((strongest >= strength - 1e-9).sum())) / (DRAWS + 1))
        for terms, strength in tried
        if strength > bar
    ]
    return list(itertools.islice(_unexplained(significant, chance, bar, cancel), MOST_SLICES)), len(tried)
