"""inspector audit"""

from pathlib import Path

import click

from inspector.analysis import audit_text
from inspector.analysis.audit import audit
from inspector.cli import pipeline, terminal
from inspector.cli.options import json_option, reads_files
from inspector.engine.inputs import Inputs
from inspector.export import audit_report
from inspector.review.judgements import Judgements
from inspector.review.sampling import Population, check_filter
from inspector.review.store import VerdictStore
from inspector.review.verdicts import default_reviewer


@click.command("audit")
@click.option(
    "--sample",
    type=click.IntRange(1),
    metavar="N",
    help="First draw N flagged and N unflagged rows to review.",
)
@click.option("--seed", default=0, help="The sample's seed.")
@click.option(
    "-o",
    "--output",
    type=Path,
    metavar="OUT",
    help=f"Also save a report; ends in {', '.join(audit_report.SUFFIXES)}.",
)
@json_option
@reads_files()
def command(inputs: Inputs, sample: int | None, seed: int, output: Path | None, as_json: bool) -> int:
    """Print the raw and corrected insecure rates, and each rule's precision."""
    if output is not None:
        pipeline.check_output(output, audit_report.SUFFIXES, inputs)
    if sample is not None:
        check_filter(inputs.filter)
    store = VerdictStore(inputs.verdicts)
    judgements = Judgements.read(store)
    if inputs.verdicts is not None and not store.path.exists() and sample is None:
        terminal.warn(f"{store.path}: there is no such file yet, so there are no verdicts")
    study, rows = pipeline.scored(inputs)
    if sample is not None:
        store.record_plan(
            default_reviewer(), Population.of(study, study.row_keys.keys, rows).plan(seed, sample, sample)
        )
        judgements = Judgements.read(store)
    found = audit(study, study.row_keys, rows, judgements)
    if output is not None:
        audit_report.save_audit(study, study.row_keys, rows, judgements, output)
    if as_json:
        terminal.print_json(found.to_json())
    else:
        terminal.print_table(
            ["Figure", "Value", ""], [each[:3] for each in audit_text.headlines(found)], labels=3
        )
        for sentence in (audit_text.sample_sentence(found), *audit_text.agreement_sentences(found)):
            terminal.say("", sentence)
        click.echo()
        terminal.print_table(audit_text.RULE_HEADER, audit_text.rule_cells(found))
        terminal.say("", f"Signature: {found.signature or 'nothing scanned'}")
    return pipeline.exit_code(study)
