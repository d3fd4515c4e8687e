"""inspector slices"""

import click

from inspector.analysis.slices import text, weak
from inspector.cli import pipeline, terminal
from inspector.cli.options import json_option, reads_files
from inspector.engine.inputs import Inputs


@click.command("slices")
@click.option(
    "--metric", default="em", show_default=True, metavar="NAME", help="Any numeric or true/false field."
)
@click.option("--a", metavar="FILTER", help="With --b: find where side B loses most to this side.")
@click.option("--b", metavar="FILTER", help="The rows of side B, as in run:tuned.")
@json_option
@reads_files()
def command(inputs: Inputs, metric: str, a: str | None, b: str | None, as_json: bool) -> int:
    """Find where a run does worst, or where B loses most to A."""
    if (a is None) != (b is None):
        raise click.UsageError("give both --a and --b, or neither")
    study, _ = pipeline.scored(inputs, (a or "", b or ""), [metric])
    found = weak.find(study, inputs.filter, metric, a, b)
    if as_json:
        terminal.print_json(found.to_json())
    else:
        if found.slices:
            terminal.print_table(*text.cells(found))
        else:
            terminal.say(text.why_none(found))
        terminal.say("", *text.notes(found), f"Signature: {found.signature}")
    return pipeline.exit_code(study)
