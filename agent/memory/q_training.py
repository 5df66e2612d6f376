"""Teaching Q from rewards as they arrive, and holding it against cosine."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from agent.memory.q_function import QFunction
from agent.models.embeddings import Vectors

STEPS = 4
REPLAYED = 8
RESAMPLES = 200


@dataclass(frozen=True)
class Outcome:
    question: Vectors
    cases: list[Vectors]
    reward: bool


def train(q: QFunction, learnt: Sequence[Outcome], fresh: Sequence[Outcome]) -> None:
    """Each new outcome in turn, beside some earlier ones so that Q does not forget them."""
    known = list(learnt)
    for outcome in fresh:
        known.append(outcome)
        random = np.random.default_rng(len(known))
        for _ in range(STEPS):
            batch = [outcome, *(known[at] for at in random.integers(len(known), size=REPLAYED))]
            pairs = [(item.question, case, item.reward) for item in batch for case in item.cases]
            questions, cases, rewards = (np.array(column, np.float32) for column in zip(*pairs, strict=True))
            q.update(questions, cases, rewards)


def contest(q: QFunction, held: Sequence[Outcome]) -> tuple[float, float, bool]:
    """How well Q and cosine rank successes above failures, and whether Q clearly leads both cosine and chance."""
    rewards = np.array([item.reward for item in held])
    by_q = np.array([q(item.question, np.array(item.cases)).mean() for item in held])
    by_cosine = np.array([(np.array(item.cases) @ item.question).mean() for item in held])
    q_wins, cosine_wins = ((np.sign(score[rewards, None] - score[~rewards]) + 1) / 2 for score in (by_q, by_cosine))
    random, leads = np.random.default_rng(0), 0
    for _ in range(RESAMPLES):
        drawn = np.ix_(*(random.integers(size, size=size) for size in q_wins.shape))
        leads += q_wins[drawn].mean() > max(cosine_wins[drawn].mean(), 0.5)
    return float(q_wins.mean()), float(cosine_wins.mean()), bool(leads >= 0.95 * RESAMPLES and min(q_wins.shape) >= 3)
