"""A tour held as a few changes to another, so that trying one costs nothing like its length.

Cities are known here by their place in the original. Each place has two ports, 2p towards the
place before and 2p + 1 towards the one after, and an edge joins two ports. Cut p removes the
original edge from p to p + 1. The cuts leave segments, and the new edges string those together
into one tour or into several subtours. On a directed tour, edges run from odd ports to even ones.
"""

from typing import NamedTuple

import numpy as np

from engine.base.arrays import CITY, FLAG, SIGNED, Array, Floats
from engine.base.kernels import helper, inline, macro
from engine.tours.metrics import Costs, cost, measure_legs


class Patch(NamedTuple):
    """The changes, and room to work."""

    order: Array
    """The original tour."""
    place: Array
    mate: Array
    """The port that each port is joined to."""
    legs: Floats
    """The cost of the original edge into each place."""
    length: Floats
    """The cost of the edge at each port."""
    reach: Floats
    """For each city, at least the cost of its dearer edge."""
    cuts: Array
    made: Array
    """How many cuts there are, as an array of one."""
    rank: Array
    """For each cut place its index among the sorted cuts, and -1 for the others."""
    subtour: Array
    """For the segment that ends at each cut, the subtour that it lies in."""
    members: Array
    hidden: Floats


@macro
def new_patch(size: int) -> Patch:
    """A patch with no changes, for tours of this size."""
    mate, rank = np.empty(2 * size, CITY), np.empty(size, np.int32)
    for port in range(2 * size):
        mate[port], rank[port >> 1] = (port + (1 if port & 1 else 2 * size - 1)) % (2 * size), -1
    return Patch(
        np.empty(size, CITY),
        np.empty(size, CITY),
        mate,
        np.empty(size),
        np.empty(2 * size),
        np.empty(size),
        np.empty(size, CITY),
        np.zeros(1, np.int64),
        rank,
        np.empty(size, np.int32),
        np.empty(size, CITY),
        np.empty(size),
    )


@inline
def after(place: int, size: int) -> int:
    """The next place round the tour."""
    return CITY(0 if place + 1 == size else place + 1)


@inline
def before(place: int, size: int) -> int:
    """The previous place round the tour."""
    return CITY(size - 1 if place == 0 else place - 1)


@inline
def city_at(patch: Patch, port: int) -> int:
    """The city that a port belongs to."""
    return patch.order[CITY(port >> 1)]


@inline
def _cut_at(port: int, size: int) -> int:
    return CITY(port >> 1) if port & 1 else before(CITY(port >> 1), size)


@helper
def load(patch: Patch, tour: Array, costs: Costs) -> None:
    """Take a new original."""
    measure_legs(costs, tour, patch.legs)
    for stop in range(len(tour)):
        city, inward, outward = tour[stop], patch.legs[stop], patch.legs[after(stop, len(tour))]
        patch.order[stop], patch.place[city] = city, stop
        patch.length[2 * stop], patch.length[2 * stop + 1] = inward, outward
        patch.reach[city] = inward if inward > outward else outward


@inline
def link(patch: Patch, costs: Costs, one: int, other: int) -> None:
    """Make an edge from one port to another. The ports that they leave must be linked anew."""
    length = cost(costs, city_at(patch, one), city_at(patch, other))
    patch.mate[one], patch.mate[other] = other, one
    for port in (one, other):
        city = city_at(patch, port)
        patch.length[port], patch.reach[city] = length, max(patch.reach[city], length)
        cut = _cut_at(port, len(patch.order))
        if patch.rank[cut] < 0:
            patch.cuts[patch.made[0]], patch.rank[cut] = cut, 0
            patch.made[0] += 1


@inline
def reset(patch: Patch) -> None:
    """Undo every change."""
    for index in range(patch.made[0]):
        cut = patch.cuts[index]
        one, other = 2 * cut + 1, 2 * after(cut, len(patch.order))
        patch.mate[one], patch.mate[other], patch.rank[cut] = other, one, -1
        patch.length[one] = patch.length[other] = patch.legs[other >> 1]
    patch.made[0] = 0


@inline
def _sort_cuts(patch: Patch) -> None:
    """Shell sort, as there are usually a handful and now and then thousands."""
    cuts, count, gap = patch.cuts, patch.made[0], 1
    while 9 * gap < count:
        gap = 3 * gap + 1
    while gap:
        for index in range(gap, count):
            cut, slot = cuts[index], index
            while slot >= gap and cuts[slot - gap] > cut:
                cuts[slot] = cuts[slot - gap]
                slot -= gap
            cuts[slot] = cut
        gap //= 3
    for index in range(count):
        patch.rank[cuts[index]] = index


@inline
def span(patch: Patch, segment: int) -> tuple[int, int, int]:
    """A segment's first place, its last, and its length."""
    size, last = len(patch.order), patch.cuts[segment]
    first = after(patch.cuts[segment - 1 if segment else patch.made[0] - 1], size)
    return first, last, SIGNED(last) - SIGNED(first) + 1 + size * (last < first)


@inline
def _next_segment(patch: Patch, segment: int, forward: bool) -> tuple[int, bool]:
    """The segment that follows this one in its subtour, and whether it runs forward."""
    first, last, _ = span(patch, segment)
    entry = patch.mate[2 * last + 1 if forward else 2 * first]
    onward = SIGNED(patch.rank[_cut_at(entry, len(patch.order))]) + 1 - (entry & 1)
    return onward * (onward < patch.made[0]), entry & 1 == 0


@helper
def find_subtours(patch: Patch) -> tuple[int, int]:
    """Label the segments. Returns how many subtours there are, and the smallest."""
    _sort_cuts(patch)
    for segment in range(patch.made[0]):
        patch.subtour[segment] = -1
    subtours, smallest, least = 0, 0, len(patch.order)
    for start in range(patch.made[0]):
        segment, forward, cities = start, FLAG(True), 0
        while patch.subtour[segment] < 0:
            patch.subtour[segment] = subtours
            cities += span(patch, segment)[2]
            segment, forward = _next_segment(patch, segment, forward)
        if 0 < cities < least:
            smallest, least = subtours, cities
        subtours += cities > 0
    return subtours, smallest


@inline
def subtour_at(patch: Patch, place: int) -> int:
    """The subtour that `find_subtours` put a place in."""
    segment, left = 0, patch.made[0]
    while left > 1:
        segment += (left >> 1) * (patch.cuts[segment + (left >> 1) - 1] < place)
        left -= left >> 1
    segment += patch.cuts[segment] < place
    return patch.subtour[segment * (segment < patch.made[0])]


@helper
def write(patch: Patch, tour: Array) -> None:
    """Write out the patched tour, which must be in one piece."""
    size, filled, segment, forward = len(tour), 0, 0, FLAG(True)
    if patch.made[0] == 0:
        patch.cuts[0], patch.made[0] = size - 1, 1
    _sort_cuts(patch)
    while filled < size:
        first, last, length = span(patch, segment)
        # A segment that wraps round the end of the original is two runs.
        run = min(length, size - first if forward else last + 1)
        for start, cities in (
            (SIGNED(first if forward else last), SIGNED(run)),
            (SIGNED(0 if forward else size - 1), SIGNED(length - run)),
        ):
            if forward:
                for offset in range(cities):
                    tour[np.uint64(filled + offset)] = patch.order[np.uint64(start + offset)]
            else:
                for offset in range(cities):
                    tour[np.uint64(filled + offset)] = patch.order[np.uint64(start - offset)]
            filled += cities
        segment, forward = _next_segment(patch, segment, forward)
