"""The public Python API."""

import os
import tempfile
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from inspector.api.open_study import Names, OpenStudy
from inspector.core.errors import InputError
from inspector.core.printable import printable
from inspector.core.scorer import AUTO
from inspector.engine.inputs import Inputs
from inspector.engine.plugins import Named
from inspector.read.frames import write_frame
from inspector.rules.rule_input import read_rules
from inspector.scorers.imported.sarif import checked_name
from inspector.scorers.registry import Profiles
from inspector.study import Study
from inspector.table.columns import Labels
from inspector.views import view_file
from scoring import scratch

Data = str | os.PathLike[str] | pd.DataFrame
Findings = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def open(
    *files: Data,
    cceval: str = AUTO,
    icd: str = AUTO,
    filter: str = "",
    mapping: Mapping[str, str] | None = None,
    language: str = "",
    jobs: int | None = None,
    cache: bool = True,
    rules: str | os.PathLike[str] | None = None,
    scorers: Iterable[Named] = (),
    verdicts: str | os.PathLike[str] | None = None,
    findings: Findings = (),
) -> OpenStudy:
    """Reads files, folders and DataFrames, or a saved view, into one study.

    `rules` is a local semgrep YAML file, used in place of the benchmark's rules. `scorers` are further
    scorers, plug-in files, or names of shipped ones. `verdicts` is the file of verdicts, tags and notes.
    `findings` are another scanner's SARIF files.
    Bad input raises `InputError`. Rows that could not be read, joined or scored give a warning.
    """
    if not files:
        raise InputError("name at least one file")
    if jobs is not None and jobs < 1:
        raise InputError("jobs must be at least 1")
    scratch.clear_abandoned()
    has_frames = any(isinstance(each, pd.DataFrame) for each in files)
    folder = tempfile.TemporaryDirectory(prefix=scratch.prefix()) if has_frames else None
    paths = tuple(
        write_frame(each, Path(folder.name if folder else "", f"frame{number}"))
        if isinstance(each, pd.DataFrame)
        else Path(each)
        for number, each in enumerate(files, 1)
    )
    inputs = Inputs(
        files=paths,
        profiles=Profiles(cceval, icd, read_rules(rules)),
        mapping=dict(mapping or {}),
        language=language,
        filter=filter,
        jobs=jobs,
        use_cache=cache,
        verdicts=None if verdicts is None else Path(verdicts),
        plugins=(scorers,) if isinstance(scorers, str | os.PathLike) or callable(scorers) else tuple(scorers),
    )
    imported = [findings] if isinstance(findings, str | os.PathLike) else findings
    inputs = replace(inputs, plugins=(*inputs.plugins, *map(checked_name, imported)))
    notices: list[str] = []
    inputs, samples = view_file.expand(inputs, notices.append)
    for notice in notices:
        warnings.warn(printable(notice), stacklevel=2)
    study = Study.open(inputs)
    study.samples = samples
    if folder is not None:
        source = study.dataset.source
        names = [name.removeprefix(folder.name + os.sep) for name in source.names.to_pylist()]
        study.dataset.source = Labels.of(source.codes, names)
    return OpenStudy(study, inputs, folder)


def score(
    *files: Data,
    cceval: str = AUTO,
    icd: str = AUTO,
    filter: str = "",
    mapping: Mapping[str, str] | None = None,
    language: str = "",
    jobs: int | None = None,
    cache: bool = True,
    rules: str | os.PathLike[str] | None = None,
    scorers: Iterable[Named] = (),
    verdicts: str | os.PathLike[str] | None = None,
    fields: Names = (),
    findings: Findings = (),
) -> pd.DataFrame:
    """The rows that `inspector score` writes, with the scorers' signature in `attrs["signature"]`."""
    return open(
        *files,
        cceval=cceval,
        icd=icd,
        mapping=mapping,
        language=language,
        jobs=jobs,
        cache=cache,
        rules=rules,
        scorers=scorers,
        verdicts=verdicts,
        findings=findings,
    ).rows(filter, fields=fields)
