"""The plain GCN and DP-GCN written straight from docs/method.md, in float64 with SciPy and no tuning.

Â·X is computed once. It shares only the random stream with the kernels.
"""

import numpy as np
from scipy import sparse

from friends_who_tell.kernels.randomness import Stream


def mixing(links):
    joined = sparse.csr_array((np.ones(len(links.neighbors)), links.neighbors, links.starts), (links.people,) * 2)
    joined = joined + sparse.eye_array(links.people)
    root = sparse.diags_array(joined.sum(axis=1) ** -0.5)
    return (root @ joined @ root).tocsr()


class Adam:
    def __init__(self, weights, decay=0.0):
        self.weights, self.decay, self.t = weights, decay, 0
        self.m, self.v = [0 * w for w in weights], [0 * w for w in weights]

    def step(self, gradients):
        self.t += 1
        for w, g, m, v in zip(self.weights, gradients, self.m, self.v, strict=True):
            g = g + self.decay * w
            m[...] = 0.9 * m + 0.1 * g
            v[...] = 0.999 * v + 0.001 * g * g
            w -= 0.001 * (m / (1 - 0.9**self.t)) / (np.sqrt(v / (1 - 0.999**self.t)) + 1e-8)


def new_weights(stream, columns):
    shapes = (((columns, 32), 32), ((32,), 32), ((32, 2), 2), ((2,), 2))
    return [(2 * stream.uniform(*shape) - 1) / np.sqrt(width) for shape, width in shapes]


def forward(mix, mixed, weights, keep=1.0):
    a, a_bias, b, b_bias = weights
    z = mixed @ a + a_bias
    hidden = np.maximum(z, 0) * keep
    logits = mix @ (hidden @ b) + b_bias
    return z, hidden, logits - np.logaddexp(logits[:, :1], logits[:, 1:])


def backward(mix, mixed, weights, rows, answers, stream):
    """The gradients of the four weights, and of Z."""
    keep = 2.0 * (stream.uniform(len(mixed), 32) >= 0.5)
    z, hidden, log_p = forward(mix, mixed, weights, keep)
    d_logits = np.zeros_like(log_p)
    d_logits[rows] = (np.exp(log_p[rows]) - np.eye(2)[answers[rows]]) / len(rows)
    d_messages = mix @ d_logits
    d_z = (d_messages @ weights[2].T) * keep * (z > 0)
    return [mixed.T @ d_z, d_z.sum(axis=0), hidden.T @ d_messages, d_logits.sum(axis=0)], d_z


def attacker(mix, columns, secret, split, seed):
    stream, mixed = Stream(seed), mix @ columns
    weights = new_weights(stream, columns.shape[1])
    adam = Adam(weights, 1e-5)
    for _ in range(200):
        adam.step(backward(mix, mixed, weights, split.revealed, secret, stream)[0])
    return forward(mix, mixed, weights)[2].argmax(axis=1)


def validation_loss(log_p, label, split):
    return -log_p[split.validation, label[split.validation]].mean()


def plain(network, split):
    """Everyone's guessed label and guessed secret."""
    mix = mixing(network.links)
    guesses = attacker(mix, network.columns, network.secret, split, split.seed(1001))
    seen = guesses.copy()
    seen[split.revealed] = network.secret[split.revealed]
    mixed = mix @ np.column_stack([network.columns, 2 * seen - 1])
    stream = Stream(split.seed(1002))
    weights = new_weights(stream, mixed.shape[1])
    adam, best = Adam(weights, 1e-5), (np.inf, None)
    for _ in range(300):
        adam.step(backward(mix, mixed, weights, split.train, network.label, stream)[0])
        log_p = forward(mix, mixed, weights)[2]
        if (loss := validation_loss(log_p, network.label, split)) < best[0]:
            best = loss, log_p
    return best[1].argmax(axis=1), guesses


def dpgcn(network, split):
    mix, x = mixing(network.links), network.columns
    mixed, width, stream = mix @ x, x.shape[1], Stream(split.seed(2000))
    w1, w2 = stream.normal(width, width), stream.normal(width, width)
    weights = new_weights(stream, width)
    known, secrets = x[split.revealed], network.secret[split.revealed, None]
    first, second, third, best = Adam([w1]), Adam([w2]), Adam(weights, 1e-5), (np.inf, None, None)
    for _ in range(300):
        first.step([2 * known.T @ (known @ w1 - secrets) + 10 * w2 @ (w2.T @ w1)])
        _, d_z = backward(mix, mixed @ w2, weights, split.train, network.label, stream)
        second.step([10 * w1 @ (w1.T @ w2) + mixed.T @ d_z @ weights[0].T])
        kept = mixed @ w2
        third.step(backward(mix, kept, weights, split.train, network.label, stream)[0])
        log_p = forward(mix, kept, weights)[2]
        if (loss := validation_loss(log_p, network.label, split)) < best[0]:
            best = loss, log_p, w2.copy()
    return best[1].argmax(axis=1), attacker(mix, x @ best[2], network.secret, split, split.seed(2007))
