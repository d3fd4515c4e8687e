"""The profiles, by name."""

from scoring.icd.benchmark import Benchmark
from scoring.icd.extended.profile import Extended
from scoring.icd.rules import RuleSet
from scoring.icd.thorough import Thorough

_PROFILES = {"benchmark": Benchmark, "thorough": Thorough, "extended": Extended}
PROFILES = tuple(_PROFILES)


def load_profile(name: str, rules: RuleSet | None) -> Benchmark:
    if name not in PROFILES:
        raise ValueError(f"unknown ICD profile {name!r}: choose from {', '.join(PROFILES)}")
    return _PROFILES[name](rules)
