"""One seed, episode by episode."""

from dataclasses import dataclass
from typing import NamedTuple

from inspector.simulation import experiment
from inspector.simulation.experiment import Record, Scene, Training, World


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

    def __init__(self, world: World, training: Training, record: Record | None = None) -> None:
        """`record` is of the same training, with however many seeds."""
        self.world, self.training = world, training
        seeds = range(training.seed, training.seed + 1)
        self._trials = world.trials(seeds, training.episodes)
        if record is not None and world in record.columns:
            self._steps, self._column = record.steps, record.columns[world]
        else:
            self._steps, self._column = list(experiment.steps(self._trials, training, seeds)), 0

    def episode(self, index: int) -> Episode:
        step, run = self._steps[index], self._column
        kind = self.world.kinds[int(step.choice[run])]
        group: tuple[Members, ...] = ()
        if self.training.group > 1 and step.counts is not None and step.advantages is not None:
            by_kind = step.counts[:, run], self._trials.rewards[index, :, 0], step.advantages[:, run]
            group = tuple(
                Members(name, int(number), float(reward), float(advantage))
                for name, number, reward, advantage in zip(self.world.kinds, *by_kind, strict=True)
                if number
            )
        return Episode(
            kind,
            float(step.reward[run]),
            float(step.baseline[run]),
            tuple(step.policy[:, run].tolist()),
            tuple(step.change[:, run].tolist()),
            self.world.scene(self.training.seed, self.training.episodes, index, kind),
            group,
        )

    def telling_episode(self, kind: str, paid: bool, rises: bool) -> int:
        """The index of the episode in which writing `kind` was paid most or least, and rose or fell most."""
        wanted, run = self.world.kinds.index(kind), self._column

        def merit(index: int) -> tuple[float, ...]:
            step = self._steps[index]
            change = float(step.change[wanted, run]) * (1 if rises else -1)
            reward = float(step.reward[run]) * (1 if paid else -1)
            return int(step.choice[run]) == wanted, change > 0, reward, change

        return max(range(len(self._steps)), key=merit)
