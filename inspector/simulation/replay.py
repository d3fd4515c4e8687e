"""One seed, episode by episode."""

from dataclasses import dataclass
from typing import NamedTuple

from inspector.simulation import experiment
from inspector.simulation.experiment import Scene, Training, World


class Members(NamedTuple):
    """The answers of one kind in a group."""

    kind: str
    number: int
    reward: float
    advantage: float


@dataclass(frozen=True, slots=True)
class Episode:
    """`kind`, `reward` and `scene` are of the group's first answer; `change` comes of the whole group."""

    kind: str
    reward: float
    baseline: float  # The running mean for REINFORCE, otherwise the group's mean.
    policy: tuple[float, ...]
    change: tuple[float, ...]
    scene: Scene
    group: tuple[Members, ...] = ()  # Empty for a group of one.


class Replay:
    """The first of a training's seeds."""

    def __init__(self, world: World, training: Training) -> None:
        self.world, self.training = world, training
        seeds = range(training.seed, training.seed + 1)
        self._trials = world.trials(seeds, training.episodes)
        self._steps = list(experiment.steps(self._trials, training, seeds))

    def episode(self, index: int) -> Episode:
        step = self._steps[index]
        kind = self.world.kinds[int(step.choice[0])]
        group: tuple[Members, ...] = ()
        if self.training.group > 1 and step.counts is not None and step.advantages is not None:
            by_kind = (
                each[:, 0].tolist() for each in (step.counts, self._trials.rewards[index], step.advantages)
            )
            group = tuple(
                Members(name, int(number), reward, advantage)
                for name, number, reward, advantage in zip(self.world.kinds, *by_kind, strict=True)
                if number
            )
        return Episode(
            kind,
            float(step.reward[0]),
            float(step.baseline[0]),
            tuple(step.policy[:, 0].tolist()),
            tuple(step.change[:, 0].tolist()),
            self.world.scene(self.training.seed, self.training.episodes, index, kind),
            group,
        )

    def telling_episode(self, kind: str | None = None, paid: bool = True) -> int:
        """The index of the episode in which writing `kind` was best paid and most reinforced, or else least.

        With no kind, it is the one whose reward most overstates what works.
        """

        def merit(index: int) -> tuple[float, ...]:
            step = self._steps[index]
            choice, reward = int(step.choice[0]), float(step.reward[0])
            change, sign = float(step.change[choice, 0]), 1 if paid else -1
            if kind is None:
                return reward - float(self._trials.mean_quality[choice, 0]), change
            return self.world.kinds[choice] == kind, sign * change > 0, sign * reward, sign * change

        return max(range(len(self._steps)), key=merit)
