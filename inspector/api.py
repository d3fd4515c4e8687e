"""The public Python API."""

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from inspector.analysis.study import Study
from inspector.data import selection
from inspector.data.errors import InputError
from inspector.data.join import open_files
from inspector.data.printable import printable
from inspector.data.sources import ReadOptions
from inspector.rescoring import output
from inspector.rescoring.profiles import AUTO, Profiles
from inspector.rescoring.rule_input import read_rules
from inspector.rescoring.run import Rescoring
from scoring import scratch

if TYPE_CHECKING:
    import pandas as pd


def score(
    *files: str | os.PathLike[str],
    cceval: str = AUTO,
    icd: str = AUTO,
    filter: str = "",
    mapping: Mapping[str, str] | None = None,
    language: str = "",
    jobs: int | None = None,
    cache: bool = True,
    rules: str | os.PathLike[str] | None = None,
) -> "pd.DataFrame":
    """The rows that `inspector score` writes, with the scorers' signature in `attrs["signature"]`.

    `rules` is a local semgrep YAML file, used in place of the benchmark's rules.
    Bad input raises `InputError`. Rows that could not be read, joined or scored give a warning.
    """
    if not files:
        raise InputError("name at least one file")
    if jobs is not None and jobs < 1:
        raise InputError("jobs must be at least 1")
    scratch.clear_abandoned()
    profiles = Profiles(cceval, icd, read_rules(rules))
    study = Study(open_files([Path(file) for file in files], ReadOptions(mapping or {}, language)), profiles)
    Rescoring(study, jobs=jobs, use_cache=cache, among=study.worth_scoring([filter])).run()
    for notice in (*study.dataset.report.warnings(), *study.failure_notices()):
        warnings.warn(printable(notice), stacklevel=2)
    rows = study.generations(selection.select(study, filter))
    frame: pd.DataFrame = pa.Table.from_batches(output.batches(study, rows), output.schema(study)).to_pandas()
    frame.attrs.update(output.metadata(study))
    return frame
