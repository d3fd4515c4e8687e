"""inspector cache"""

import click

from inspector.cli import terminal
from inspector.engine import cache


@click.command("cache")
@click.argument("action", type=click.Choice(["info", "clear"]), default="info")
def command(action: str) -> int:
    """Show the score cache's place and size, or clear it."""
    if mistake := cache.cap_mistake():
        terminal.warn(mistake)
    if action == "clear":
        cache.clear()
    terminal.say(
        f"{cache.cache_path()}: {cache.size_bytes() / 2**20:,.1f} of at most {cache.cap_bytes() >> 20:,} MB"
    )
    return 0
