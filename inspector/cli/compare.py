"""inspector compare"""

import click

from inspector.analysis import paired, paired_text
from inspector.cli import pipeline, terminal
from inspector.cli.options import json_option, reads_files
from inspector.engine.inputs import Inputs


@click.command("compare")
@click.option("--a", required=True, metavar="FILTER", help="The rows of the first side, as in run:base.")
@click.option("--b", required=True, metavar="FILTER", help="The rows of the second side.")
@click.option(
    "--metric", default="em", show_default=True, metavar="NAME", help="Any numeric or true/false field."
)
@click.option("--samples", multiple=True, metavar="COLUMN", help="It numbers samples, and is no condition.")
@json_option
@reads_files()
def command(inputs: Inputs, a: str, b: str, metric: str, samples: tuple[str, ...], as_json: bool) -> int:
    """Compare two runs, or any two filters, task by task."""
    study, rows = pipeline.scored(inputs, (a, b), [metric, *samples])
    result = paired.compare(study, rows, a, b, metric, samples)
    if as_json:
        for warning in paired.warnings(result):
            terminal.warn(warning)
        terminal.print_json(result.to_json())
    else:
        terminal.print_table(*paired_text.cells(result), labels=3)
        terminal.say("", *paired_text.cautions(result), f"Signature: {result.signature()}")
    return pipeline.exit_code(study)
