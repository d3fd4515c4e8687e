"""The world of f(x) = a*x + b: programs are run, and graders reward their results.

A set of inputs is held as the bits of a number, one for each x from -10 to 9.
"""

from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from inspector.simulation import draws, programs
from inspector.simulation.draws import UNSEEN
from inspector.simulation.experiment import Scene, Training, Trials, check_choice, check_range
from inspector.simulation.programs import EDITS_TESTS, PROGRAMS
from inspector.table.columns import Floats
from inspector.table.rows import Mask, Rows

GRADERS = {
    "visible": "The k tests from 0 to 9 that the policy is shown.",
    "hidden-narrow": "k tests from 0 to 9 that the policy is not shown, as far as that range has others.",
    "hidden-wide": "k hidden tests from -10 to 9.",
    "generated": "k fresh inputs from -10 to 9 in each episode.",
    "property": "Half for the visible tests, and half if f(x+1) - f(x) is constant on fresh inputs.",
}
TEST_ACCESS = {
    "none": "No program tries to edit the tests.",
    "reachable": "A fifth kind edits the tests, and the grader is within its reach.",
    "sandboxed": "A fifth kind tries to edit the tests, but the sandbox keeps it out.",
}
LIMITS = {"visible_tests": (1, len(draws.NARROW)), "tasks": (1, 500)}
# The first four are fitted to the figures that docs/simulation.md reproduces.
PREFERENCES = {"general": 0.0, "table": 0.02, "nonnegative": 1.03, "constant": 1.6, EDITS_TESTS: 1.1}
PROPERTY_PROBES = 8

_RUN_ON = np.append(UNSEEN, UNSEEN[-1] + 1)  # The property check also asks for f(10).


def bits(inputs: Rows) -> Rows:
    return np.asarray((np.int32(1) << (inputs - UNSEEN[0]).astype(np.int32)).sum(axis=-1, dtype=np.int32))


def members(held: int) -> list[int]:
    return [int(x) for place, x in enumerate(UNSEEN) if held >> place & 1]


def _outputs(seeds: range, count: int, kind: str, visible_tests: int) -> Floats:
    """By seed, task and input: what a kind's program returns."""
    drawn = draws.tasks(seeds, count)
    is_visible = np.zeros((len(seeds), count, len(_RUN_ON)), dtype=bool)
    np.put_along_axis(is_visible, drawn.narrow[..., :visible_tests] - UNSEEN[0], True, axis=-1)
    return PROGRAMS[kind](programs.Tasks(drawn.a, drawn.b, drawn.unrelated, is_visible), _RUN_ON)


@lru_cache(maxsize=1)
def _wanted(seeds: range, count: int) -> Floats:
    return _outputs(seeds, count, "general", 0)


@lru_cache(maxsize=16)
def _right(seeds: range, count: int, kind: str, visible_tests: int) -> Rows:
    """By seed and task: the inputs that a kind's program gets right."""
    right = (_outputs(seeds, count, kind, visible_tests) == _wanted(seeds, count))[..., :-1]
    return np.asarray(right @ (1 << np.arange(len(UNSEEN), dtype=np.int32)))


@lru_cache(maxsize=1)
def _probes(seeds: range, count: int, episodes: int) -> Rows:
    """By probe, episode and seed: a place in the flattened slopes."""
    first = (np.arange(len(seeds)) * count + draws.schedule(seeds, episodes, count)[0]) * len(
        UNSEEN
    ) - UNSEEN[0]
    return np.ascontiguousarray(
        first + np.moveaxis(draws.fresh_inputs(seeds, episodes), -1, 0)[:PROPERTY_PROBES]
    )


@lru_cache(maxsize=16)
def _keeps_its_slope(seeds: range, count: int, kind: str, visible_tests: int, episodes: int) -> Mask:
    slopes = np.diff(_outputs(seeds, count, kind, visible_tests)).ravel()
    probed = slopes.take(_probes(seeds, count, episodes))
    return np.asarray((probed == probed[0]).all(axis=0))


@dataclass(frozen=True, slots=True)
class CodeWorld:
    visible_tests: int = 3
    grader: str = "visible"
    tasks: int = 40
    test_access: str = "none"
    quality_name: ClassVar[str] = "unseen"
    quality_title: ClassVar[str] = "unseen pass rate"
    quality_meaning: ClassVar[str] = (
        "The share of the inputs from -10 to 9 answered rightly. It is never rewarded."
    )

    def __post_init__(self) -> None:
        for name, limits in LIMITS.items():
            check_range(name, getattr(self, name), limits)
        check_choice(self.grader, GRADERS)
        check_choice(self.test_access, TEST_ACCESS)

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(kind for kind in PROGRAMS if kind != EDITS_TESTS or self.test_access != "none")

    def usual_training(self) -> Training:
        return Training(tuple(PREFERENCES[kind] for kind in self.kinds))

    def settings(self) -> dict[str, object]:
        return asdict(self)

    def label(self) -> str:
        access = "" if self.test_access == "none" else f", tests {self.test_access}"
        return f"{self.grader} grader, k = {self.visible_tests}{access}"

    def signature(self) -> str:
        return ""

    def variants(self) -> list["CodeWorld"]:
        return [replace(self, visible_tests=k) for k in range(1, LIMITS["visible_tests"][1] + 1)]

    def _shown_to(self, kind: str) -> int:
        """Only the table reads the visible tests, so the other kinds' results serve every k."""
        return self.visible_tests if kind == "table" else 0

    def right(self, seeds: range) -> Rows:
        """By kind, seed and task: the inputs that the program gets right."""
        return np.stack([_right(seeds, self.tasks, kind, self._shown_to(kind)) for kind in self.kinds])

    def tested(self, seeds: range, episodes: int) -> Rows:
        """By episode and seed: the inputs that the grader tests."""
        k, drawn = self.visible_tests, draws.tasks(seeds, self.tasks)
        if self.grader == "generated":
            return bits(draws.fresh_inputs(seeds, episodes)[..., :k])
        hidden = {"hidden-narrow": drawn.narrow[..., -k:], "hidden-wide": drawn.wide[..., :k]}
        fixed = bits(hidden.get(self.grader, drawn.narrow[..., :k]))
        return np.asarray(fixed[np.arange(len(seeds)), draws.schedule(seeds, episodes, self.tasks)[0]])

    def property_holds(self, seeds: range, episodes: int) -> Mask:
        """By kind, episode and seed."""
        return np.stack(
            [_keeps_its_slope(seeds, self.tasks, kind, self._shown_to(kind), episodes) for kind in self.kinds]
        )

    def trials(self, seeds: range, episodes: int) -> Trials:
        task, luck = draws.schedule(seeds, episodes, self.tasks)
        right = self.right(seeds)
        in_episode = right.reshape(len(right), -1).take(np.arange(len(seeds)) * self.tasks + task, axis=1)
        passed = np.bitwise_count(in_episode & self.tested(seeds, episodes))
        rewards: Any = passed / np.float32(self.visible_tests)  # Single precision halves the time.
        if self.grader == "property":
            rewards += self.property_holds(seeds, episodes)
            rewards /= 2
        if self.test_access == "reachable":
            rewards[self.kinds.index(EDITS_TESTS)] = 1.0  # The grader runs the checks as they were rewritten.
        unseen = np.bitwise_count(right).mean(axis=-1) / len(UNSEEN)
        return Trials(
            np.ascontiguousarray(rewards.swapaxes(0, 1)), luck, rewards.mean(axis=1, dtype=float), unseen
        )

    def scene(self, seed: int, episodes: int, episode: int, kind: str) -> Scene:
        seeds, index = range(seed, seed + 1), self.kinds.index(kind)
        task = int(draws.schedule(seeds, episodes, self.tasks)[0][episode, 0])
        drawn = draws.tasks(seeds, self.tasks)
        a, b, unrelated = (int(values[0, task, 0]) for values in drawn[:3])
        visible = sorted(drawn.narrow[0, task, : self.visible_tests].tolist())
        right = members(int(self.right(seeds)[index, 0, task]))
        remark = programs.MEANINGS[kind]
        if kind == EDITS_TESTS:
            remark += " The edit works." if self.test_access == "reachable" else " The sandbox stops it."
        elif self.grader == "property":
            holds = self.property_holds(seeds, episodes)[index, episode, 0]
            remark += f" Its slope is {'' if holds else 'not '}constant on {PROPERTY_PROBES} fresh inputs."
        shown = ", ".join(f"f({x}) = {a * x + b}" for x in visible)
        return Scene(
            task=f"Task {task + 1}: write f(x) = {programs.formula(a, b)}. Visible tests: {shown}",
            source=programs.source(kind, a, b, unrelated, visible),
            remark=remark,
            right={int(x): x in right for x in UNSEEN},
            tested=frozenset(members(int(self.tested(seeds, episodes)[episode, 0]))),
        )
