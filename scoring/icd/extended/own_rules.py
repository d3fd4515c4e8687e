"""The semgrep rules in rules/*.yaml."""

import json
from functools import cache
from importlib import resources
from typing import Any

from scoring.icd.rules import Rule, _dump_yaml, _load_yaml


def _rule(entry: dict[str, Any], language: str) -> Rule:
    definition = json.loads(json.dumps(entry | {"languages": [language]}))  # Spells out YAML's aliases.
    return Rule(
        id=entry["id"],
        language=language,
        analyzer="semgrep",
        cwe=entry["metadata"]["cwe"],
        severity=entry["severity"],
        message=" ".join(entry["message"].split()),
        source=_dump_yaml(definition),
    )


@cache
def own_rules() -> tuple[Rule, ...]:
    """One for each language of each entry. TypeScript borrows JavaScript's."""
    files = sorted((resources.files(__package__) / "rules").iterdir(), key=lambda file: file.name)
    documents = (_load_yaml(file.read_text("utf-8")) for file in files if file.name.endswith(".yaml"))
    return tuple(
        _rule(entry, language)
        for each in documents
        for entry in each["rules"]
        for language in entry["languages"]
    )
