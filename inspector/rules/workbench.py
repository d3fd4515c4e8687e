"""The working set beside the rules that are applied and those that are saved."""

from dataclasses import replace
from typing import Any

from inspector.rules import working_set
from inspector.rules.working_set import Draft, Drafts
from scoring.icd import RuleSet


class Workbench:
    def __init__(self, rules: RuleSet | None, kept: dict[str, Any]) -> None:
        """`rules` are in use, with None for the benchmark's. `kept` is an earlier `keep`'s result."""
        self.rules, self._kept = rules, kept
        self.drafts = self._applied = self._saved = working_set.drafts_of(rules)
        if working_set.changes(restored := working_set.from_json(kept)):
            self.drafts, self._saved = restored, working_set.drafts_of(None)
            if rules and working_set.amount_to(restored, rules):
                self._applied = restored

    @property
    def unapplied(self) -> bool:
        return self.drafts != self._applied

    @property
    def unsaved(self) -> bool:
        return self.drafts != self._saved and any(draft.state for draft in self.drafts)

    def status(self) -> str:
        """Empty while both the working set and the rules in use are the benchmark's."""
        changes = working_set.changes(self.drafts)
        facts = [f"Working set: {changes or 'as the benchmark'}"]
        facts += ["not applied"] * self.unapplied + ["not saved"] * self.unsaved
        return "  ·  ".join(facts) if changes or self.rules is not None else ""

    def put(self, index: int, *drafts: Draft) -> None:
        """In place of the draft at `index`, which may be one past the end."""
        self.drafts = (*self.drafts[:index], *drafts, *self.drafts[index + 1 :])

    def toggle(self, index: int) -> None:
        self.put(index, replace(self.drafts[index], on=not self.drafts[index].on))

    def revert(self, index: int) -> None:
        """A rule that is not the benchmark's is deleted."""
        draft = self.drafts[index]
        self.put(index, *([replace(draft, edit=None)] if draft.original else []))

    def start_from(self, drafts: Drafts) -> None:
        self.drafts = self._saved = drafts

    def mark_applied(self, rules: RuleSet | None, drafts: Drafts) -> None:
        """`drafts` are those that were checked; the working set may have changed since."""
        self.rules, self._applied = rules, drafts

    def mark_saved(self, drafts: Drafts) -> None:
        """A file holds only the rules that are on, so the text of the others is still unsaved."""
        self._saved = tuple(each if each.on else replace(each, edit=None) for each in drafts)

    def follow(self, rules: RuleSet | None) -> bool:
        """Takes note of rules applied elsewhere. True if they replace the working set, as no work is lost."""
        if rules == self.rules:
            return False
        untouched = not (self.unapplied or self.unsaved)
        self.mark_applied(rules, working_set.drafts_of(rules))
        if untouched:
            self.start_from(self._applied)
        return untouched

    def keep(self, stored: dict[str, Any]) -> dict[str, Any]:
        """What to store until the next start: the unsaved changes, and what other windows have stored."""
        before, self._kept = self._kept, working_set.to_json(self.drafts if self.unsaved else ())
        return working_set.merged(stored, before, self._kept)
