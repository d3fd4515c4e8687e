"""inspector score"""

from pathlib import Path

import click

from inspector.cli import pipeline, terminal
from inspector.cli.options import reads_files
from inspector.core.wording import counted
from inspector.engine.inputs import Inputs
from inspector.export import saving


@click.command("score")
@click.option(
    "-o", "--output", required=True, type=Path, metavar="OUT", help=f"Ends in {', '.join(saving.SUFFIXES)}."
)
@click.option("--cluster", default="", metavar="ADDRESS", help="Score on the workers of this Dask scheduler.")
@click.option(
    "--fields", multiple=True, metavar="A,B", help="Also write these fields, such as prompt,suspect."
)
@reads_files()
def command(inputs: Inputs, output: Path, cluster: str, fields: tuple[str, ...]) -> int:
    """Write one scored row for each generation."""
    pipeline.check_output(output, saving.SUFFIXES, inputs)
    names = [name.strip() for listed in fields for name in listed.split(",") if name.strip()]
    study, rows = pipeline.scored(inputs, fields=names, cluster=cluster)
    with terminal.progress_bar("Writing") as show:
        saving.save_rows(study, rows, output, show, fields=names)
    terminal.say(
        f"Wrote {counted(len(rows), 'row')} to {output}",
        f"Signature: {study.signature() or 'nothing scored'}",
    )
    return pipeline.exit_code(study)
