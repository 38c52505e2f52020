"""Splits the differences between two tours into parts that can be inherited independently.

Edges are held by their ends. City `c` has the ends `2c` and `2c + 1`, by which the mother arrives
and leaves. The father's edges are given the same ends, so that the edges which only one parent has
form cycles that alternate between the two. These cycles are the first candidates for parts.
"""

from typing import NamedTuple

import numpy as np

from engine.base.arrays import SIGNED, Array, Floats
from engine.base.kernels import helper, inline, macro
from engine.tours.metrics import Costs, cost

MOTHER, FATHER = 0, 1
_ROUNDS = 24
_SAME_CITY = 4
"""How many links two parts are credited with for meeting in a city."""
_OPEN, _FAILED, _FUSED = range(3)


class Partition(NamedTuple):
    """Working space. A part is named by one of its ends."""

    mates: Array
    """For each parent, the other end of each end's edge."""
    edges: Array
    """For each parent, the first ends of its undecided edges, in the order of its tour."""
    part: Array
    leader: Array
    """The part that a part has been fused into, or itself."""
    gain: Floats
    """What a part saves if it comes from the father."""
    verdict: Array
    exits: Array
    """Where the mother leaves a part, for each end by which she enters it, and the reverse."""
    favourite: Array
    votes: Array


@macro
def new_partition(size: int) -> Partition:
    """Working space for tours of `size` cities."""
    ends = 2 * size
    return Partition(
        np.empty((2, ends), np.int32),
        np.empty((2, size), np.int32),
        np.empty(ends, np.int32),
        np.empty(ends, np.int32),
        np.empty(ends, np.float64),
        np.empty(ends, np.int32),
        np.empty(ends, np.int32),
        np.empty(ends, np.int32),
        np.empty(ends, np.int32),
    )


@helper
def recombine(space: Partition, costs: Costs, mother: Array, father: Array, child: Array) -> None:
    """Write the tour that takes each part from the parent in which it is shorter."""
    count = _lay_edges(space, costs.directed, mother, father)
    _find_cycles(space, costs, count)
    for _ in range(_ROUNDS):
        _test_parts(space, count)
        left = _drop_decided(space, count)
        if left == count:
            _fuse_pairs(space, count)
        count = left
    for index in range(count):  # Whatever is left can always be exchanged as a whole.
        _fuse(space, _part_at(space, MOTHER, 0), _part_at(space, MOTHER, index))
    end = 2 * SIGNED(mother[0]) + 1
    for stop in range(len(child)):
        child[stop] = end >> 1
        better = space.part[end] >= 0 and space.gain[_part_of(space, end)] > costs.tolerance
        end = space.mates[FATHER if better else MOTHER, end] ^ 1


@inline
def _part_of(space: Partition, end: int) -> int:
    part = space.part[end]
    while space.leader[part] != part:
        space.leader[part] = space.leader[space.leader[part]]
        part = space.leader[part]
    return part


@inline
def _part_at(space: Partition, parent: int, index: int) -> int:
    return _part_of(space, space.edges[parent, index])


@helper
def _lay_edges(space: Partition, directed: bool, mother: Array, father: Array) -> int:
    """Fill in the mates, and list the edges that are not shared. Returns how many each has."""
    mates, size = space.mates, len(mother)
    for stop in range(size):
        tail, head = 2 * SIGNED(mother[stop - 1]) + 1, 2 * SIGNED(mother[stop])
        mates[MOTHER, tail], mates[MOTHER, head] = head, tail
        space.part[tail] = space.part[head] = -1
    backwards, first, tail, count = False, 0, 0, 0
    for stop in range(size + 1):
        before, city = father[stop - 2], SIGNED(father[stop - 1])
        after = father[stop if stop < size else 0]
        # A city with no shared edge is passed the way that the last one was, as the father goes.
        hers_before, hers_after = mates[MOTHER, 2 * city] >> 1, mates[MOTHER, 2 * city + 1] >> 1
        if directed or before == hers_before or after == hers_after:
            backwards = False
        elif before == hers_after or after == hers_before:
            backwards = True
        if stop == 0:
            first = 2 * city + backwards
        head = 2 * city + backwards if 0 < stop < size else first
        if stop:
            mates[FATHER, tail], mates[FATHER, head] = head, tail
            space.edges[FATHER, count] = tail
            count += mates[MOTHER, tail] != head
        tail = head ^ 1
    count = 0
    for stop in range(size):
        tail = 2 * SIGNED(mother[stop]) + 1
        space.edges[MOTHER, count] = tail
        count += mates[MOTHER, tail] != mates[FATHER, tail]
    return count


@helper
def _find_cycles(space: Partition, costs: Costs, count: int) -> None:
    for index in range(count):
        first = end = space.edges[MOTHER, index]
        if space.part[first] < 0:
            space.leader[first], space.gain[first] = first, 0.0
        while space.part[end] < 0:
            across = space.mates[MOTHER, end]
            onward = space.mates[FATHER, across]
            space.part[end] = space.part[across] = first
            space.gain[first] += cost(costs, end >> 1, across >> 1)
            space.gain[first] -= cost(costs, onward >> 1, across >> 1)
            end = onward


@helper
def _test_parts(space: Partition, count: int) -> None:
    """Fail each part in which the parents' paths do not join the same pairs of ends."""
    for index in range(count):
        space.verdict[_part_at(space, MOTHER, index)] = _OPEN
    for parent in range(2):
        entry = -1
        # Two laps, since the path that the first begins in has no entry yet.
        for lap in range(-count, count):
            index = lap + count * (lap < 0)
            last = space.edges[parent, (index if index else count) - 1]
            part = _part_of(space, last)
            if part == _part_of(space, space.edges[parent, index]):
                continue
            leaving = space.mates[parent, last]
            if entry >= 0 and parent == MOTHER:
                space.exits[entry], space.exits[leaving] = leaving, entry
            elif entry >= 0 and space.exits[entry] != leaving:
                space.verdict[part] = _FAILED
            entry = space.edges[parent, index]
            if lap >= 0:
                break


@helper
def _drop_decided(space: Partition, count: int) -> int:
    """Keep only failed parts. To them, the paths through the others are now like shared edges."""
    left = 0
    for parent in range(2):
        left = 0
        for index in range(count):
            end = space.edges[parent, left] = space.edges[parent, index]
            left += space.verdict[_part_of(space, end)] == _FAILED
    return left


@helper
def _fuse_pairs(space: Partition, count: int) -> None:
    """Fuse parts with the neighbour that they have most links to, as found by a running vote."""
    for index in range(count):
        part = _part_at(space, MOTHER, index)
        space.favourite[part], space.votes[part] = part, 0
    for index in range(count):
        last, end = space.edges[MOTHER, (index if index else count) - 1], space.edges[MOTHER, index]
        one, other = _part_of(space, last), _part_of(space, end)
        weight = _SAME_CITY if space.mates[MOTHER, last] == end ^ 1 else 1
        for _ in range(2 if one != other else 0):
            space.votes[one] += weight if space.favourite[one] == other else -weight
            if space.votes[one] < 0:
                space.favourite[one], space.votes[one] = other, -space.votes[one]
            one, other = other, one
    for index in range(count):
        part = _part_at(space, MOTHER, index)
        other = space.favourite[part]
        if space.verdict[part] == _FAILED and space.verdict[other] == _FAILED:
            space.verdict[part] = space.verdict[other] = _FUSED
            _fuse(space, part, other)


@inline
def _fuse(space: Partition, part: int, other: int) -> None:
    if part != other:
        space.leader[other] = part
        space.gain[part] += space.gain[other]
