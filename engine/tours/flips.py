"""A tour that local searches change by reversing paths, and the queue of cities to look at."""

from typing import NamedTuple

import numpy as np

from engine.base.arrays import CITY, FLAG, SIGNED, Array
from engine.base.kernels import helper, inline, macro


class Tour(NamedTuple):
    """The cities in order, and the place of each."""

    order: Array
    place: Array
    directed: bool
    """If not, a flip may turn the whole tour round, which halves its work."""


class Queue(NamedTuple):
    """The cities whose surroundings have changed since they were last looked at."""

    cities: Array
    waiting: Array
    ends: Array
    """Where the queue begins in `cities`, which is a ring, and how long it is."""


@macro
def new_queue(size: int) -> Queue:
    """An empty queue."""
    return Queue(np.empty(size, CITY), np.zeros(size, np.bool_), np.zeros(2, np.int64))


@inline
def push(queue: Queue, city: int) -> None:
    """Have a city looked at again."""
    if not queue.waiting[city]:
        slot = queue.ends[0] + queue.ends[1]
        queue.cities[slot - len(queue.cities) * (slot >= len(queue.cities))] = city
        queue.waiting[city] = True
        queue.ends[1] += 1


@inline
def pop(queue: Queue) -> int:
    """The city that has waited longest."""
    city = queue.cities[queue.ends[0]]
    queue.ends[0] = 0 if queue.ends[0] + 1 == len(queue.cities) else queue.ends[0] + 1
    queue.ends[1] -= 1
    queue.waiting[city] = False
    return city


@inline
def step(tour: Tour, city: int, forward: bool) -> int:
    """The city after or before this one."""
    size = len(tour.order)
    place = tour.place[city] + (1 if forward else size - 1)
    return tour.order[np.uint64(place - size * (place >= size))]


@helper
def flip(tour: Tour, a: int, b: int, c: int, d: int) -> None:
    """Replace the edges a-b and c-d, which run the same way round, by a-c and b-d."""
    order, place, size = tour.order, tour.place, len(tour.order)
    first, last = SIGNED(place[b]), SIGNED(place[c])
    if step(tour, a, FLAG(True)) != b:
        first, last = last, first
    length = last - first + 1 + size * (last < first)
    if 2 * length > size and not tour.directed:
        first, last, length = last + 1, first - 1, size - length
    swaps = length // 2
    while swaps:
        first, last = first * (first < size), last + size * (last < 0)
        run = min(swaps, size - first, last + 1)
        for offset in range(run):
            left, right = np.uint64(first + offset), np.uint64(last - offset)
            one, other = order[left], order[right]
            order[left], order[right] = other, one
            place[other], place[one] = left, right
        first, last, swaps = first + run, last - run, swaps - run
