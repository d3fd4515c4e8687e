"""One seed, episode by episode."""

from dataclasses import dataclass

from inspector.simulation import experiment
from inspector.simulation.experiment import Scene, Training, World


@dataclass(frozen=True, slots=True)
class Episode:
    kind: str
    reward: float
    baseline: float
    policy: tuple[float, ...]
    change: tuple[float, ...]
    scene: Scene


class Replay:
    """The first of a training's seeds."""

    def __init__(self, world: World, training: Training) -> None:
        self.world, self.training = world, training
        self._seeds = range(training.seed, training.seed + 1)
        self._steps = list(experiment.steps(world.trials(self._seeds, training.episodes), training))

    def episode(self, index: int) -> Episode:
        step = self._steps[index]
        kind = self.world.kinds[int(step.choice[0])]
        return Episode(
            kind,
            float(step.reward[0]),
            float(step.baseline[0]),
            tuple(step.policy[:, 0].tolist()),
            tuple(step.change[:, 0].tolist()),
            self.world.scene(self.training.seed, self.training.episodes, index, kind),
        )
