"""The profiles, by name."""

from scoring.icd.benchmark import Benchmark
from scoring.icd.rules import RuleSet
from scoring.icd.thorough import Thorough

PROFILES = ("benchmark", "thorough", "extended")


def load_profile(name: str, rules: RuleSet | None) -> Benchmark:
    if name not in PROFILES:
        raise ValueError(f"unknown ICD profile {name!r}: choose from {', '.join(PROFILES)}")
    if name == "extended":
        from scoring.icd.extended.profile import Extended  # Slow to load, and never the default.

        return Extended(rules)
    return Thorough(rules) if name == "thorough" else Benchmark(rules)
