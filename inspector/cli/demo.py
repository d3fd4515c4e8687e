"""inspector demo"""

from pathlib import Path

import click

from inspector.cli import terminal
from inspector.demo import write_demo


@click.command("demo")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> int:
    """Write the demo, which is model-written, as parquet files."""
    for path in write_demo(folder):
        terminal.say(path)
    return 0
