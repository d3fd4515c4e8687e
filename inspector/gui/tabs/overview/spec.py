"""The Overview tab's commands."""

from inspector.export.table_formats import FORMATS
from inspector.gui.tabs.commands import Command, TabSpec, built_later


def _copy(name: str, keys: tuple[str, ...]) -> Command:
    return Command(
        f"overview.{name}", "Overview", f"Copy the table as {name}", lambda tab: tab.copy(name), keys
    )


OVERVIEW = TabSpec(
    "overview",
    "Overview",
    built_later("inspector.gui.tabs.overview.tab", "OverviewTab"),
    (
        *(_copy(name, ("Ctrl+C",) * (place == 0)) for place, name in enumerate(FORMATS)),
        Command(
            "overview.plots", "Overview", "Save the plots…", lambda tab: tab.save_plots(), starts_group=True
        ),
    ),
)
