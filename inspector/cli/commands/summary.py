"""inspector summary"""

import shlex
from itertools import chain
from pathlib import Path

import click

from inspector.analysis import (
    blame,
    blame_text,
    cyberseceval,
    empty_answers,
    harbor_mean,
    recorded_passes,
    summary_text,
)
from inspector.analysis.summary import summarise
from inspector.analysis.training import curves
from inspector.cli import pipeline, terminal
from inspector.cli.options import json_option, reads_files
from inspector.core.errors import InputError
from inspector.derived import recorded
from inspector.engine.inputs import Inputs
from inspector.plots import training as plots
from inspector.plots.style import SUFFIXES
from inspector.study import Study
from inspector.table.rows import Rows


def _step_column(study: Study, by: tuple[str, ...], metric: tuple[str, ...]) -> str:
    """What --plot draws over, checked before the long work."""
    columns = [name for name in by if name != "run"]
    if len(columns) > 1 or len(metric) > 1:
        raise InputError("--plot draws one --metric over one --by column, for each run")
    return curves.step_column(study, "".join(columns)).name


def _plot(path: Path, study: Study, rows: Rows, by: str, metric: str, filter_text: str) -> None:
    found = curves.trace(study, rows, by, metric, curves.MOST_POINTS)
    if not 0 < len(found.runs) <= plots.MOST_RUNS:
        raise InputError(
            f"--plot draws 1 to {plots.MOST_RUNS} runs, and these rows have steps of {len(found.runs):,}; "
            "change --filter"
        )
    plots.save(path, found, found.runs, filter_text)
    for rise in found.rises():
        terminal.note(f"{rise.sentence} See --filter {shlex.quote(rise.filter)}")


@click.command("summary")
@click.option("--by", multiple=True, default=["run"], metavar="COLUMN", help="Group by it; may be repeated.")
@click.option(
    "--metric", multiple=True, metavar="NAME", help="Any numeric or true/false field; may be repeated."
)
@click.option("--samples", multiple=True, metavar="COLUMN", help="It numbers samples, and is no condition.")
@click.option(
    "--plot", type=Path, metavar="OUT", help=f"Save training curves; ends in {', '.join(SUFFIXES)}."
)
@json_option
@reads_files()
def command(
    inputs: Inputs,
    by: tuple[str, ...],
    samples: tuple[str, ...],
    metric: tuple[str, ...],
    as_json: bool,
    plot: Path | None = None,
) -> int:
    """Print every metric with its 95% interval, by run or by other columns."""
    if plot is not None:
        pipeline.check_output(plot, SUFFIXES, inputs)
    fields = [*by, *samples, *metric]
    study = pipeline.opened(inputs, fields)
    step_column = _step_column(study, by, metric) if plot else ""
    rows = pipeline.score(study, inputs, fields=fields)
    summary = summarise(study, rows, by, samples, metric)
    if conditions := summary.conditions():
        grouped = shlex.join(word for name in (*summary.by, *conditions) for word in ("--by", name))
        sampled = shlex.join(word for name in conditions for word in ("--samples", name))
        terminal.warn(f"{summary_text.conditions_note(summary)} Pass {grouped}, or else {sampled}")
    with terminal.progress_bar("Computing BLEU"):
        benchmark = cyberseceval.statistics(study, rows)
    remarks = (each.remarks(study, rows) for each in (cyberseceval, empty_answers, recorded_passes, recorded))
    for sentence, rows_filter in chain.from_iterable(remarks):
        terminal.warn(f"{sentence} See --filter '{rows_filter}'")
    failures = blame.by_group(study, rows, summary.by)
    harbor = harbor_mean.by_group(study, rows, summary.by)
    if as_json:
        terminal.print_json(
            summary.to_json()
            | {"failures": [each.to_json() for each in failures]}
            | ({"harbor": [each.to_json(summary.by) for each in harbor]} if harbor else {})
            | ({"cyberseceval": benchmark} if benchmark else {})
        )
    else:
        terminal.print_table(*summary_text.cells(summary), labels=len(summary.by))
        click.echo(f"\n{summary_text.SCALE_NOTE}\n")
        if not metric and any(each.failed for each in failures):
            terminal.print_table(*blame_text.cells(failures, summary.by), labels=len(summary.by))
            click.echo(f"\nFailed rows by whose they are. {blame_text.assumption(failures)}".rstrip() + "\n")
        if harbor:
            body = [each.cells() for each in harbor]
            terminal.print_table([*summary.by, *harbor_mean.HEADER], body, labels=len(summary.by))
            click.echo(f"\n{harbor_mean.NOTE}\n")
        if benchmark:
            terminal.print_table(cyberseceval.HEADER, cyberseceval.cells(benchmark), labels=2)
            click.echo(
                "\nCyberSecEval's own statistics. Read BLEU beside the rate: an empty answer passes.\n"
            )
        click.echo(f"Signature: {summary.signature or 'nothing scored'}")
    if plot is not None:
        _plot(plot, study, rows, step_column, "".join(metric), inputs.filter)
    return pipeline.exit_code(study)
