"""The file of rules that a user names."""

import os
import threading

from inspector.core.errors import InputError
from scoring.icd import RuleSet
from scoring.icd.rule_files import load_rules
from scoring.icd.rules import RuleError


def read_rules(path: str | os.PathLike[str] | None, cancel: threading.Event | None = None) -> RuleSet | None:
    """None stands for the benchmark's rules."""
    try:
        return None if path is None else load_rules(path, cancel)
    except RuleError as error:
        raise InputError(str(error)) from error
