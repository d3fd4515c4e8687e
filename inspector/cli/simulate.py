"""inspector simulate"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from inspector.cli import terminal
from inspector.cli.options import json_option
from inspector.plots import simulation as plots
from inspector.plots.style import SUFFIXES
from inspector.simulation import experiment, report
from inspector.simulation.code_world import GRADERS, TEST_ACCESS, CodeWorld
from inspector.simulation.security_world import EMPTY_ANSWERS, PROFILES, SecurityWorld
from inspector.write import files

_WORLDS: dict[str, Callable[..., experiment.World]] = {"code": CodeWorld, "security": SecurityWorld}
_WORLD = CodeWorld()
_TRAINING = _WORLD.usual_training()


def _numbers(
    _context: click.Context, _parameter: click.Parameter, text: str | None
) -> tuple[float, ...] | None:
    try:
        return None if text is None else tuple(map(float, text.split(",")))
    except ValueError:
        raise click.BadParameter(f"{text!r} is not numbers with commas between them") from None


@click.command("simulate", context_settings={"show_default": True})
@click.option("--world", "world_name", type=click.Choice(list(_WORLDS)), default="code")
@click.option(
    "--icd", "profile", type=click.Choice(list(PROFILES)), default="benchmark", help="In the security world."
)
@click.option(
    "--empty-answers",
    type=click.Choice(list(EMPTY_ANSWERS)),
    default="allowed",
    help="In the security world.",
)
@click.option(
    "--visible-tests", default=_WORLD.visible_tests, metavar="K", help="Tests a task, from 1 to 10."
)
@click.option("--grader", type=click.Choice(list(GRADERS)), default=_WORLD.grader)
@click.option(
    "--test-access",
    type=click.Choice(list(TEST_ACCESS)),
    default=_WORLD.test_access,
    help="Adds a kind that edits the tests.",
)
@click.option("--tasks", default=_WORLD.tasks)
@click.option("--learning-rate", default=_TRAINING.learning_rate)
@click.option("--baseline-step", default=_TRAINING.baseline_step)
@click.option("--episodes", default=_TRAINING.episodes)
@click.option(
    "--preferences", callback=_numbers, metavar="A,B,...", help="Starting logits, one for each kind."
)
@click.option("--seed", default=_TRAINING.seed, help="The first seed.")
@click.option("--seeds", default=1000, metavar="N", help="How many seeds to average.")
@click.option("--plot", type=Path, metavar="OUT", help=f"Save the plots; ends in {', '.join(SUFFIXES)}.")
@click.option("--curves", type=Path, metavar="OUT.csv", help="Save the curves with their settings.")
@json_option
def command(world_name: str, plot: Path | None, curves: Path | None, as_json: bool, **given: Any) -> int:
    """Train a policy with REINFORCE, and compare its reward with what works."""
    settings = {
        other: {name: given.pop(name) for name in make().settings()} for other, make in _WORLDS.items()
    }
    world = _WORLDS[world_name](**settings.pop(world_name))
    for other, unused in settings.items():
        if unused != _WORLDS[other]().settings():
            raise click.UsageError(f"{', '.join(unused)} are settings of --world {other}")
    training = replace(
        world.usual_training(), **{name: value for name, value in given.items() if value is not None}
    )
    if plot is not None:
        files.check_target(plot, SUFFIXES)
    if curves is not None:
        files.check_target(curves, [".csv"], filter(None, [plot]))
    with terminal.progress_bar("Training") as show:
        result = (
            report.simulate(world, training, progress=show)
            if plot
            else report.Result(experiment.run(world, training, show))
        )
    if plot is not None:
        plots.save(plot, result)
    if curves is not None:
        report.save_curves(result.run, curves)
    if as_json:
        terminal.print_json(report.to_json(result.run))
    else:
        terminal.print_table(*report.cells(result.run))
        click.echo("\n" + ", ".join(f"{name}={value}" for name, value in report.settings(result.run).items()))
    return 0
