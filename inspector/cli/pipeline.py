"""Open, score, filter: the start of every command that reports on files."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path

from inspector.analysis.study import Study
from inspector.cli import terminal
from inspector.data import export, selection
from inspector.data.chunks import Rows
from inspector.data.errors import InputError
from inspector.data.join import open_files
from inspector.data.sources import ReadOptions
from inspector.data.without_pandas import keep_arrow_from_loading_pandas
from inspector.rescoring import coverage
from inspector.rescoring.cluster import ClusterPool
from inspector.rescoring.inputs import Inputs
from inspector.rescoring.run import Rescoring
from inspector.triage.store import VerdictStore

SCORING_FAILED = 1
_NO_GENERATIONS = "the files hold no generations; if a column holds them, pass --map completion=COLUMN"


def check_output(output: Path, suffixes: Sequence[str], inputs: Inputs) -> None:
    others = filter(None, (inputs.rules_file, VerdictStore(inputs.verdicts).path))
    export.check_target(output, suffixes, [*inputs.files, *others])


def scored(
    inputs: Inputs,
    either: Sequence[str] = ("",),
    before_scoring: Callable[[Study], object] | None = None,
    cluster: str = "",
) -> tuple[Study, Rows]:
    """The study, and the generations that pass --filter. It scores only what may pass one of `either`."""
    keep_arrow_from_loading_pandas()
    with terminal.progress_bar("Reading") as show:
        options = ReadOptions(inputs.mapping, inputs.language)
        dataset = open_files(inputs.files, options, progress=lambda _path, share: show(share, 1))
    if not len(dataset):
        raise InputError(f"{', '.join(map(str, inputs.files))}: there are no rows to read")
    study = Study(dataset, inputs.profiles)
    study.ledger = functools.cache(VerdictStore(inputs.verdicts).ledger)
    if before_scoring is not None:
        before_scoring(study)
    among = study.worth_scoring([f"{inputs.filter} {text}" for text in either])
    for warning in dataset.report.warnings():
        terminal.warn(warning)
    scorers = [each.scorer for each in study.assignments]
    pool = ClusterPool(cluster, scorers, terminal.warn) if cluster else None
    jobs = inputs.jobs or (pool.jobs if pool else None)
    rescoring = Rescoring(study, jobs=jobs, use_cache=inputs.use_cache, among=among, executor=pool)
    try:
        with terminal.progress_bar("Scoring", coverage.progress_teller(study, among)) as show:
            rescoring.run(show)
    except (KeyboardInterrupt, InputError):
        if inputs.use_cache and rescoring.computed and not rescoring.cache_trouble:
            terminal.warn("stopped; the scores so far are cached, so the same command resumes")
        raise
    for warning in filter(None, (rescoring.cache_trouble, *study.failure_notices())):
        terminal.warn(warning)
    rows = study.generations(selection.select(study, inputs.filter))
    if not len(rows):
        terminal.warn("no row passes the filter" if dataset.generations else _NO_GENERATIONS)
    return study, rows


def exit_code(study: Study) -> int:
    return SCORING_FAILED if study.failed().any() else 0
