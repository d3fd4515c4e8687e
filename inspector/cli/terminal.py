"""Printing. Results go to standard output, and progress and warnings to standard error."""

import contextlib
import json
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence

import click

JSON_FORMAT_VERSION = 1
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_UNLIMITED_WIDTH = 10_000


def printable(text: str) -> str:
    """A user's text must not steer the terminal."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def warn(message: str) -> None:
    click.echo(f"warning: {printable(message)}", err=True)


def print_json(report: Mapping[str, object]) -> None:
    from inspector.data.export import json_ready

    click.echo(json.dumps(json_ready({"format_version": JSON_FORMAT_VERSION, **report}), indent=2))


def print_table(header: Sequence[str], body: Sequence[Sequence[str]], labels: int = 1) -> None:
    """The first `labels` columns are aligned left. In a narrow terminal intervals go under their means."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console = Console(width=None if sys.stdout.isatty() else _UNLIMITED_WIDTH)
    width = sum(max(map(len, column)) + 2 for column in zip(header, *body, strict=True))
    gap = "\n[" if width > console.width else " ["
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for index, title in enumerate(header):
        table.add_column(
            Text(printable(title)), justify="left" if index < labels else "right", overflow="fold"
        )
    for row in body:
        table.add_row(
            *(Text(printable(c) if i < labels else c.replace(" [", gap)) for i, c in enumerate(row))
        )
    console.print(table)


@contextlib.contextmanager
def progress_bar(title: str, detail: Callable[[], str] = str) -> Iterator[Callable[[float, float], None]]:
    """Gives a function that takes how much is done, and of how much. Only a terminal shows the bar."""
    if not sys.stderr.isatty():
        yield lambda _done, _total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    # No estimate of the time left: one scorer is many times slower than the other.
    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bars:
        bar = bars.add_task(title, total=None)
        yield lambda done, total: bars.update(
            bar, completed=done, total=total, description=f"{title} {detail()}"
        )
