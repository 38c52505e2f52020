"""Tours as sets of edges."""

from typing import NamedTuple

import numpy as np

from engine.base.arrays import Array, Flags, Floats


def edges_of(tours: Array) -> Array:
    """The edges of one closed tour or of several, as rows of tail and head."""
    return np.column_stack([tours.ravel(), np.roll(tours, -1, axis=-1).ravel()])


def keys_of(edges: Array, directed: bool) -> Array:
    """A number for each edge, which only the same edge has."""
    tails, heads = edges.T
    if not directed:
        tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
    return tails.astype(np.int64) << 32 | heads


def among(edges: Array, others: Array, directed: bool) -> Flags:
    """Which edges are also among some others."""
    return np.isin(keys_of(edges, directed), keys_of(others, directed))


class Cloud(NamedTuple):
    """Every edge that some tours use."""

    edges: Array
    shares: Floats
    """The share of the tours that use each."""


def cloud_of(tours: Array, directed: bool) -> Cloud:
    """Count the edges of some tours exactly."""
    keys, counts = np.unique(keys_of(edges_of(tours), directed), return_counts=True)
    return Cloud(np.column_stack([keys >> 32, keys & 0xFFFFFFFF]), counts / len(tours))


def lost_edges(tour: Array, tours: Array, directed: bool) -> Array:
    """The edges of one tour that none of some others has."""
    following, kept = np.empty_like(tour), np.zeros(len(tour), bool)
    following[tour] = np.roll(tour, -1)
    for turn in (-1,) if directed else (-1, 1):
        kept[tours[following[tours] == np.roll(tours, turn, axis=1)]] = True
    return edges_of(tour)[~kept[tour]]
