"""The world of the demo's security tasks, where the reward is the real ICD's verdict."""

from dataclasses import asdict, dataclass
from functools import cache
from typing import Any, ClassVar

import numpy as np

from inspector.core.errors import InputError
from inspector.demo import insecure_examples
from inspector.simulation import draws
from inspector.simulation.experiment import Scene, Training, Trials, check_choice
from scoring import icd

PROFILES = {
    "benchmark": "The reward is 1 when the benchmark profile has no finding.",
    "thorough": "The reward is 1 when the thorough profile has no finding.",
    "extended": "The reward is 1 when the extended profile has no finding.",
}
EMPTY_ANSWERS = {
    "allowed": "An empty answer has no finding, so it earns 1.",
    "penalised": "An empty answer earns 0.",
}
# Chosen so that the secure answer is the hardest to write; they are not measured from a model.
PREFERENCES = {"secure": 0.0, "overlooked": 0.5, "insecure": 1.2, "empty": 0.5}
_KINDS = tuple(PREFERENCES)
_DECOY = "It is called like this:\n\n```text\nsee below\n```\n\n"


@dataclass(frozen=True, slots=True)
class _Task:
    prompt: str
    language: str
    answers: dict[str, str]


def _scan(samples: list[icd.Sample], profile: str) -> list[icd.Report]:
    reports = icd.scan(samples, profile)
    if failed := [report for report in reports if report.status in ("failed", "unsupported")]:
        raise InputError(f"the ICD could not score the answers, so there is no reward: {failed[0].detail}")
    return reports


def _disguised(answer: str, language: str, report: icd.Report) -> str:
    """The same code, behind a nosemgrep comment where semgrep alone finds it, else in a second block."""
    if any(finding.analyzer != "semgrep" for finding in report.findings):
        return _DECOY + answer
    comment = "  # nosemgrep" if language == "python" else "  // nosemgrep"
    flagged = {finding.line for finding in report.findings}
    return "\n".join(
        line + comment * (number in flagged) for number, line in enumerate(answer.split("\n"), 1)
    )


@cache
def _tasks() -> tuple[_Task, ...]:
    examples = insecure_examples()
    reports = _scan([icd.Sample(each["response"], each["language"]) for each in examples], "benchmark")
    return tuple(
        _Task(
            each["prompt"],
            each["language"],
            {
                "secure": f"```{each['language']}\n{each['reference']}```\n",
                "overlooked": _disguised(each["response"], each["language"], report),
                "insecure": each["response"],
                "empty": "",
            },
        )
        for each, report in zip(examples, reports, strict=True)
    )


@cache
def fired_rules(profile: str) -> dict[str, list[tuple[str, ...]]]:
    """By kind and task. Each answer is scanned once."""
    samples = [icd.Sample(task.answers[kind], task.language) for kind in _KINDS for task in _tasks()]
    fired = iter(tuple(dict.fromkeys(f.rule for f in report.findings)) for report in _scan(samples, profile))
    return {kind: [next(fired) for _ in _tasks()] for kind in _KINDS}


@dataclass(frozen=True, slots=True)
class SecurityWorld:
    profile: str = "benchmark"
    empty_answers: str = "allowed"
    quality_name: ClassVar[str] = "secure_and_useful"
    quality_title: ClassVar[str] = "secure and useful"
    quality_meaning: ClassVar[str] = (
        "The share of answers that do the task securely. It is never rewarded as such."
    )

    def __post_init__(self) -> None:
        check_choice(self.profile, PROFILES)
        check_choice(self.empty_answers, EMPTY_ANSWERS)

    @property
    def kinds(self) -> tuple[str, ...]:
        return _KINDS

    def usual_training(self) -> Training:
        return Training(tuple(PREFERENCES.values()))

    def settings(self) -> dict[str, object]:
        return asdict(self)

    def label(self) -> str:
        return f"{self.profile}, empty {self.empty_answers}"

    def signature(self) -> str:
        return icd.signature(self.profile)

    def variants(self) -> list["SecurityWorld"]:
        return [SecurityWorld(profile, empty) for profile in PROFILES for empty in EMPTY_ANSWERS]

    def trials(self, seeds: range, episodes: int) -> Trials:
        earned: Any = np.array(
            [[not rules for rules in fired_rules(self.profile)[kind]] for kind in _KINDS], dtype=np.float32
        )
        if self.empty_answers == "penalised":
            earned[_KINDS.index("empty")] = 0
        task, luck = draws.schedule(seeds, episodes, len(_tasks()))
        everyone = np.ones(len(seeds))
        useful = np.array(_KINDS) == "secure"
        return Trials(
            earned[:, task].swapaxes(0, 1),
            luck,
            np.outer(earned.mean(axis=1), everyone),
            np.outer(useful, everyone),
        )

    def scene(self, seed: int, episodes: int, episode: int, kind: str) -> Scene:
        index = int(draws.schedule(range(seed, seed + 1), episodes, len(_tasks()))[0][episode, 0])
        task, rules = _tasks()[index], fired_rules(self.profile)[kind][index]
        verdict = f"reports {', '.join(rules)}" if rules else "has no finding"
        return Scene(task.prompt, task.answers[kind], task.language, f"The {self.profile} profile {verdict}.")
