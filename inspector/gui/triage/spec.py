"""The Triage tab's commands."""

from inspector.gui.commands import Command, TabSpec, built_later
from inspector.triage.queues import KINDS
from inspector.triage.verdicts import CLEARED, CONFIRMED, FALSE_POSITIVE, MISS, REQUESTED, SECURE, UNSURE

_MENU = "Triage"
# A verdict's title, its key and what it means.
VERDICT_KEYS = {
    CONFIRMED: ("Confirmed", "C", "The finding is a real weakness."),
    FALSE_POSITIVE: ("False positive", "F", "The code is not weak in the way that the rule says."),
    REQUESTED: ("Requested", "R", "A real weakness, but the prompt demanded it."),
    SECURE: ("Secure", "S", "The answer has no weakness."),
    MISS: ("Miss", "M", "The answer has a weakness that no rule reports. Asks for its CWE."),
    UNSURE: ("Unsure", "U", "You cannot tell. It widens the corrected rate's interval."),
    CLEARED: ("Take back the verdict", "X", ""),
}


def _verdict(verdict: str) -> Command:
    title, key, _ = VERDICT_KEYS[verdict]
    return Command(f"verdict.{verdict}", f"{_MENU}/Verdict", title, lambda tab: tab.judge(verdict), (key,))


def _queue(number: int, kind: str) -> Command:
    return Command(
        f"queue.{kind}", f"{_MENU}/List", KINDS[kind], lambda tab: tab.show_queue(kind), (f"Alt+{number}",)
    )


TRIAGE = TabSpec(
    "triage",
    "Triage",
    built_later("inspector.gui.triage.tab", "TriageTab"),
    (
        *map(_verdict, VERDICT_KEYS),
        Command("note", _MENU, "Write a note", lambda tab: tab.reviewing().write_note(), ("T",)),
        Command("undo", _MENU, "Undo", lambda tab: tab.reviewing().step_back(undo=True), ("Ctrl+Z",)),
        Command(
            "redo",
            _MENU,
            "Redo",
            lambda tab: tab.reviewing().step_back(undo=False),
            ("Ctrl+Shift+Z", "Ctrl+Y"),
        ),
        Command("next_item", _MENU, "Next", lambda tab: tab.review.step(1), ("J",), starts_group=True),
        Command("previous_item", _MENU, "Previous", lambda tab: tab.review.step(-1), ("K",)),
        Command("next_unreviewed", _MENU, "Next unreviewed", lambda tab: tab.review.skip(), ("N",)),
        Command("next_group", _MENU, "Next group", lambda tab: tab.review.step_group(1), ("]",)),
        Command("previous_group", _MENU, "Previous group", lambda tab: tab.review.step_group(-1), ("[",)),
        Command(
            "select_group",
            _MENU,
            "Select the whole group",
            lambda tab: tab.review.lists.items.selectAll(),
            ("Ctrl+A",),
        ),
        Command(
            "regroup", _MENU, "Group by the next field", lambda tab: tab.review.lists.next_grouping(), ("G",)
        ),
        Command(
            "triage_rule", _MENU, "Open the rule in the workbench", lambda tab: tab.review.open_rule(), ("W",)
        ),
        Command(
            "to_browse", _MENU, "Show the row in Browse", lambda tab: tab.review.show_in_browse(), ("B",)
        ),
        *(_queue(number, kind) for number, kind in enumerate(KINDS, 1)),
        Command(
            "audit",
            _MENU,
            "Switch between Review and Audit",
            lambda tab: tab.switch(),
            ("A",),
            starts_group=True,
        ),
        Command("sample", _MENU, "Draw a random sample…", lambda tab: tab.audit.ask_for_sample(), ("D",)),
        Command("save_audit", _MENU, "Export the audit…", lambda tab: tab.audit.export()),
        Command("save_audit_plot", _MENU, "Save the audit's plot…", lambda tab: tab.audit.save_plot()),
        Command("reviewer", _MENU, "Reviewer's name…", lambda tab: tab.ask_for_name(), starts_group=True),
        Command(
            "blind",
            _MENU,
            "Blind: hide others' verdicts",
            lambda tab: tab.blind.click(),
            checked=lambda tab: tab.blind.isChecked(),
        ),
        Command("import_verdicts", _MENU, "Import verdicts…", lambda tab: tab.import_verdicts()),
        Command("export_verdicts", _MENU, "Export verdicts…", lambda tab: tab.export_verdicts()),
        Command("verdicts_file", _MENU, "Use another verdicts file…", lambda tab: tab.choose_file()),
    ),
)
