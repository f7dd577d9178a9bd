"""Measuring the picture of a class."""

import numpy as np

from friends_who_tell.kernels.teaching.boxes import cross
from friends_who_tell.kernels.teaching.picture import CARD, CORNER
from friends_who_tell.kernels.teaching.routes import trace


def clearance(routes, places):
    """The least distance from a link to a card that is not its own."""
    least = np.inf
    for pair, route in routes.items():
        offsets = trace(route)[:, None] - np.delete(places, pair, axis=0) @ [1, 1j]
        x, y = (np.abs(part) - side / 2 + CORNER for part, side in zip((offsets.real, offsets.imag), CARD, strict=True))
        least = min(least, np.hypot(x.clip(0), y.clip(0)).min() - CORNER)
    return least


def crossings(picture, links):
    """How often two links cross, outside the cards."""
    pieces, owners = [], []
    for link, pair in enumerate(zip(*links.pairs(), strict=True)):
        points = trace(picture.routes[pair])[::12]
        points = np.rint(64 * np.column_stack([points.real, points.imag])).astype(np.int64)
        pieces.append(np.stack([points[:-1], points[1:]], axis=1))
        owners += [link] * len(pieces[-1])
    pieces = np.vstack(pieces)
    middles = pieces.mean(axis=1) / 64
    shown = ~(2 * np.abs(middles[:, None] - picture.places) < CARD).all(axis=2).any(axis=1)
    pieces, owners, middles = pieces[shown], np.array(owners)[shown], middles[shown] @ [1, 1j]
    one, other = np.nonzero((np.abs(middles[:, None] - middles) < 30) & (owners[:, None] < owners))
    return int(cross(pieces[one, 0], pieces[one, 1], pieces[other, 0], pieces[other, 1]).sum())


def clustered(picture, pupils):
    """The share of pupils who are nearer to the middle of their own club than to any other's."""
    middles = np.array([picture.places[pupils.club == club].mean(axis=0) for club in range(pupils.clubs)])
    return np.mean(((picture.places[:, None] - middles) ** 2).sum(axis=2).argmin(axis=1) == pupils.club)
