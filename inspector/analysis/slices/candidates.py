"""The fields that a slice may be made of: what was known before the model answered."""

import re

import numpy as np

from inspector.analysis import metrics, pairing, repeats
from inspector.analysis.metrics import Metric
from inspector.engine.table import ScoredTable
from inspector.table.columns import Codes, Labels, Numbers, Tags, Text, as_labels
from inspector.table.rows import distinct

Sliceable = Numbers | Labels | Tags

_TASK_FIELDS = (
    *("language", "repository", "file", "excluded"),
    *("needed_names", "reference_fails", "empty_passes", "answer_leaked"),
    *("prompt_length", "reference_length"),
)
_OUTCOME = re.compile(
    "(reward|score|result|error|verdict|grade|label|outcome|metric|prediction|pred|exception|finding|tag|note)s?"
    "|pass(ed|es)?|fail(ed|s|ure)?|(in)?correct(ness)?|success(ful)?|(un|re)?solved?|ok|status|reason(ing)?"
    "|em|es|f|match(ed|es)?|exact|sim|similarity|acc|accuracy|precision|recall|(code)?bleu|rouge|chrf"
    "|(in)?secure|vulnerable|icd|judge(d|ment)?|rating|cause|blame|compile[ds]|timeout|truncated|finish|stop"
    "|loss|logprobs?|perplexity|ppl|entropy|confidence|advantage|latency|duration|elapsed|seconds|time|cost"
    "|answer|completion|response|output|generation|generated|stdout|stderr"
)
_SIZE = re.compile("tokens?|len|length|count|chars|characters|lines|words|steps|turns|calls")
_GIVEN = re.compile("prompt|input|context|reference|groundtruth|target|file|repo|repository|task|max")
_SAME_AS_METRIC = 0.95


def is_constant(column: Sliceable, groups: Codes) -> bool:
    """Whether the rows of each group agree, leaving aside those that have no value."""
    if isinstance(column, Tags):
        named = ~column.labels.missing()
        width, codes = len(column.names), column.labels.codes[named]
        pairs = distinct(column.rows[named] * width + codes)
        cells, counts = np.unique(groups[pairs // width] * width + pairs % width, return_counts=True)
        return bool((counts == np.bincount(groups)[cells // max(width, 1)]).all())
    codes = as_labels(column).codes
    known = codes >= 0
    one = np.zeros(int(groups.max(initial=0)) + 1, dtype=codes.dtype)
    one[groups[known]] = codes[known]
    return bool((one[groups[known]] == codes[known]).all())


def _is_named_outcome(name: str, of_task: bool) -> bool:
    words = [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    if any(_OUTCOME.fullmatch(word) and not (of_task and word in ("tags", "label")) for word in words):
        return True
    return not of_task and any(map(_SIZE.fullmatch, words)) and not any(map(_GIVEN.fullmatch, words))


def _restates(table: ScoredTable, name: str, metric: Metric) -> bool:
    if (other := metrics.as_metric(table, name)) is None:
        return False
    values = other.values
    both = np.isfinite(values) & np.isfinite(metric.values)
    own, theirs = values[both], metric.values[both]
    if not both.any() or not np.ptp(own) or not np.ptp(theirs):
        return False
    return bool(abs(np.corrcoef(own, theirs)[0, 1]) >= _SAME_AS_METRIC)


def candidates(table: ScoredTable, metric: Metric) -> tuple[dict[str, Sliceable], dict[str, str]]:
    """The columns to slice by, and why each other column of the user's is left out."""
    dataset, names = table.dataset, table.fields()
    mapped = {path for file in dataset.report.files for path in file.columns.values()}
    ours = [name for name in map(table.own_name, _TASK_FIELDS) if name in names]
    users = [name for name in names if table.is_users(name) and name not in mapped]
    of_answers, conditions = set(dataset.extras.paths()), repeats.conditions(table)
    rows = np.arange(dataset.generations)
    groups = pairing.task_keys(dataset)[rows], dataset.run.codes[rows].astype(np.int64)
    found: dict[str, Sliceable] = {}
    left_out = {}
    for name in (name for name in (*ours, *users) if name != metric.name):
        is_users, is_planned = name in users, name in conditions or name not in of_answers
        if is_users and name not in conditions and _is_named_outcome(name, name not in of_answers):
            left_out[name] = "named like an outcome"
        elif isinstance(column := table.column(name), Text):
            continue
        elif is_users and not is_planned and not any(is_constant(column.take(rows), g) for g in groups):
            left_out[name] = "varies from answer to answer"
        elif is_users and _restates(table, name, metric):
            left_out[name] = "restates the metric"
        else:
            found[name] = column
    return found, left_out
