"""Q(question, case): the chance that a plan made with this case in view succeeds. Two layers, trained online."""

from typing import Self

import numpy as np
from safetensors.numpy import load, save

from agent.models.embeddings import Vectors

HIDDEN = 32
RATE = 0.02
DECAY = 1e-3


class QFunction:
    def __init__(self, weights: dict[str, Vectors]) -> None:
        self._weights = weights

    @classmethod
    def fresh(cls, dimensions: int) -> Self:
        random, inputs = np.random.default_rng(0), 3 * dimensions
        weights = {
            "hidden": random.normal(0, 0.5 * inputs**-0.5, (inputs, HIDDEN)),
            "hidden_bias": np.zeros(HIDDEN),
            "output": random.normal(0, HIDDEN**-0.5, HIDDEN),
            "output_bias": np.zeros(1),
        }
        return cls({name: array.astype(np.float32) for name, array in weights.items()})

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        return cls({name: array.copy() for name, array in load(stored).items()})

    def to_bytes(self) -> bytes:
        return save(self._weights)

    def __call__(self, questions: Vectors, cases: Vectors) -> Vectors:
        return self._forward(_features(questions, cases))[1]

    def update(self, questions: Vectors, cases: Vectors, rewards: Vectors) -> None:
        """One gradient step on the cross-entropy between Q and the rewards."""
        inputs = _features(questions, cases)
        hidden, q = self._forward(inputs)
        error = (q - rewards) / len(rewards)
        back = np.outer(error, self._weights["output"]) * (hidden > 0)
        slopes = {
            "hidden": inputs.T @ back,
            "hidden_bias": back.sum(0),
            "output": error @ hidden,
            "output_bias": error.sum(),
        }
        for name, slope in slopes.items():
            self._weights[name] -= RATE * (slope + DECAY * self._weights[name])

    def _forward(self, inputs: Vectors) -> tuple[Vectors, Vectors]:
        weights = self._weights
        hidden = np.maximum(inputs @ weights["hidden"] + weights["hidden_bias"], 0)
        return hidden, (1 + np.tanh((hidden @ weights["output"] + weights["output_bias"]) / 2)) / 2


def _features(questions: Vectors, cases: Vectors) -> Vectors:
    """Unit vectors scaled to entries of about 1. Their product lets the first layer learn cosine itself."""
    scale = cases.shape[1] ** 0.5
    questions, cases = np.broadcast_to(questions, cases.shape) * scale, cases * scale
    return np.hstack([questions, cases, questions * cases])
