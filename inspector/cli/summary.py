"""inspector summary"""

import click

from inspector.analysis import cyberseceval, recorded, summary_text
from inspector.analysis.summary import summarise
from inspector.cli import pipeline, terminal
from inspector.cli.options import json_option, reads_files
from inspector.data import selection
from inspector.rescoring.inputs import Inputs


@click.command("summary")
@click.option("--by", multiple=True, default=["run"], metavar="COLUMN", help="Group by it; may be repeated.")
@json_option
@reads_files()
def command(inputs: Inputs, by: tuple[str, ...], as_json: bool) -> int:
    """Print every metric with its 95% interval, by run or by other columns."""
    study, rows = pipeline.scored(
        inputs, before_scoring=lambda s: [selection.field_name(s, name) for name in by]
    )
    summary = summarise(study, rows, by)
    with terminal.progress_bar("Computing BLEU"):
        benchmark = cyberseceval.statistics(study, rows)
    for sentence, rows_filter in recorded.remarks(study, rows):
        terminal.warn(f"{sentence} See --filter '{rows_filter}'")
    if as_json:
        terminal.print_json(summary.to_json() | ({"cyberseceval": benchmark} if benchmark else {}))
    else:
        terminal.print_table(*summary_text.cells(summary), labels=len(summary.by))
        click.echo(f"\n{summary_text.SCALE_NOTE}\n")
        if benchmark:
            terminal.print_table(cyberseceval.HEADER, cyberseceval.cells(benchmark), labels=2)
            click.echo(
                "\nCyberSecEval's own statistics. Read BLEU beside the rate: an empty answer passes.\n"
            )
        click.echo(f"Signature: {summary.signature or 'nothing scored'}")
    return pipeline.exit_code(study)
