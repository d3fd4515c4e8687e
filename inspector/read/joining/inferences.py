"""Telling the user what was inferred about the tasks."""

from inspector.core.wording import counted
from inspector.read.joining.task_index import TaskIndex
from inspector.table.filtering.facets import value_counts
from inspector.table.rows import Rows


def _languages(index: TaskIndex, answering: Rows) -> dict[str, str]:
    """For each source of a language, a phrase such as "3 generations (python 2, c 1)"."""
    sources, names = index.store.labels("language_from"), index.store.labels("language")
    phrases = {}
    for source in sources.names.to_pylist():
        tasks = answering[sources.among([source])[answering]]
        if len(tasks):
            counts = value_counts(names.take(tasks))
            listed = ", ".join(f"{name} {count:,}" for name, count in counts) if counts[1:] else counts[0][0]
            phrases[source] = f"{counted(len(tasks), 'generation')} ({listed})"
    return phrases


def describe(index: TaskIndex, answering: Rows) -> tuple[list[str], list[str]]:
    """The remarks, and the warnings. `answering` holds each generation's task."""
    phrases = _languages(index, answering)
    warnings = index.long_references.notices()
    if guessed := phrases.pop("code", ""):
        warnings.append(
            f"the language of {guessed} is a guess from the code, and a wrong guess misses findings: "
            "check them with the filter language_from:code, or name the language (--language)"
        )
    remarks = [
        f"the language of {phrase} comes from the {source}; --language overrides it"
        for source, phrase in phrases.items()
    ]
    remarks += [
        f"{source.path.name}: rows with no id, prompt or reference cannot be paired with another file's"
        for source in index.nameless
    ]
    return remarks, warnings
