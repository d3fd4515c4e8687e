"""inspector table"""

from pathlib import Path

import click

from inspector.analysis.results import text
from inspector.analysis.results.table import Layout, results, scorers_used, with_metric
from inspector.cli import pipeline, terminal
from inspector.cli.options import reads_files
from inspector.engine.inputs import Inputs
from inspector.export.results_table import SUFFIXES, render
from inspector.write.files import whole_file

Names = tuple[str, ...]


@click.command("table")
@click.option(
    "--rows", multiple=True, default=["run"], metavar="COLUMN", help="A row for each of its values."
)
@click.option("--columns", multiple=True, metavar="COLUMN", help="A column for each of its values.")
@click.option("--metric", multiple=True, metavar="NAME", help="Any numeric or true/false field.")
@click.option("--samples", multiple=True, metavar="COLUMN", help="It numbers samples, and is no condition.")
@click.option("--sort", default="", metavar="TITLE", help="Sort by this column of the table, or this metric.")
@click.option("--descending", is_flag=True, help="With --sort, the largest first.")
@click.option("--intervals", is_flag=True, help="Give each mean its 95% interval.")
@click.option("-o", "--output", type=Path, metavar="OUT", help="Write a .csv, .md or .tex file.")
@reads_files()
def command(
    inputs: Inputs,
    *,
    rows: Names,
    columns: Names,
    metric: Names,
    samples: Names,
    sort: str,
    descending: bool,
    intervals: bool,
    output: Path | None,
) -> int:
    """Make a results table, with the best of each column marked.

    --rows, --columns, --metric and --samples may be repeated.
    """
    if output is not None:
        pipeline.check_output(output, list(SUFFIXES), inputs)
    layout = Layout(rows, columns, metric, samples)
    study = pipeline.opened(inputs, layout.fields)
    layout = with_metric(study, layout)
    used = scorers_used(study, layout, inputs.filter)
    found = results(study, pipeline.score(study, inputs, fields=layout.fields, only=used), layout)
    found = found.sorted_by(sort, descending) if sort else found
    caption = text.Caption(text.signature(study, found, used), inputs.filter, samples)
    if output is None:
        header, body, _ = text.grid(found, intervals, best="*")
        terminal.print_table(header, body, labels=len(found.labels))
        terminal.say("", text.note(found, caption, intervals, best="*"))
    else:
        name = SUFFIXES[output.suffix.lower()]
        with whole_file(output) as partial:
            partial.write_text(render(found, caption, name, intervals), encoding="utf-8", newline="")
        if name == "CSV":
            terminal.note(text.note(found, caption, intervals, best=None))
    return pipeline.exit_code(study)
