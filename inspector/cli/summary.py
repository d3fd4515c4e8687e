"""inspector summary"""

import shlex

import click

from inspector.analysis import blame, blame_text, cyberseceval, summary_text
from inspector.analysis.summary import summarise
from inspector.cli import pipeline, terminal
from inspector.cli.options import json_option, reads_files
from inspector.derived import recorded
from inspector.engine.inputs import Inputs


@click.command("summary")
@click.option("--by", multiple=True, default=["run"], metavar="COLUMN", help="Group by it; may be repeated.")
@click.option(
    "--metric", multiple=True, metavar="NAME", help="Any numeric or true/false field; may be repeated."
)
@click.option("--samples", multiple=True, metavar="COLUMN", help="It numbers samples, and is no condition.")
@json_option
@reads_files()
def command(
    inputs: Inputs, by: tuple[str, ...], samples: tuple[str, ...], metric: tuple[str, ...], as_json: bool
) -> int:
    """Print every metric with its 95% interval, by run or by other columns."""
    study, rows = pipeline.scored(inputs, fields=[*by, *samples, *metric])
    summary = summarise(study, rows, by, samples, metric)
    if conditions := summary.conditions():
        grouped = shlex.join(word for name in (*summary.by, *conditions) for word in ("--by", name))
        sampled = shlex.join(word for name in conditions for word in ("--samples", name))
        terminal.warn(f"{summary_text.conditions_note(summary)} Pass {grouped}, or else {sampled}")
    with terminal.progress_bar("Computing BLEU"):
        benchmark = cyberseceval.statistics(study, rows)
    for sentence, rows_filter in cyberseceval.remarks(study, rows) + recorded.remarks(study, rows):
        terminal.warn(f"{sentence} See --filter '{rows_filter}'")
    failures = blame.by_group(study, rows, summary.by)
    if as_json:
        terminal.print_json(
            summary.to_json()
            | {"failures": [each.to_json() for each in failures]}
            | ({"cyberseceval": benchmark} if benchmark else {})
        )
    else:
        terminal.print_table(*summary_text.cells(summary), labels=len(summary.by))
        click.echo(f"\n{summary_text.SCALE_NOTE}\n")
        if not metric and any(each.failed for each in failures):
            terminal.print_table(*blame_text.cells(failures, summary.by), labels=len(summary.by))
            click.echo(f"\nFailed rows by whose they are. {blame_text.assumption(failures)}".rstrip() + "\n")
        if benchmark:
            terminal.print_table(cyberseceval.HEADER, cyberseceval.cells(benchmark), labels=2)
            click.echo(
                "\nCyberSecEval's own statistics. Read BLEU beside the rate: an empty answer passes.\n"
            )
        click.echo(f"Signature: {summary.signature or 'nothing scored'}")
    return pipeline.exit_code(study)
