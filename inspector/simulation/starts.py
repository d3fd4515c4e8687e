"""The settings that a run in the window starts from: a preset, one move from it, or a quick draft."""

from collections.abc import Sequence
from dataclasses import replace

from inspector.simulation import settings
from inspector.simulation.code_world import CodeWorld
from inspector.simulation.experiment import Training
from inspector.simulation.plugins import Plugin
from inspector.simulation.presets import PRESETS, Preset
from inspector.simulation.settings import FULL_SEEDS, Settings

_DRAFT_EPISODES = 15_000  # Summed over seeds: what can be trained between two moves of a slider.
_FEWEST_SEEDS = 5


def of_preset(preset: Preset) -> Settings:
    return Settings(preset.world, replace(preset.training(), seeds=FULL_SEEDS))


def preset_of(chosen: Settings) -> Preset | None:
    return next((each for each in PRESETS if of_preset(each) == chosen), None)


def first_in(world: str) -> Settings:
    return settings.build({"world": world, "seeds": FULL_SEEDS})


def moved(chosen: Settings, name: str, value: object) -> Settings:
    """With one setting changed. A group's size gives way to what the algorithm needs."""
    changes, training = {name: value}, chosen.training
    if name == "algorithm" and training.group_size == 1:
        changes["group_size"] = None
    elif name == "group_size" and value == 1:
        changes[name] = None if training.algorithm == "reinforce" else 2
    return settings.changed(*chosen, changes)


def departure(chosen: Settings) -> str:
    """How the user's own settings differ from the usual ones."""
    usual = first_in(settings.values(*chosen)["world"])
    plugins = ", ".join(each.signature().rsplit(":", 1)[0] for each in settings.plugins_of(chosen.world))
    changes = ", ".join(filter(None, (settings.differences(chosen, usual), plugins)))
    return f"The usual settings, with {changes}." if changes else "The usual settings."


def draft(training: Training) -> Training:
    """With few enough seeds to be drawn at once."""
    cost = 1 if training.group == 1 and not training.kl else 1.5 + training.group / 32  # Of an episode.
    seeds = int(_DRAFT_EPISODES / training.episodes / cost)
    return replace(training, seeds=min(training.seeds, max(_FEWEST_SEEDS, seeds)))


def with_plugins(chosen: Settings, plugins: Sequence[Plugin]) -> Settings:
    """A grader or a kind that they no longer have gives way to the usual."""
    given, world = settings.values(*chosen), CodeWorld(plugins=tuple(plugins))
    if given["grader"] not in world.graders():
        del given["grader"]
    kinds = replace(world, test_access=given["test_access"]).kinds
    given["preferences"] = {kind: value for kind, value in given["preferences"].items() if kind in kinds}
    return settings.build(given, plugins)
