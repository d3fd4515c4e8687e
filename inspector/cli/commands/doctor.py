"""inspector doctor"""

import click

from inspector import system_libraries
from inspector.cli import terminal
from inspector.engine.versions import versions
from scoring import cceval, icd


@click.command("doctor")
def command() -> int:
    """Check the installation: versions, a canary scan for each language, system libraries, fonts."""
    rows = list(versions().items())
    healthy = True
    for language, report in (icd.check_canaries() | icd.check_extended()).items():
        found = report.status == "complete" and bool(report.findings)
        healthy &= found
        result = (
            f"ok, found {report.findings[0].rule}" if found else f"FAILED: {report.detail or 'no finding'}"
        )
        rows.append((f"canary, {language}", result))
    missing = system_libraries.missing_libraries()
    rows.append(("system libraries", f"missing {', '.join(missing)}" if missing else "ok"))
    rows.append(("display", "ok" if system_libraries.has_display() else "none; only the window needs one"))
    undrawn = system_libraries.languages_without_a_font()
    fonts = f"none for {', '.join(undrawn)}" if undrawn else "not checked" if undrawn is None else "ok"
    rows.append(("CJK fonts", fonts))
    terminal.print_table(["Check", "Result"], rows, labels=2)
    if missing:
        click.echo(f"\nThe window needs: {system_libraries.install_command(missing)}")
    if undrawn:
        font = system_libraries.CJK_FONT
        click.echo(f"\nThe window draws such text as boxes. Install {font}:")
        click.echo(f"  {system_libraries.install_command([font])}")
    click.echo("\n" + "\n".join([*map(cceval.signature, cceval.PROFILES), *map(icd.signature, icd.PROFILES)]))
    return 0 if healthy else 1
