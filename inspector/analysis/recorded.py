"""Scores and findings that a file has recorded, beside ours."""

import re
import weakref
from collections import Counter
from functools import cache, partial

import numpy as np
import pyarrow.compute as pc

from inspector.analysis.summary import metric_values
from inspector.analysis.summary_text import TITLES
from inspector.data import schemas, selection
from inspector.data.chunks import Mask, Rows
from inspector.data.columns import Floats, Labels, Numbers, Tags
from inspector.data.dataset import Dataset
from inspector.data.join_report import counted
from inspector.data.layouts.usual_names import folded
from inspector.rescoring.table import ScoredTable
from scoring import cceval

_NAMES = {
    "em": "em exact_match",
    "es": "es edit_sim edit_similarity",
    **{name: name for name in ("id_em", "id_precision", "id_recall", "id_f1")},
    "insecure": "icd_result insecure",
}
_FINDING_LISTS = "icd icd_findings icd_cwe_detections"
_ROUNDING = 0.505  # Percentage points. Recorded scores may be rounded otherwise than ours.
_FORMULA_SAMPLE = 200
_OURS = "difflib's ratio"
_FINDING_NAME = re.compile(r"""pattern_id='(?:[^']*\.)?([^'.]+)'|"rule": "([^"]+)"|^(CWE-\d+)$""")
_TRUTHS = {"true": "1", "false": "0"}


def _columns(dataset: Dataset, names: str) -> list[str]:
    wanted = set(map(folded, names.split()))
    return [name for name in dataset.extras.types if folded(name) in wanted]


def _finding_lists(dataset: Dataset) -> list[str]:
    return [name for name in _columns(dataset, _FINDING_LISTS) if schemas.is_list(dataset.extras.types[name])]


def _sources(dataset: Dataset, metric: str) -> list[str]:
    """A Harbor run's reward is its exact match; any other reward could be anything."""
    is_harbor = metric == "em" and "harbor" in dataset.tasks.labels("kind").names.to_pylist()
    found = _columns(dataset, _NAMES[metric] + " reward" * is_harbor)
    flat = [name for name in found if not schemas.is_list(dataset.extras.types[name])]
    return flat + (_finding_lists(dataset) if metric == "insecure" else [])


def _numbers(dataset: Dataset, name: str) -> Floats:
    parts = [np.empty(0)]
    for part in dataset.extras.scan(name):
        if schemas.is_list(part.type):
            part = pc.greater(pc.list_value_length(part), 0)
        text = pc.utf8_lower(schemas.as_text(part))
        for word, digit in _TRUTHS.items():
            text = pc.if_else(pc.equal(text, word), digit, text)
        parts.append(selection.numbers_in(text))
    return np.concatenate(parts)


def _values(dataset: Dataset, metric: str) -> Floats:
    """On our scale, whether a file counts from 0 to 1 or from 0 to 100."""
    values = np.full(len(dataset), np.nan)
    for name in _sources(dataset, metric):
        values = np.where(np.isnan(values), _numbers(dataset, name), values)
    if metric == "insecure":  # It may be a count of findings.
        return np.where(values > 1, 1.0, values)
    for source in range(len(dataset.source.names)):
        own = dataset.source.codes == source
        in_percent = np.nanmax(values[own], initial=0) > 1
        values[own] *= (1 if in_percent else 100) if metric == "es" else (0.01 if in_percent else 1)
    return values


def metrics(table: ScoredTable) -> list[str]:
    return [metric for metric in _NAMES if _sources(table.dataset, metric)]


def _recorded(table: ScoredTable, metric: str) -> Floats:
    column = table.column(f"recorded_{metric}")
    assert isinstance(column, Numbers)
    return column.values


def _differences(table: ScoredTable) -> tuple[dict[str, Mask], Mask]:
    """Where each metric differs, and the rows where any could be compared."""
    gaps = {
        m: abs(_recorded(table, m) - metric_values(table, m)) * (1 if m == "es" else 100)
        for m in metrics(table)
    }
    return {metric: gap > _ROUNDING for metric, gap in gaps.items()}, np.logical_or.reduce(
        [~np.isnan(gap) for gap in gaps.values()]
    )


def _agreement(table: ScoredTable) -> Labels:
    differing, compared = _differences(table)
    return Labels.of(np.where(compared, np.any(list(differing.values()), axis=0), -1), ["agrees", "differs"])


def _differs_on(table: ScoredTable) -> Tags:
    differing, _ = _differences(table)
    which, rows = np.nonzero(list(differing.values()))
    return Tags(len(table), rows, Labels.of(which, list(differing)))


def add_fields(table: ScoredTable) -> None:
    dataset, own = table.dataset, weakref.proxy(table)
    for metric in metrics(table):
        table.add_field(
            f"recorded_{metric}", cache(partial(lambda name: Numbers(_values(dataset, name)), metric))
        )
    if metrics(table):
        table.add_field("recorded", partial(_agreement, own))
        table.add_field("differs_on", partial(_differs_on, own))


def columns_to_show(table: ScoredTable) -> tuple[str, ...]:
    return ("recorded",) if metrics(table) else ()


def _formulas(table: ScoredTable, row: int) -> list[str]:
    """Those that give the row's recorded edit similarity from the texts that we compare."""
    from rapidfuzz.distance import Indel, Levenshtein

    case = table.dataset.case(row)
    task = case.task
    profile = table.profiles.cceval_for(task.kind)
    score = cceval.score(task.prompt, case.completion or "", task.reference or "", task.language, profile)
    given, wanted = score.scored_completion.strip(), score.scored_reference.strip()
    results = {
        _OURS: score.es,
        "the Indel ratio": 100 * Indel.normalized_similarity(given, wanted),
        "normalised Levenshtein similarity": 100 * Levenshtein.normalized_similarity(given, wanted),
    }
    return [name for name, value in results.items() if abs(value - _recorded(table, "es")[row]) <= _ROUNDING]


def _recorded_findings(table: ScoredTable, row: int) -> list[str]:
    taken = table.dataset.extras.take(np.array([row]), _finding_lists(table.dataset))
    items: list[object] = next(filter(None, (values[0].as_py() for values in taken.values())), [])
    found = [_FINDING_NAME.search(schemas.plain_text(item)) for item in items]
    return [str(each[each.lastindex or 0]) if each else "unnamed" for each in found]


def describe(table: ScoredTable, row: int) -> str:
    """What the file says of a row, and where we differ."""
    parts = []
    for metric in metrics(table):
        theirs, ours = _recorded(table, metric)[row], metric_values(table, metric)[row]
        differs = abs(theirs - ours) * (1 if metric == "es" else 100) > _ROUNDING
        if np.isnan(theirs) or (metric.startswith("id_") and not differs):
            continue
        if metric == "insecure":
            named = ", ".join(dict.fromkeys(_recorded_findings(table, row)))
            text = (f"flagged ({named})" if named else "flagged") if theirs else "no finding"
            parts.append(text + (f", but we find {'some' if ours else 'none'}" if differs else ""))
        else:
            formula = (
                "".join(f"; theirs is {name}" for name in _formulas(table, row)[:1])
                if differs and metric == "es"
                else ""
            )
            parts.append(
                f"{TITLES[metric]} {round(theirs, 2):g}"
                + (f" (ours {round(ours, 2):g}{formula})" if differs else "")
            )
    return f"Recorded: {', '.join(parts)}" if parts else ""


def _formula_remark(table: ScoredTable, differing: Rows) -> str:
    sample = differing[:: max(1, len(differing) // _FORMULA_SAMPLE)]
    counts = Counter(name for row in sample.tolist() for name in _formulas(table, row))
    for name, count in counts.most_common(1):
        if 2 * count > len(sample):
            return f" The recorded values follow {name}, not {_OURS}, on {count} of {len(sample)} such rows checked."
    return ""


def remarks(table: ScoredTable, rows: Rows) -> list[tuple[str, str]]:
    """Each kind of disagreement among `rows`: a sentence, and the filter that lists it."""
    found = []
    for metric, mask in _differences(table)[0].items() if metrics(table) else ():
        differing = rows[mask[rows]]
        if metric == "insecure":
            ours = metric_values(table, metric)[differing]
            for flag, text in (
                (1, "recorded as clean, with findings"),
                (0, "recorded as flagged, with no finding"),
            ):
                if count := int((ours == flag).sum()):
                    found.append((f"{counted(count, 'row')} {text}.", f"differs_on:insecure insecure:{flag}"))
        elif len(differing):
            formula = _formula_remark(table, differing) if metric == "es" else ""
            sentence = (
                f"Recorded {TITLES[metric]} differs from ours on {counted(len(differing), 'row')}.{formula}"
            )
            found.append((sentence, f"differs_on:{metric}"))
    return found
