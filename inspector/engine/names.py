"""Who keeps a name that both a field of ours and a user's column have."""

from scoring import cceval

# Programs rely on these meaning our fields. The list is closed: any other name stays with the user's column.
OUTPUT_SCORES = frozenset((*cceval.METRICS, "scored_completion", "cause", "icd_status", "icd_findings"))
_OTHERS = """task_id language file repository excluded run source row sample answered completion task_text prompt
reference context suspect cause needed_names invented passes_cleaned reference_fails empty_passes answer_leaked
insecure findings icd_status rule cwe severity analyzer verdict recorded differs_on only_in why_only"""
_RESERVED = {
    *cceval.METRICS,
    *_OTHERS.split(),
    *(f"recorded_{name}" for name in (*cceval.METRICS, "insecure")),
}


def is_reserved(name: str) -> bool:
    return name in _RESERVED


def users_renamed(name: str) -> str:
    return f"recorded_{name}" if name in OUTPUT_SCORES else f"input_{name}"


def ours_renamed(name: str) -> str:
    return f"inspector_{name}"
