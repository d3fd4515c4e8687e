"""The Tasks tab's commands."""

from typing import Any

from inspector.gui.tabs.commands import Command, TabSpec, built_later
from inspector.gui.tabs.tag_commands import tag_commands

_MENU = "Tasks"


def export_tasks(widget: Any) -> None:
    from inspector.gui.dialogs import task_export  # Its writers are slow to load.

    window = widget.window()
    task_export.ask_and_export(window, window.session, window.exporting)


TASKS = TabSpec(
    "tasks",
    "Tasks",
    built_later("inspector.gui.tabs.tasks.tab", "TasksTab"),
    (
        Command("tasks.next", _MENU, "Next task", lambda tab: tab.grid.step(1), ("J",)),
        Command("tasks.previous", _MENU, "Previous task", lambda tab: tab.grid.step(-1), ("K",)),
        Command("tasks.next_answer", _MENU, "Next answer", lambda tab: tab.page.next_answer(), ("N",)),
        Command("tasks.browse", _MENU, "Show the tasks in Browse", lambda tab: tab.show_in_browse(), ("B",)),
        Command("tasks.export", _MENU, "Export filtered tasks…", export_tasks, starts_group=True),
        *tag_commands(_MENU),
    ),
)
