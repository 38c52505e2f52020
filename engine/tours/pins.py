"""Edges that every tour must use, and those that none may."""

from collections.abc import Iterable

import numpy as np

from engine.base.arrays import Array, Floats
from engine.base.kernels import helper, kernel
from engine.tours.metrics import is_banned

Edge = tuple[int, int]


class PinError(ValueError):
    """A pinned edge is one too many at a city or, if there is no `city`, closes a short loop."""

    def __init__(self, edge: Edge, city: int | None) -> None:
        super().__init__(edge, city)
        self.edge, self.city = edge, city


def link_pins(edges: Iterable[Edge], size: int, directed: bool) -> Array:
    """For each city, the cities pinned before and after it, or -1. Refuses impossible sets."""
    pins = np.full((size, 2), -1, np.int32)
    far_end: dict[int, int] = {}
    distinct = dict.fromkeys(edges if directed else ((min(edge), max(edge)) for edge in edges))
    for count, (a, b) in enumerate(distinct, start=1):
        for city, other, side in ((a, b, 1), (b, a, 0)):
            side = side if directed else int(pins[city, 0] >= 0)
            if pins[city, side] >= 0:
                raise PinError((a, b), city)
            pins[city, side] = other
        one, another = far_end.get(a, a), far_end.get(b, b)
        if one == b and count < size:
            raise PinError((a, b), None)
        far_end[one], far_end[another] = another, one
    return pins


@kernel
def weigh_bans(tours: Array, bans: Array, violations: Floats) -> None:
    """Each tour's violation, whose square is the number of forbidden edges that it uses."""
    for row in range(len(tours)):
        tour, count = tours[row], 0
        for stop in range(len(tour)):
            count += is_banned(bans, np.int64(tour[stop - 1]), np.int64(tour[stop]))
        violations[row] = np.sqrt(count)


@kernel
def honour_pins(tours: Array, mended: Array, pins: Array, directed: bool) -> None:
    """Write tours in which each chain of pinned edges follows whole from the first of its ends.

    A tour that has all the pinned edges already keeps its edges.
    """
    size = tours.shape[1]
    placed_in = np.full(size, -1, np.int64)
    for row in range(len(tours)):
        tour, filled = tours[row], 0
        start = _loose_start(tour, pins)
        # The second lap is for pins that make up a whole tour, and so have no end.
        for step in range(2 * size):
            city = np.int64(tour[(start + step) % size])
            is_end = pins[city, 0] < 0 or (pins[city, 1] < 0 and not directed) or step >= size
            while is_end and city >= 0 and placed_in[city] != row:
                mended[row, filled], placed_in[city] = city, row
                filled += 1
                onward = pins[city, 1]
                city = onward if onward >= 0 and placed_in[onward] != row else pins[city, 0]
            if filled == size:
                break


@helper
def _loose_start(tour: Array, pins: Array) -> int:
    """The first position that is not reached by a pinned edge."""
    for position in range(len(tour)):
        before = tour[position - 1]
        if pins[tour[position], 0] != before and pins[tour[position], 1] != before:
            return position
    return 0
