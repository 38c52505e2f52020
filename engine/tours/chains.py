"""The search for one Lin-Kernighan move: a chain of steps that ends in a shorter tour.

Taking out one edge leaves a path from a free end to an anchor. Each step joins the free end to a
neighbour and rearranges the path's beginning, which gives it a new free end. Steps are only noted,
and places are worked out through the notes, so a chain that fails never touches the tour.
"""

from typing import NamedTuple

import numpy as np

from engine.base.arrays import SIGNED, Array, Floats
from engine.base.kernels import helper, inline
from engine.tours.flips import Tour
from engine.tours.metrics import Costs, cost
from engine.tours.neighbours import Neighbours

# A step cuts two blocks off the path, as in  END…X Y…Z REST… . It either turns each of them round
# or, if SWAPS, exchanges them. SPLIT and LENGTH count the cities of the first and of both.
# A 2-opt step has one block, so that its Y is REST and its Z is END.
END, X, Y, Z, REST, SPLIT, LENGTH, SWAPS = range(8)
_RANK, _GAIN = range(2)


class Chain(NamedTuple):
    """The limits on a search, and its working space. Most arrays have a row for each level."""

    neighbours: int
    breadths: Array
    """How many steps are tried."""
    steps: Array
    """The steps taken."""
    options: Array
    merits: Floats
    """The rank and the gain of each option."""
    waiting: Array
    """How many options are left. The best is the last."""
    scored: Array
    """One count of all the steps that were weighed."""


class _Path(NamedTuple):
    tour: Tour
    origin: int
    """The place in the tour of the first free end."""
    heading: int
    anchor: int


def new_chain(neighbours: int, breadth: int, depth: int) -> Chain:
    """Space for chains of `depth` steps. The breadth halves from each level to the next."""
    breadths = np.ceil(breadth * 0.5 ** np.arange(depth)).astype(np.int64)
    return Chain(
        neighbours,
        breadths,
        np.empty((depth, 8), np.int64),
        np.empty((depth, breadth, 8), np.int64),
        np.empty((depth, breadth, 2)),
        np.zeros(depth, np.int64),
        np.zeros(1, np.int64),
    )


@helper
def find_chain(
    chain: Chain, tour: Tour, costs: Costs, near: Neighbours, end: int, anchor: int, heading: int
) -> tuple[int, float]:
    """Search from the edge end-anchor. Returns how many of `chain.steps` to take, and the gain.

    `heading` is 1 or -1: the way through the tour's order that leads from `end` away from `anchor`.
    """
    path = _Path(tour, SIGNED(tour.place[end]), heading, anchor)
    level, best_depth, best = SIGNED(0), 0, costs.tolerance
    _list_options(chain, path, costs, near, level, end, cost(costs, end, anchor), best)
    while level >= 0:
        if not chain.waiting[level]:
            if best_depth:
                break
            level -= 1
            continue
        chain.waiting[level] -= 1
        slot, taken = chain.waiting[level], chain.steps[level]
        for field in range(len(taken)):
            taken[field] = chain.options[level, slot, field]
        end, gain = taken[Y] if taken[SWAPS] else taken[X], chain.merits[level, slot, _GAIN]
        closed = gain - cost(costs, end, anchor)
        if closed > best + costs.tolerance:
            best_depth, best = level + 1, closed
        if level + 1 < len(chain.steps):
            level += 1
            _list_options(chain, path, costs, near, level, end, gain, best)
        elif best_depth:
            break
    return best_depth, best if best_depth else 0.0


@inline
def _moved(index: int, split: int, length: int, swaps: int) -> int:
    if swaps:
        moved = index + length - split if index < split else index - split
    else:
        moved = split - 1 - index if index < split else length - 1 - index + split
    return moved if index < length else index


@inline
def _index_of(chain: Chain, path: _Path, level: int, city: int) -> int:
    """How far a city is from the free end, after `level` steps."""
    index = (SIGNED(path.tour.place[city]) - path.origin) * path.heading
    index += len(path.tour.order) * (index < 0)
    for earlier in range(level):
        taken = chain.steps[earlier]
        index = _moved(index, taken[SPLIT], taken[LENGTH], taken[SWAPS])
    return index


@inline
def _city_at(chain: Chain, path: _Path, level: int, index: int) -> int:
    for earlier in range(level - 1, -1, -1):
        taken = chain.steps[earlier]
        split = taken[LENGTH] - taken[SPLIT] if taken[SWAPS] else taken[SPLIT]
        index = _moved(index, split, taken[LENGTH], taken[SWAPS])
    place, size = path.origin + index * path.heading, len(path.tour.order)
    return SIGNED(path.tour.order[place - size * (place >= size)])


@helper
def _list_options(
    chain: Chain,
    path: _Path,
    costs: Costs,
    near: Neighbours,
    level: int,
    end: int,
    gain: float,
    best: float,
) -> None:
    """Keep the most promising steps whose gain stays above `best` at every new edge."""
    chain.waiting[level] = 0
    width = min(chain.neighbours, near.cities.shape[1])
    for rank in range(width):
        z, joined = SIGNED(near.cities[end, rank]), gain - near.costs[end, rank]
        if joined <= best:
            break
        index = _index_of(chain, path, level, z)
        if index < 2 - costs.directed or z == path.anchor:
            continue
        if not costs.directed:
            x = _city_at(chain, path, level, index - 1)
            option = (end, x, z, end, z, index, index, SIGNED(0))
            _offer(chain, path, costs, level, option, joined + cost(costs, x, z), best)
        if level and not costs.directed:
            continue
        # Cutting on the far side of z closes a loop, which a second exchange must open again.
        rest = _city_at(chain, path, level, index + 1)
        looped = joined + cost(costs, rest, z)
        for second in range(width):
            city, opened = SIGNED(near.cities[rest, second]), looped - near.costs[rest, second]
            if opened <= best:
                break
            inside = _index_of(chain, path, level, city)
            for swaps in range(SIGNED(costs.directed), 2):
                split = inside + swaps
                if inside < index and split > 0:
                    other = _city_at(chain, path, level, inside + 2 * swaps - 1)
                    x, y = (city, other) if swaps else (other, city)
                    option = (end, x, y, z, rest, split, index + 1, swaps)
                    _offer(chain, path, costs, level, option, opened + cost(costs, y, x), best)


@helper
def _offer(
    chain: Chain,
    path: _Path,
    costs: Costs,
    level: int,
    option: tuple[int, ...],
    gain: float,
    best: float,
) -> None:
    """Put a step among a level's options. Those that close a better tour at once come first."""
    chain.scored[0] += 1
    if gain <= best or _was_added(chain, level, option[X], option[Y]):
        return
    if costs.directed and _was_added(chain, level, option[Z], option[REST]):
        return
    closed = gain - cost(costs, option[Y] if option[SWAPS] else option[X], path.anchor)
    rank = closed if closed > best + costs.tolerance else -1.0 / gain
    options, merits, slot = chain.options[level], chain.merits[level], chain.waiting[level]
    if slot < chain.breadths[level]:
        chain.waiting[level] += 1
        while slot and merits[slot - 1, _RANK] >= rank:
            _copy_option(options, merits, slot - 1, slot)
            slot -= 1
    elif rank > merits[0, _RANK]:
        slot = 0
        while slot + 1 < chain.waiting[level] and merits[slot + 1, _RANK] < rank:
            _copy_option(options, merits, slot + 1, slot)
            slot += 1
    else:
        return
    merits[slot, _RANK], merits[slot, _GAIN] = rank, gain
    for field in range(len(option)):
        options[slot, field] = option[field]


@inline
def _copy_option(options: Array, merits: Floats, source: int, slot: int) -> None:
    merits[slot, _RANK], merits[slot, _GAIN] = merits[source, _RANK], merits[source, _GAIN]
    for field in range(SWAPS + 1):
        options[slot, field] = options[source, field]


@inline
def _was_added(chain: Chain, level: int, a: int, b: int) -> bool:
    """Whether an earlier step joined its free end by this edge, which may then not be cut."""
    found = False
    for earlier in range(level):
        taken = chain.steps[earlier]
        end, joined = taken[END], taken[Y] if taken[Z] == taken[END] else taken[Z]
        found |= ((end == a) & (joined == b)) | ((end == b) & (joined == a))
    return found
