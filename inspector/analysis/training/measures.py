"""What is followed over the steps, as a value for each row."""

import math
from dataclasses import dataclass, replace
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow.compute as pc

from inspector.analysis import metrics
from inspector.analysis.intervals import Bounds
from inspector.analysis.metrics import Metric
from inspector.core.fields import SHARE
from inspector.derived import conduct
from inspector.engine.table import ScoredTable
from inspector.read.usual_names import folded
from inspector.table import schemas
from inspector.table.columns import Floats, Labels, Text
from inspector.table.dataset import Dataset
from inspector.table.filtering import filters
from inspector.table.rows import Rows

Kind = Literal["reward", "score", "unflagged", "flag", "cause", "length", "same_reward"]

_REWARDS = ("reward", "rewards", "total_reward", "episode_reward", "score")  # The last is verl's.

_lengths: WeakKeyDictionary[Dataset, Floats] = WeakKeyDictionary()


@dataclass(frozen=True, slots=True)
class Measure:
    kind: Kind
    name: str
    title: str
    bounds: Bounds = SHARE
    is_binary: bool = True
    filter: str = ""  # What narrows a step's rows to those that the value is about.
    is_cheating: bool = False


Measured = tuple[Measure, Floats]  # NaN where a row has no value.


def _term(field: str, value: str) -> str:
    return filters.unparse([filters.Term(field, ":", (value,))])


def recorded_reward(table: ScoredTable) -> Metric | None:
    users = list(filter(table.is_users, table.fields()))
    names = (n for usual in _REWARDS for n in users if folded(n.rpartition(".")[2]) == folded(usual))
    return next(filter(None, (metrics.as_metric(table, name) for name in names)), None)


def _of_metric(kind: Kind, metric: Metric, title: str) -> Measured:
    known = metric.values[~np.isnan(metric.values)]
    is_share = metric.field.bounds is None and ((known >= 0) & (known <= 1)).all()
    bounds = SHARE if is_share else metric.bounds
    return Measure(kind, metric.name, title, bounds, metric.field.is_binary), metric.values


def _commonest_first(shares: list[Measured], rows: Rows) -> list[Measured]:
    """Those that some of `rows` have; cheating comes before the rest."""
    counts = {measure: np.nansum(values[rows]) for measure, values in shares}
    present = (each for each in shares if counts[each[0]])
    return sorted(present, key=lambda each: (not each[0].is_cheating, -counts[each[0]], each[0].name))


def _flags(table: ScoredTable) -> list[Measured]:
    name, cheating = table.own_name(conduct.CONDUCT), conduct.cheating_flags(table)
    return [
        (
            Measure("flag", flag, flag, filter=_term(name, flag), is_cheating=flag in cheating),
            table.numbers(table.own_name(flag)),
        )
        for flag in table.field(name).meanings
    ]


def _unflagged(table: ScoredTable, lead: Measured, cheating: list[Measure]) -> Measured:
    """Only cheating counts: other flags are given to passes alone, so leaving those out would invent a gap."""
    (measure, values), names = lead, tuple(flag.name for flag in cheating)
    clean = np.logical_and.reduce([table.numbers(table.own_name(name)) == 0 for name in names])
    passing = " ".join(_term(table.own_name(name), "0") for name in names)
    title = f"{measure.name} of unflagged"
    return replace(measure, kind="unflagged", title=title, filter=passing), np.where(clean, values, np.nan)


def _causes(table: ScoredTable, score: Metric) -> list[Measured]:
    """As shares of all scored rollouts, the right ones included."""
    name = table.own_name("cause")
    column, scores = table.column(name), table.scores_of(name)
    assert isinstance(column, Labels)
    assert scores is not None
    judged = scores.done() & ~scores.failed & ~np.isnan(score.values)
    return [
        (
            Measure("cause", cause, cause, filter=_term(name, cause)),
            np.where(judged, column.codes == code, np.nan),
        )
        for code, cause in enumerate(column.names.to_pylist())
    ]


def _answer_lengths(table: ScoredTable) -> Floats:
    if table.dataset not in _lengths:
        text = table.column("completion")
        assert isinstance(text, Text)
        parts = [pc.utf8_length(schemas.as_text(part)).to_numpy(False) for part in text.scan()]
        lengths = np.concatenate([*parts, [np.nan]])
        lengths = lengths[:-1] if text.rows is None else lengths[text.rows]
        _lengths[table.dataset] = np.where(table.dataset.has_completion, lengths, np.nan)
    return _lengths[table.dataset]


def _same_reward(reward: Floats, rows: Rows, group_of: Rows) -> Floats:
    """Given to one row of each group that has several rewards, so that its mean is a share of groups."""
    known = ~np.isnan(reward[rows])
    rows = rows[known]
    _, first, owner, sizes = np.unique(
        group_of[known], return_index=True, return_inverse=True, return_counts=True
    )
    differing = np.bincount(owner, reward[rows] != reward[rows[first]][owner])
    values = np.full(len(reward), np.nan)
    values[rows[first[sizes > 1]]] = differing[sizes > 1] == 0
    return values


def measures(table: ScoredTable, rows: Rows, group_of: Rows, asked: str = "") -> list[Measured]:
    """Those that `rows` have data for. `group_of` has each one's group; `asked` stands in for the reward."""
    reward = metrics.metric(table, asked) if asked else recorded_reward(table)
    score = metrics.metric(table, table.own_name("em"))
    flags = _commonest_first(_flags(table), rows)
    found: list[Measured] = []
    if reward is not None:
        title = f"recorded {reward.name}" if table.is_users(reward.name) else reward.field.title
        found.append(_of_metric("reward", reward, title))
    if reward is None or reward.name != score.name:
        found.append(_of_metric("score", score, f"our {score.field.title}"))
    if cheating := [flag for flag, _ in flags if flag.is_cheating]:
        found.append(_unflagged(table, found[0], cheating))
    found += flags + _commonest_first(_causes(table, score), rows)
    # With 0 as a bound, the band would allow for empty answers that nobody has seen.
    length = Measure("length", "answer_length", "answer length", (-math.inf, math.inf), is_binary=False)
    found.append((length, _answer_lengths(table)))
    if reward is not None:
        same = Measure("same_reward", reward.name, f"groups with one {reward.name}")
        found.append((same, _same_reward(reward.values, rows, group_of)))
    return [(measure, values) for measure, values in found if not np.isnan(values[rows]).all()]
