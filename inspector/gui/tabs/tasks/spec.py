"""The Tasks tab's commands."""

from inspector.gui.tabs.commands import Command, TabSpec, built_later
from inspector.gui.tabs.tag_commands import tag_commands

_MENU = "Tasks"

TASKS = TabSpec(
    "tasks",
    "Tasks",
    built_later("inspector.gui.tabs.tasks.tab", "TasksTab"),
    (
        Command("tasks.next", _MENU, "Next task", lambda tab: tab.grid.step(1), ("J",)),
        Command("tasks.previous", _MENU, "Previous task", lambda tab: tab.grid.step(-1), ("K",)),
        Command("tasks.next_answer", _MENU, "Next answer", lambda tab: tab.page.next_answer(), ("N",)),
        Command("tasks.browse", _MENU, "Show the tasks in Browse", lambda tab: tab.show_in_browse(), ("B",)),
        *tag_commands(_MENU),
    ),
)
