"""inspector view FILE... -o NAME.view"""

from pathlib import Path

import click

from inspector.cli.options import reads_files
from inspector.engine.inputs import Inputs
from inspector.study import Study
from inspector.views import SUFFIX, view_file
from inspector.write.files import check_target


@click.command("view")
@reads_files()
@click.option("--samples", multiple=True, metavar="COLUMN", help="It numbers samples, and is no condition.")
@click.option("-o", "--output", required=True, type=Path, metavar=f"NAME{SUFFIX}", help="The file to write.")
def command(inputs: Inputs, samples: tuple[str, ...], output: Path) -> int:
    """Save the files and options as a view, which the window and any command can open."""
    check_target(output, [SUFFIX], inputs.files)
    study = Study.open(inputs).having(samples)
    study.worth_scoring([inputs.filter])  # It raises a mistake in the filter.
    view_file.save_inputs(output, study, inputs, samples)
    return 0
