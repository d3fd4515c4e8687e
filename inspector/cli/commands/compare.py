"""inspector compare"""

import click

from inspector.analysis.comparing import corrected_difference, paired, paired_text
from inspector.cli import pipeline, terminal
from inspector.cli.options import json_option, reads_files
from inspector.engine.inputs import Inputs
from inspector.review.judgements import Judgements
from inspector.review.sampling import under_filter
from inspector.review.store import VerdictStore
from inspector.review.verdicts import Ledger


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
    judgements = (
        Judgements.read(VerdictStore(inputs.verdicts)) if metric == "insecure" else Judgements(Ledger())
    )
    judgements = under_filter(judgements, f"{inputs.filter} {a} {b}")
    # A sample is found among all the rows, as in the audit.
    study, rows = pipeline.scored(inputs, ("",) if judgements.plans else (a, b), [metric, *samples])
    result = paired.compare(study, rows, a, b, metric, samples)
    corrected = corrected_difference.of(result, study.row_keys, rows, judgements)
    if as_json:
        for warning in paired.warnings(result):
            terminal.warn(warning)
        terminal.print_json(result.to_json() | (corrected.to_json() if corrected else {}))
    else:
        terminal.print_table(*paired_text.cells(result, corrected), labels=3)
        terminal.say("", *paired_text.cautions(result, corrected), f"Signature: {result.signature()}")
    return pipeline.exit_code(study)
