"""Alternating cycles: closed walks that take edges from two tours in turn.

Exchanging the edges of one leaves every city with two, which is what edge assembly builds on.
Cities are known by their place in the first tour, as in `engine.tours.patch`.
"""

from typing import NamedTuple

import numpy as np

from engine.base.arrays import CITY, SIGNED, Array
from engine.base.kernels import helper, inline, macro
from engine.base.streams import below
from engine.tours.patch import Patch, after, before


class Cycles(NamedTuple):
    """The cycles of one pair of tours, and room to trace them."""

    ports: Array
    """Each cycle as the ports of the first tour's edges, two by two in the order walked."""
    starts: Array
    """Where each cycle begins in `ports`; the entry after the last is where that ends."""
    differing: Array
    unwalked: Array
    """For each tour and place, the places that its unshared edges lead to, or -1."""
    path: Array
    depth_of: Array
    """For each place, where the path last left it by each tour's edge, or -1."""


@macro
def new_cycles(size: int) -> Cycles:
    """Room for tours of this size."""
    depth_of = np.empty((size, 2), np.int32)
    for place in range(size):
        depth_of[place, 0] = depth_of[place, 1] = -1
    return Cycles(
        np.empty(2 * size, CITY),
        np.zeros(size + 1, np.int64),
        np.empty(size + 1, CITY),
        np.empty((size, 2, 2), np.int32),
        np.empty(2 * size + 1, CITY),
        depth_of,
    )


@helper
def trace(
    cycles: Cycles, patch: Patch, other: Array, directed: bool, most: int, stream: Array
) -> int:
    """Walk at random until `most` cycles have closed or no edge is left. Returns how many did."""
    path, depth_of, unwalked = cycles.path, cycles.depth_of, cycles.unwalked
    remaining, found = _compare(cycles, patch, other, directed), 0
    while remaining and found < most:
        pick = below(stream, remaining)
        start = cycles.differing[pick]
        if unwalked[start, 0, 0] < 0:
            remaining -= 1
            cycles.differing[pick] = cycles.differing[remaining]
            continue
        path[0], depth_of[start, 0], depth = start, 0, 0
        while found < most:
            place = _walk(unwalked, path[depth], depth & 1, directed, stream)
            depth += 1
            earlier = SIGNED(depth_of[place, depth & 1])
            path[depth] = place
            if earlier < 0:
                depth_of[place, depth & 1] = depth
                continue
            _store(cycles, found, earlier, depth, len(other))
            found += 1
            for index in range(earlier + 1, depth):
                depth_of[path[index], index & 1] = -1
            depth = earlier
            if depth == 0:
                break
        for index in range(depth + 1):
            depth_of[path[index], index & 1] = -1
    return found


@inline
def _compare(cycles: Cycles, patch: Patch, other: Array, directed: bool) -> int:
    """List the places at which the tours differ, with their unshared edges."""
    size, place = len(other), patch.place
    # One scan without a branch finds the candidates, among them both ends of the first tour.
    count, last, last_broken = np.uint64(0), SIGNED(place[other[0]]), True
    backward = 1 if directed else -1
    for stop in range(1, size):
        here = SIGNED(place[other[stop]])
        broken = (here - last != 1) & (here - last != backward)
        cycles.differing[count] = stop - 1
        count += np.uint64(broken | last_broken)
        last, last_broken = here, broken
    cycles.differing[count] = size - 1
    for index in range(SIGNED(count) + 1):
        stop = cycles.differing[index]
        at = cycles.differing[index] = place[other[stop]]
        ours = after(at, size), before(at, size)
        theirs = place[other[before(stop, size)]], place[other[after(stop, size)]]
        _note_unshared(cycles.unwalked, at, 0, ours, theirs, directed)
        _note_unshared(cycles.unwalked, at, 1, theirs, ours, directed)
    return int(SIGNED(count)) + 1


@inline
def _note_unshared(
    unwalked: Array, at: int, tour: int, own: tuple, others: tuple, directed: bool
) -> None:
    """A directed walk follows the first tour forwards and the second backwards."""
    first = (own[0] != others[1]) & (directed | (own[0] != others[0]))
    second = (not directed) & (own[1] != others[0]) & (own[1] != others[1])
    unwalked[at, tour, 0] = own[0] if first else own[1] if second else -1
    unwalked[at, tour, 1] = own[1] if first & second else -1


@inline
def _walk(unwalked: Array, place: int, tour: int, directed: bool, stream: Array) -> int:
    """Use up one of a tour's unshared edges at a place, and return where it leads."""
    side = below(stream, SIGNED(2)) if unwalked[place, tour, 1] >= 0 else 0
    onward = CITY(unwalked[place, tour, side])
    unwalked[place, tour, 0], unwalked[place, tour, 1] = unwalked[place, tour, 1 - side], -1
    if not directed:
        side = int(unwalked[onward, tour, 0] == place)
        unwalked[onward, tour, 0], unwalked[onward, tour, 1] = unwalked[onward, tour, side], -1
    return onward


@inline
def _store(cycles: Cycles, index: int, begin: int, end: int, size: int) -> None:
    """Keep the cycle that the path has closed."""
    filled = cycles.starts[index]
    for depth in range(begin + (begin & 1), end, 2):
        tail, head = cycles.path[depth], cycles.path[depth + 1]
        forward = head == after(tail, size)
        cycles.ports[filled], cycles.ports[filled + 1] = 2 * tail + forward, 2 * head + 1 - forward
        filled += 2
    cycles.starts[index + 1] = filled
