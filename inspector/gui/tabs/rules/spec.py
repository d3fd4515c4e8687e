"""The Rules tab's commands."""

from inspector.gui.tabs.commands import Command, TabSpec, built_later

_MENU = "Rules"

RULES = TabSpec(
    "rules",
    "Rules",
    built_later("inspector.gui.tabs.rules.tab", "RulesTab"),
    (
        Command("rules.search", _MENU, "Search the rules", lambda tab: tab.list.focus_search(), ("Ctrl+F",)),
        Command("rules.edit", _MENU, "Edit the rule", lambda tab: tab.editor.code.setFocus(), ("Ctrl+E",)),
        Command("rules.toggle", _MENU, "Switch the rule on or off", lambda tab: tab.toggle(), ("Ctrl+T",)),
        Command("rules.revert", _MENU, "Revert or delete the rule…", lambda tab: tab.revert()),
        Command("rules.rows", _MENU, "Show its findings in Browse", lambda tab: tab.show_rows(), ("Ctrl+B",)),
        Command(
            "rules.new_semgrep",
            _MENU,
            "New semgrep rule",
            lambda tab: tab.add("semgrep"),
            ("Ctrl+N",),
            starts_group=True,
        ),
        Command("rules.new_regex", _MENU, "New regex rule", lambda tab: tab.add("regex"), ("Ctrl+Shift+N",)),
        Command("rules.copy", _MENU, "New copy of the rule", lambda tab: tab.duplicate()),
        Command(
            "rules.try",
            _MENU,
            "Try on the filtered rows",
            lambda tab: tab.try_out(),
            ("Ctrl+R", "Ctrl+Return"),
            starts_group=True,
        ),
        Command("rules.stop", _MENU, "Stop the trial", lambda tab: tab.trying.cancel()),
        Command(
            "rules.change_row", _MENU, "Show the change in Browse", lambda tab: tab.trial.show_in_browse()
        ),
        Command(
            "rules.apply",
            _MENU,
            "Apply the working set",
            lambda tab: tab.apply(),
            ("Ctrl+Shift+R",),
            starts_group=True,
        ),
        Command("rules.reset", _MENU, "Back to the benchmark's rules", lambda tab: tab.reset()),
        Command("rules.load", _MENU, "Load a rule set…", lambda tab: tab.choose_file()),
        Command("rules.save", _MENU, "Save the rule set…", lambda tab: tab.save(), ("Ctrl+Shift+S",)),
    ),
)
