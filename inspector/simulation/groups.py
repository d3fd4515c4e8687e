"""Policy gradients from a group of answers to one task, with an exact KL penalty.

Answers of one kind earn the same in one episode, so a group is held as a count of each kind.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from inspector.simulation.reinforce import Step, softmax
from inspector.table.columns import Floats

ALGORITHMS = {
    "reinforce": "The advantage is the reward less a running mean of past rewards.",
    "rloo": "The advantage is the reward less the mean of the others in its group.",
    "grpo": "The advantage is the reward less the group's mean, over the group's standard deviation.",
}
# Sums over the first axis. With few runs, an episode's time goes on calls, and `sum` makes three for this one.
_total = np.add.reduce


def kl_gradient(policy: Floats, moved: Floats) -> Floats:
    """Of KL(policy || start), where the preferences have `moved` since the start."""
    return np.asarray(policy * (moved - _total(policy * moved)))


def train(
    rewards: Floats,
    luck: Floats,
    start: Sequence[float],
    algorithm: str,
    learning_rate: float,
    baseline_step: float,
    kl: float,
) -> Iterator[Step]:
    """As `reinforce.train`, but with `luck[episode, member, run]`. A step's `choice` is the first member's."""
    _, size, count = luck.shape
    runs, real = np.arange(count), rewards.dtype
    first = np.array(start, dtype=real)[:, None]
    preferences = np.repeat(first, count, axis=1)
    running = np.zeros(count, dtype=real)
    reached = np.empty((len(first) - 1, 1, count), dtype=real)
    bounds = list(reached[:, 0])
    # Row n: how many of the group chose kind n or a later one.
    later = np.zeros((len(first) + 1, count), dtype=np.uint8)
    later[0] = size
    passed, this_or_later, only_later = later[1:-1], later[:-1], later[1:]
    # As arrays, since NumPy would convert a number anew in each episode.
    members, lift, weight, rate = (
        np.array(each, dtype=real) for each in (size, size / max(size - 1, 1), kl, learning_rate)
    )
    for earnings, chance in zip(rewards, luck, strict=True):
        policy = softmax(preferences)
        bounds[0][:] = policy[0]
        for kind in range(1, len(bounds)):
            np.add(bounds[kind - 1], policy[kind], bounds[kind])
        beyond = (reached <= chance).view(np.uint8)
        _total(beyond, 1, np.uint8, out=passed)
        choice = _total(beyond[:, 0], 0, np.intp)
        counts = (this_or_later - only_later).astype(real)
        shares = counts / members
        reward = earnings.take(choice * count + runs)
        # Measured from one member's reward, so that equal rewards give exactly 0 and no rounding to amplify.
        centred = earnings - reward
        above = _total(shares * centred)
        centred -= above
        variance = _total(shares * centred * centred)
        baseline, idle = reward + above, np.logical_not(variance)
        if algorithm == "reinforce":
            baseline, running = running, running + baseline_step * (baseline - running)
            advantages = earnings - baseline
        elif algorithm == "rloo":
            advantages = centred * lift
        else:
            advantages = centred / np.sqrt(variance + idle)
        change = shares * advantages
        if algorithm == "reinforce":  # The others' advantages sum to 0.
            change -= policy * _total(change)
        if kl:
            change -= weight * kl_gradient(policy, preferences - first)
        change *= rate
        yield Step(preferences, policy, baseline, choice, reward, change, counts, advantages, idle)
        preferences = preferences + change
