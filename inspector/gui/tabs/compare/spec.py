"""The Compare tab's commands."""

from inspector.export.table_formats import FORMATS
from inspector.gui.tabs.commands import Command, TabSpec, built_later

_MENU = "Compare"


def _copy(name: str) -> Command:
    return Command(f"compare.{name}", f"{_MENU}/Copy the figures as", name, lambda tab: tab.copy(name))


COMPARE = TabSpec(
    "compare",
    "Compare",
    built_later("inspector.gui.tabs.compare.tab", "CompareTab"),
    (
        Command("next_pair", _MENU, "Next task", lambda tab: tab.pairs.step(1), ("J",)),
        Command("previous_pair", _MENU, "Previous task", lambda tab: tab.pairs.step(-1), ("K",)),
        Command(
            "next_outcome",
            _MENU,
            "Next of fixed, broken and tied",
            lambda tab: tab.next_outcome(),
            ("N",),
        ),
        Command("causes", _MENU, "Causes or tasks", lambda tab: tab.causes_button.click(), ("C",)),
        Command("pair_in_browse", _MENU, "Show the task in Browse", lambda tab: tab.show_in_browse(), ("B",)),
        Command("swap", _MENU, "Swap A and B", lambda tab: tab.swap(), ("S",), starts_group=True),
        *map(_copy, FORMATS),
    ),
)
