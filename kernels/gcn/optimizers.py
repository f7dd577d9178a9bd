"""Two ways to step down a gradient. Each changes its `weights` in place, as PyTorch's do."""

import math

import numpy as np


class Adam:
    """w ← w − rate·m̂ / (√v̂ + ε), where m and v are running means of the gradient and of its square."""

    def __init__(self, weights: np.ndarray, rate: float, decay: float = 0.0) -> None:
        self.weights = weights
        self.rate = rate
        self.decay = decay
        self.steps = 0
        self.mean = np.zeros_like(weights)
        self.square = np.zeros_like(weights)

    def step(self, gradient: np.ndarray) -> None:
        self.steps += 1
        if self.decay:
            gradient = gradient + self.decay * self.weights
        self.mean += 0.1 * (gradient - self.mean)
        self.square += 0.001 * (gradient * gradient - self.square)
        # Both means start at zero, and these two numbers make up for that.
        mean_share = 1 - 0.9**self.steps
        root_share = math.sqrt(1 - 0.999**self.steps)
        self.weights -= self.rate * root_share / mean_share * self.mean / (np.sqrt(self.square) + 1e-8 * root_share)


class Momentum:
    """v ← 0.9·v + gradient, then w ← w − rate·v."""

    def __init__(self, weights: np.ndarray, rate: float) -> None:
        self.weights = weights
        self.rate = rate
        self.velocity = np.zeros_like(weights)

    def step(self, gradient: np.ndarray) -> None:
        self.velocity *= 0.9
        self.velocity += gradient
        self.weights -= self.rate * self.velocity
