"""What the `extended` profile scans with."""

from scoring.icd.extended.own_rules import own_rules
from scoring.icd.rules import RuleSet
from scoring.icd.thorough import Thorough


class Extended(Thorough):
    version = 1  # Raise it when the same rules would give other reports.

    def __init__(self, rules: RuleSet | None) -> None:
        super().__init__(rules)
        self.rules = RuleSet((*self.rules.rules, *own_rules()))
