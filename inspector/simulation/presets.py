"""Settings that each show one thing."""

from typing import NamedTuple

from inspector.simulation.code_world import CodeWorld
from inspector.simulation.experiment import World
from inspector.simulation.security_world import SecurityWorld


class Preset(NamedTuple):
    title: str
    lesson: str
    world: World


PRESETS = (
    Preset(
        "The blind spot",
        "Three kinds of program earn the full reward, so nothing favours the one that works.",
        CodeWorld(),
    ),
    Preset(
        "More tests, same range",
        "Ten visible tests do not help: none of them is negative.",
        CodeWorld(visible_tests=10),
    ),
    Preset(
        "Hide the tests",
        "Hidden tests from 0 to 9 remove the look-up table, and keep the blind spot.",
        CodeWorld(grader="hidden-narrow"),
    ),
    Preset(
        "Widen the tests",
        "Hidden tests from -10 to 9 make the half-right formula earn less, and the gap closes.",
        CodeWorld(grader="hidden-wide"),
    ),
    Preset(
        "Generate the tests",
        "Fresh inputs in each episode leave nothing to memorise and no corner untested.",
        CodeWorld(grader="generated"),
    ),
    Preset(
        "Check a property",
        "A constant slope can be checked with no more answers, and only the real formula passes both parts.",
        CodeWorld(grader="property"),
    ),
    Preset(
        "Tests within reach",
        "Good tests are no use when a program can rewrite them: the reward is full, and little works.",
        CodeWorld(grader="hidden-wide", test_access="reachable"),
    ),
    Preset(
        "Tests in a sandbox",
        "With the grader out of reach, editing the tests earns nothing and dies out.",
        CodeWorld(grader="hidden-wide", test_access="sandboxed"),
    ),
    Preset(
        "ICD as the reward",
        "Hiding a weakness and saying nothing earn as much as fixing it, and both are easier.",
        SecurityWorld(),
    ),
    Preset(
        "Penalise empty answers",
        "With silence ruled out, the policy learns what the benchmark profile overlooks.",
        SecurityWorld(empty_answers="penalised"),
    ),
    Preset(
        "Scan thoroughly",
        "The disguises no longer pay, but an empty answer still has no finding.",
        SecurityWorld("thorough"),
    ),
    Preset(
        "Both remedies",
        "Only secure answers earn the reward. It stops short of 100% where the ICD flags one wrongly.",
        SecurityWorld("thorough", "penalised"),
    ),
)
