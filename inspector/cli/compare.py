"""inspector compare"""

import click

from inspector.analysis import paired
from inspector.analysis.summary import METRICS
from inspector.cli import pipeline, terminal
from inspector.cli.options import json_option, reads_files
from inspector.rescoring.inputs import Inputs


@click.command("compare")
@click.option("--a", required=True, metavar="FILTER", help="The rows of the first side, as in run:base.")
@click.option("--b", required=True, metavar="FILTER", help="The rows of the second side.")
@click.option("--metric", type=click.Choice(METRICS), default="em", show_default=True)
@json_option
@reads_files()
def command(inputs: Inputs, a: str, b: str, metric: str, as_json: bool) -> int:
    """Compare two runs, or any two filters, task by task."""
    study, rows = pipeline.scored(inputs, (a, b))
    result = paired.compare(study, rows, a, b, metric)
    if as_json:
        terminal.print_json(result.to_json())
    else:
        terminal.print_table(*paired.cells(result), labels=3)
        click.echo("\n" + "\n".join([*paired.cautions(result), f"Signature: {result.signature()}"]))
    return pipeline.exit_code(study)
