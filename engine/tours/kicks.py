"""Chained Lin-Kernighan on one tour, in slices of a few milliseconds."""

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from engine.base.arrays import CITY, FLAG, SIGNED, Array
from engine.base.kernels import helper, kernel
from engine.base.streams import below
from engine.tours.chains import END, LENGTH, REST, SPLIT, SWAPS, Chain, X, Y, Z, find_chain
from engine.tours.flips import Queue, Tour, flip, pop, push, step
from engine.tours.metrics import Costs, cost
from engine.tours.neighbours import Neighbours

_LONGEST_BLOCK = 50
_FEWEST_TO_KICK = 5
_JOURNAL = 4096
_SLICE = 100_000
"""The effort after which a slice ends, in steps weighed."""
_CITIES_A_STEP = 200
"""A flip is charged one step for each so many cities of the tour."""
_KICKS_LEFT, _NOTED, _FLIPS = range(3)


class Descent(NamedTuple):
    """A tour under improvement, and all that is needed to go on with it."""

    tour: Tour
    queue: Queue
    stream: Array
    journal: Array
    """The flips since the last kick began."""
    counts: Array

    @property
    def left(self) -> int:
        """How many cities and kicks are still waiting."""
        return int(self.queue.ends[1] + self.counts[_KICKS_LEFT])


@register_jitable
def new_descent(order: Array, directed: bool, kicks: int, seed: int) -> Descent:
    """Prepare to improve `order` in place: to a local optimum, and then with `kicks` kicks."""
    size = len(order)
    place = np.empty(size, CITY)
    place[order] = np.arange(size)
    queue = Queue(order.copy(), np.ones(size, np.bool_), np.array([0, size if size > 2 else 0]))
    counts = np.array([kicks if size >= _FEWEST_TO_KICK else 0, 0, 0])
    stream, journal = np.array([seed], np.uint64), np.empty((_JOURNAL, 4), np.int64)
    return Descent(Tour(order, place, directed), queue, stream, journal, counts)


@kernel
def advance(descent: Descent, chain: Chain, costs: Costs, near: Neighbours) -> int:
    """Do one slice of what is left. Returns how many steps were weighed."""
    counts, charge = descent.counts, len(descent.tour.order) // _CITIES_A_STEP + 1
    chain.scored[0] = counts[_FLIPS] = 0
    while chain.scored[0] + charge * counts[_FLIPS] < _SLICE:
        counts[_NOTED] = 0
        if descent.queue.ends[1]:
            _improve_next(descent, chain, costs, near)
        elif counts[_KICKS_LEFT]:
            counts[_KICKS_LEFT] -= 1
            _try_kick(descent, chain, costs, near)
        else:
            break
    return chain.scored[0]


@kernel
def descend_at_once(
    tours: Array, seeds: Array, kicks: int, chain: Chain, costs: Costs, near: Neighbours
) -> int:
    """Improve tours with no break between the slices. Returns how many steps were weighed."""
    scored = 0
    for row in range(len(tours)):
        descent = new_descent(tours[row], costs.directed, kicks, seeds[row, 0])
        while descent.queue.ends[1] + descent.counts[_KICKS_LEFT]:
            scored += advance(descent, chain, costs, near)
    return scored


@helper
def _improve_next(descent: Descent, chain: Chain, costs: Costs, near: Neighbours) -> float:
    """Make the first move found from the next city in the queue. Returns its gain."""
    tour, end = descent.tour, SIGNED(pop(descent.queue))
    for side in range(1 if costs.directed else 2):
        anchor = SIGNED(step(tour, end, side == 0))
        depth, gain = find_chain(chain, tour, costs, near, end, anchor, 2 * side - 1)
        for level in range(depth):
            taken = chain.steps[level]
            _flip(descent, anchor, taken[END], taken[X], taken[Y])
            if taken[SPLIT] < taken[LENGTH]:
                _flip(descent, taken[END], taken[Y], taken[Z], taken[REST])
            if taken[SWAPS]:
                _flip(descent, anchor, taken[X], taken[Y], taken[REST])
        if depth:
            return gain
    return 0.0


@helper
def _flip(descent: Descent, a: int, b: int, c: int, d: int) -> None:
    """Flip, note it down, and queue the cities."""
    flip(descent.tour, a, b, c, d)
    for slot, city in enumerate((a, b, c, d)):
        descent.journal[descent.counts[_NOTED], slot] = city
        push(descent.queue, city)
    descent.counts[_NOTED] += 1
    descent.counts[_FLIPS] += 1


@helper
def _try_kick(descent: Descent, chain: Chain, costs: Costs, near: Neighbours) -> None:
    """Kick the tour and mend it. If it ends up longer, undo it all."""
    gain = _double_bridge(descent, costs)
    while descent.queue.ends[1]:
        if descent.counts[_NOTED] + 3 * len(chain.steps) <= _JOURNAL:
            gain += _improve_next(descent, chain, costs, near)
        else:
            pop(descent.queue)
    for entry in range(descent.counts[_NOTED] - 1 if gain < 0 else -1, -1, -1):
        noted = descent.journal[entry]
        flip(descent.tour, noted[0], noted[2], noted[1], noted[3])


@helper
def _double_bridge(descent: Descent, costs: Costs) -> float:
    """Put three short blocks in the opposite order, which no one chain undoes. Returns the gain."""
    size = len(descent.tour.order)
    longest = min(_LONGEST_BLOCK, (size - 2) // 3)
    before = below(descent.stream, size)
    b, c, d = _block_after(descent, before, longest)
    _, e, f = _block_after(descent, c, longest)
    _, g, after = _block_after(descent, e, longest)
    gain = cost(costs, before, b) + cost(costs, c, d) + cost(costs, e, f) + cost(costs, g, after)
    gain -= cost(costs, before, f) + cost(costs, g, d) + cost(costs, e, b) + cost(costs, c, after)
    _flip(descent, before, b, g, after)
    _flip(descent, before, g, f, e)
    _flip(descent, g, e, d, c)
    _flip(descent, e, c, b, after)
    return gain


@helper
def _block_after(descent: Descent, city: int, longest: int) -> tuple[int, int, int]:
    """The first and last city of a block of random length, and the city that follows it."""
    tour = descent.tour
    place = (SIGNED(tour.place[city]) + 1 + below(descent.stream, longest)) % len(tour.order)
    last = SIGNED(tour.order[place])
    return SIGNED(step(tour, city, FLAG(True))), last, SIGNED(step(tour, last, FLAG(True)))
