"""inspector score"""

from pathlib import Path

import click

from inspector.analysis import saving
from inspector.cli import pipeline, terminal
from inspector.cli.options import reads_files
from inspector.data.join_report import counted
from inspector.rescoring.inputs import Inputs


@click.command("score")
@click.option(
    "-o", "--output", required=True, type=Path, metavar="OUT", help=f"Ends in {', '.join(saving.SUFFIXES)}."
)
@click.option("--cluster", default="", metavar="ADDRESS", help="Score on the workers of this Dask scheduler.")
@reads_files()
def command(inputs: Inputs, output: Path, cluster: str) -> int:
    """Write one scored row for each generation."""
    pipeline.check_output(output, saving.SUFFIXES, inputs)
    study, rows = pipeline.scored(inputs, cluster=cluster)
    with terminal.progress_bar("Writing") as show:
        saving.save_rows(study, rows, output, show)
    terminal.say(
        f"Wrote {counted(len(rows), 'row')} to {output}",
        f"Signature: {study.signature() or 'nothing scored'}",
    )
    return pipeline.exit_code(study)
