"""How many tours of a population use each edge, and what a change does to their entropy."""

from typing import NamedTuple

import numpy as np

from engine.base.arrays import CITY, SIGNED, Array, Floats
from engine.base.kernels import inline, kernel

_SLOTS = 64


class Frequencies(NamedTuple):
    """Edge counts. Each city has a few slots, which its edges share by a hash of the far end.

    A population has only a few edges at each city, so the counts are seldom too high, and
    looking one up needs no search.
    """

    counts: Array
    rises: Floats
    """What the entropy gains when an edge's count goes from each number to the next."""
    directed: bool


def count_edges(tours: Array, directed: bool) -> Frequencies:
    """The frequencies of a population's edges."""
    shares = np.arange(1, len(tours) + 2) / len(tours)
    rises = np.diff(-shares * np.log(shares), prepend=0.0)
    return Frequencies(_count(tours, directed), rises, directed)


@inline
def _slot(a: int, b: int, directed: bool) -> int:
    near, far = (a, b) if directed else (min(a, b), max(a, b))
    return CITY(near * _SLOTS + (CITY(far * 0x9E3779B1) >> 26))


@kernel
def _count(tours: Array, directed: bool) -> Array:
    size = tours.shape[1]
    counts, slots = np.zeros(size * _SLOTS, np.uint16), np.empty(size, CITY)
    for row in range(len(tours)):
        tour = tours[row]
        for stop in range(size - 1):
            slots[stop] = _slot(tour[stop], tour[stop + 1], directed)
        slots[size - 1] = _slot(tour[size - 1], tour[0], directed)
        for stop in range(size):
            counts[slots[stop]] += 1
    return counts


@inline
def entropy_change(frequencies: Frequencies, a: int, b: int, added: bool) -> float:
    """What the entropy gains when one tour adds or drops the edge from `a` to `b`."""
    count = SIGNED(frequencies.counts[_slot(a, b, frequencies.directed)]) - (not added)
    rise = frequencies.rises[max(0, min(count, len(frequencies.rises) - 1))]
    return rise if added else -rise
