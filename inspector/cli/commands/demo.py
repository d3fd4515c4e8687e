"""inspector demo"""

from pathlib import Path

import click

from inspector.cli import terminal
from inspector.demo import write_demo, write_training_demo


@click.command("demo")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--training", is_flag=True, help="Write a training run in which cheating begins, instead.")
def command(folder: Path, training: bool) -> int:
    """Write the demo, which is model-written, as parquet files."""
    for path in (write_training_demo if training else write_demo)(folder):
        terminal.say(path)
    return 0
