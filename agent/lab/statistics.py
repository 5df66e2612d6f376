"""Bootstrap intervals, and paired differences."""

from collections.abc import Sequence
from dataclasses import dataclass

RESAMPLES = 2000
# With fewer differing pairs, even all of them on one side happens by chance more than once in 20 times.
LEAST_DIFFERING = 6


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float
    high: float
    n: int


@dataclass(frozen=True)
class Difference:
    of: str
    against: str
    gain: Estimate
    significant: bool


def estimate(values: Sequence[float], seed: int = 0) -> Estimate:
    """The mean, with its 95% percentile interval."""
    import numpy as np

    if not values:
        return Estimate(0.0, 0.0, 0.0, 0)
    sample, random = np.array(values), np.random.default_rng(seed)
    means = [sample[random.integers(len(sample), size=(100, len(sample)))].mean(1) for _ in range(RESAMPLES // 100)]
    mean, (low, high) = float(sample.mean()), np.percentile(means, [2.5, 97.5])
    return Estimate(mean, min(float(low), mean), max(float(high), mean), len(values))


def difference(of: str, against: str, pairs: Sequence[tuple[float, float]], seed: int = 0) -> Difference:
    gains = [own - other for own, other in pairs]
    gain = estimate(gains, seed)
    enough = sum(value != 0 for value in gains) >= LEAST_DIFFERING
    return Difference(of, against, gain, enough and not gain.low <= 0 <= gain.high)
