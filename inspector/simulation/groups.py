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


def kl_gradient(policy: Floats, moved: Floats) -> Floats:
    """Of KL(policy || start), where the preferences have `moved` since the start."""
    return np.asarray(policy * (moved - (policy * moved).sum(axis=0)))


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
    for earnings, chance in zip(rewards, luck, strict=True):
        policy = softmax(preferences)
        counts = np.empty_like(policy)
        choice, reached, left = np.zeros(count, dtype=np.intp), np.zeros(count, dtype=real), np.uint8(size)
        for kind, share in enumerate(policy[:-1]):
            reached += share
            beyond = (reached <= chance).view(np.uint8)
            later = beyond.sum(axis=0, dtype=np.uint8)
            counts[kind], left = left - later, later
            choice += beyond[0]
        counts[-1] = left
        shares = counts / size
        reward = earnings.take(choice * count + runs)
        # Measured from one member's reward, so that equal rewards give exactly 0 and no rounding to amplify.
        centred = earnings - reward
        above = (shares * centred).sum(axis=0)
        centred -= above
        variance = (shares * centred * centred).sum(axis=0)
        baseline, idle = reward + above, variance == 0
        if algorithm == "reinforce":
            baseline, running = running, running + baseline_step * (baseline - running)
            advantages = earnings - baseline
        elif algorithm == "rloo":
            advantages = centred * (size / (size - 1))
        else:
            advantages = centred / np.sqrt(variance + idle)
        change = shares * advantages
        if algorithm == "reinforce":  # The others' advantages sum to 0.
            change -= policy * change.sum(axis=0)
        if kl:
            change -= kl * kl_gradient(policy, preferences - first)
        change *= learning_rate
        yield Step(preferences, policy, baseline, choice, reward, change, counts, advantages, idle)
        preferences = preferences + change
