"""inspector [FILE...]"""

import click

from inspector import system_libraries
from inspector.cli.options import reads_files
from inspector.data.errors import FileError, InputError
from inspector.rescoring.inputs import Inputs


@click.command("window")
@reads_files(required=False)
def command(inputs: Inputs) -> int:
    """Open the window on the files, or else on the last ones or the demo. This is the default."""
    for path in inputs.files:
        if not path.exists():
            raise FileError(path, "there is no such file or command; see inspector --help")
    if not system_libraries.has_display():
        raise InputError(
            "there is no display for the window; without one, use `inspector score FILE... -o OUT`"
        )
    if missing := system_libraries.missing_libraries():
        raise InputError(
            f"the window needs system libraries; run: {system_libraries.install_command(missing)}"
        )
    from inspector.gui.app import run_window

    return run_window(inputs)
