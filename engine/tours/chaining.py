"""Builds tours by stringing paths together, each to the nearest that is left."""

from typing import NamedTuple

import numpy as np

from engine.base.arrays import CITY, SIGNED, Array
from engine.base.kernels import inline, kernel
from engine.base.streams import below, new_stream, uniform
from engine.tours.metrics import Costs, cost
from engine.tours.neighbours import Neighbours

_FEW = 200
"""Among so many ends the nearest is found by measuring all. More are sought through neighbours."""


class _Ends(NamedTuple):
    """The cities at which a path can still be entered, and room to look for one."""

    cities: Array
    slot: Array
    """Where each city stands in `cities`, or -1."""
    frontier: Array
    seen_from: Array


def no_links(size: int) -> Array:
    """For each city, the two that it is joined to, or -1; if directed, before and after it."""
    return np.full((size, 2), -1, np.int32)


@kernel
def link_greedily(links: Array, edges: Array, near: Neighbours, directed: bool) -> None:
    """Take each edge that keeps the links a set of paths. Edges count along `near.cities`."""
    far_end = np.empty(len(links), np.int32)
    for city in range(len(links)):
        far_end[city] = city
    for edge in edges:
        a, rank = divmod(edge, near.cities.shape[1])
        try_link(links, far_end, a, SIGNED(near.cities[a, rank]), directed)


@inline
def try_link(links: Array, far_end: Array, a: int, b: int, directed: bool) -> bool:
    """Join two paths by an edge, if it runs between their ends. Each end knows its far one."""
    full = (links[a, 1] >= 0) | (links[b, 0 if directed else 1] >= 0)
    if full or far_end[a] == b:
        return False
    links[a, 1 if directed else SIGNED(links[a, 0] >= 0)] = b
    links[b, SIGNED(links[b, 0] >= 0)] = a
    one, other = far_end[a], far_end[b]
    far_end[one], far_end[other] = other, one
    return True


@kernel
def chain(
    tours: Array, seeds: Array, links: Array, costs: Costs, near: Neighbours, noise: float
) -> None:
    """Write tours that keep the links. `noise` is the chance of passing over a near end."""
    size = tours.shape[1]
    cities, frontier = np.empty(size, CITY), np.empty(size, CITY)
    ends = _Ends(cities, np.empty(size, np.int32), frontier, np.empty(size, np.int32))
    for row in range(len(tours)):
        _walk(tours[row], links, ends, costs, near, noise, new_stream(seeds[row]))


@inline
def _walk(
    tour: Array,
    links: Array,
    ends: _Ends,
    costs: Costs,
    near: Neighbours,
    noise: float,
    stream: Array,
) -> None:
    size, left = len(tour), 0
    for city in range(size):
        ends.slot[city] = ends.seen_from[city] = -1
        if links[city, 0 if costs.directed else 1] < 0:
            ends.cities[left], ends.slot[city] = city, left
            left += 1
    city, last = SIGNED(ends.cities[below(stream, left)]), -1
    for stop in range(size):
        tour[stop] = city
        if ends.slot[city] >= 0:
            left -= 1
            moved = ends.cities[ends.slot[city]] = ends.cities[left]
            ends.slot[moved], ends.slot[city] = ends.slot[city], -1
        onward = SIGNED(links[city, 1])
        if not costs.directed and (onward < 0 or onward == last):
            onward = SIGNED(links[city, 0])
        if left and (onward < 0 or onward == last):
            onward = _near_end(ends, city, near, noise, stream)
            if onward < 0:
                onward = _far_end(ends, left, city, costs, near)
        city, last = onward, city


@inline
def _near_end(ends: _Ends, city: int, near: Neighbours, noise: float, stream: Array) -> int:
    found = -1
    for rank in range(near.cities.shape[1]):
        if ends.slot[near.cities[city, rank]] >= 0:
            found = SIGNED(near.cities[city, rank])
            if uniform(stream) >= noise:
                break
    return found


@inline
def _far_end(ends: _Ends, left: int, city: int, costs: Costs, near: Neighbours) -> int:
    """Search outwards through neighbours, and for as long again once an end has been met."""
    found, nearest, visited, queued = -1, np.inf, 0, 1
    ends.frontier[0], most = city, (left // 8) * (left > _FEW)
    while visited < queued and visited < most:
        for rank in range(near.cities.shape[1]):
            other = near.cities[ends.frontier[visited], rank]
            if ends.seen_from[other] == city or other == city:
                continue
            ends.seen_from[other], ends.frontier[queued] = city, other
            queued += 1
            distance = cost(costs, city, other) if ends.slot[other] >= 0 else np.inf
            if distance < nearest:
                most = 2 * visited + 2 if found < 0 else most
                found, nearest = SIGNED(other), distance
        visited += 1
    for slot in range(left if found < 0 else 0):
        distance = cost(costs, city, ends.cities[slot])
        if distance < nearest:
            found, nearest = SIGNED(ends.cities[slot]), distance
    return found
