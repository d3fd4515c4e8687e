"""inspector [FILE...]"""

from dataclasses import replace

import click

from inspector import system_libraries
from inspector.cli.options import reads_files
from inspector.core.errors import FileError, InputError
from inspector.engine.inputs import Inputs


@click.command("window")
@reads_files(required=False, expands_views=False)
@click.option("--follow", is_flag=True, help="Read and score new rows as the files are written.")
def command(inputs: Inputs, follow: bool) -> int:
    """Open the window on the files or a view, or else on the last ones or the demo. This is the default."""
    for path in inputs.files:
        if not path.exists():
            raise FileError(path, "there is no such file or command; see inspector --help")
    if trouble := system_libraries.window_trouble():
        raise InputError(trouble)
    from inspector.gui.shell.app import run_window

    return run_window(replace(inputs, follow=follow))
