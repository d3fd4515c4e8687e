"""inspector doctor"""

import click

from inspector import system_libraries
from inspector.cli import terminal
from inspector.engine.versions import versions
from scoring import cceval, icd


@click.command("doctor")
def command() -> int:
    """Check the installation: versions, a canary scan for each language, system libraries."""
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
    terminal.print_table(["Check", "Result"], rows, labels=2)
    if missing:
        click.echo(f"\nThe window needs: {system_libraries.install_command(missing)}")
    click.echo("\n" + "\n".join([*map(cceval.signature, cceval.PROFILES), *map(icd.signature, icd.PROFILES)]))
    return 0 if healthy else 1
