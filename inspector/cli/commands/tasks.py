"""inspector tasks"""

from pathlib import Path

import click

from inspector.cli import pipeline, terminal
from inspector.cli.options import reads_files
from inspector.engine.coverage import scorers_behind
from inspector.engine.inputs import Inputs
from inspector.export.tasks.plan import plan
from inspector.export.tasks.writing import export_tasks
from inspector.study import Study
from inspector.table.filtering import selection


@click.command("tasks")
@click.option(
    "-o",
    "--output",
    required=True,
    type=Path,
    metavar="OUT",
    help="A file like the one that holds the tasks; a folder for a Harbor set or several files.",
)
@click.option(
    "--reason",
    default="",
    metavar="TEXT",
    help="For a Harbor set's archive: why tasks were dropped. By default, each one's tags and note.",
)
@reads_files()
def command(inputs: Inputs, output: Path, reason: str) -> int:
    """Write the tasks that pass the filter, in their original layout."""
    with terminal.progress_bar("Reading") as show:
        study = Study.open(inputs, progress=lambda _path, share: show(share, 1))
    for warning in (*study.dataset.report.warnings(), *study.notices()):
        terminal.warn(warning)
    if used := scorers_behind(study, (), inputs.filter):
        study.worth_scoring([inputs.filter])  # A mistake in the filter is told before the long work.
        with terminal.progress_bar("Scoring") as show:
            study.rescoring(inputs, only=used).run(show)
        for warning in study.failure_notices():
            terminal.warn(warning)
    chosen = plan(study, selection.select(study, inputs.filter))
    with terminal.progress_bar("Writing") as show:
        exported = export_tasks(chosen, output, reason=reason, filter_text=inputs.filter, progress=show)
    for note in exported.notes:
        terminal.warn(note)
    terminal.say(str(exported))
    return pipeline.exit_code(study)
