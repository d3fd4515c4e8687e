"""What a simulation plug-in is written with. It imports nothing heavy, as `inspector` offers it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from random import Random
from typing import Any

Program = Callable[..., float | None]
Inputs = Callable[[int, Random], Iterable[int]]


@dataclass(frozen=True, slots=True)
class WrittenKind:
    function: Program
    preference: float


@dataclass(frozen=True, slots=True)
class WrittenGrader:
    function: Inputs
    reward: Callable[[int, int], float]


def program_kind(function: Program | None = None, *, preference: float = 0.0) -> Any:
    """Makes `function(a, b, x)` a kind of program for the task f(x) = a*x + b, with a starting logit.

    A fourth parameter, if it has one, is told whether x is among the visible tests.
    """
    if function is None:
        return lambda function: WrittenKind(function, preference)
    return WrittenKind(function, preference)


def grader(
    function: Inputs | None = None,
    *,
    reward: Callable[[int, int], float] = lambda passed, total: passed / total,
) -> Any:
    """Makes `function(k, random)`, which gives the inputs to test, a grader that pays `reward(passed, total)`."""
    if function is None:
        return lambda function: WrittenGrader(function, reward)
    return WrittenGrader(function, reward)
