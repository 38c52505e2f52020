"""Joins the subtours of a patched tour."""

import numpy as np

from engine.base.arrays import CITY, SIGNED
from engine.base.kernels import helper, inline
from engine.tours.metrics import Costs, cost
from engine.tours.neighbours import Neighbours
from engine.tours.patch import Patch, after, city_at, find_subtours, link, span, subtour_at

Exchange = tuple[float, int, int]
"""Its price, and the two ports that it joins. The ports that they leave are joined as well."""

_MOST_OF_A_SEGMENT = 100
"""Only so many cities of each segment are tried, so that a join costs no more on a large set."""
_SMALL = 30
"""In a larger subtour, cities whose own edges are short are not tried."""


@helper
def join_all(patch: Patch, costs: Costs, near: Neighbours, budget: float, slack: float) -> float:
    """Join subtours, the smallest first, until one is left. Returns the price of it.

    It gives up, at an infinite price, once it is over the budget by more than the slack.
    """
    price = 0.0
    while price < budget + slack:
        subtours, smallest = find_subtours(patch)
        if subtours == 1:
            return price
        price += _join(patch, smallest, costs, near, budget - price + slack * (subtours > 2))
    return np.inf


@inline
def _join(patch: Patch, subtour: int, costs: Costs, near: Neighbours, budget: float) -> float:
    """Join a subtour to another by the cheapest exchange of two edges, and return its price.

    If none is found for less than the budget, nothing changes and the price is infinite.
    """
    count, partial = _hide_members(patch, subtour)
    best = (budget, CITY(0), CITY(0))
    met_outsider = large = count > _SMALL
    for member in range(count):
        a = patch.members[member]
        if large and patch.hidden[member] + best[0] / 2 <= near.costs[a, 2]:
            continue
        for rank in range(near.cities.shape[1]):
            # Of an exchange's two new edges, the shorter is at most half of the two old ones
            # and the price. That rules out nearly every pair, and all those inside the subtour.
            c, bridge = near.cities[a, rank], near.costs[a, rank]
            met_outsider |= patch.reach[c] > -np.inf
            promising = 2 * bridge < patch.hidden[member] + patch.reach[c] + best[0]
            if promising and not (partial and subtour_at(patch, patch.place[c]) == subtour):
                best = _cheaper(best, patch, costs, a, c, bridge)
    # If a whole cluster has come loose, every other city is a candidate for a few of its own.
    for member in range(0, 0 if met_outsider else count, 1 + count // 4):
        a = patch.members[member]
        for outsider in range(len(patch.order)):
            if patch.reach[outsider] > -np.inf:
                c = CITY(outsider)
                best = _cheaper(best, patch, costs, a, c, cost(costs, a, c))
    for member in range(count):
        patch.reach[patch.members[member]] = patch.hidden[member]
    price, one, other = best
    if one == other:
        return np.inf
    one_left, other_left = patch.mate[one], patch.mate[other]
    link(patch, costs, one, other)
    link(patch, costs, other_left, one_left)
    return price


@inline
def _hide_members(patch: Patch, subtour: int) -> tuple[int, bool]:
    """List a subtour's cities, and set their reach aside so that none is taken for an outsider.

    Returns how many are listed, and whether that is only some of them.
    """
    count, partial = np.uint64(0), False
    for segment in range(patch.made[0]):
        if patch.subtour[segment] == subtour:
            place, _, length = span(patch, segment)
            for _ in range(min(length, _MOST_OF_A_SEGMENT)):
                city = patch.members[count] = patch.order[place]
                patch.hidden[count], patch.reach[city] = patch.reach[city], -np.inf
                place, count = after(place, len(patch.order)), count + np.uint64(1)
            partial |= length > _MOST_OF_A_SEGMENT
    return SIGNED(count), partial


@inline
def _cheaper(best: Exchange, patch: Patch, costs: Costs, a: int, c: int, bridge: float) -> Exchange:
    """The best of `best` and the ways to trade a-b and d-c for a-c and d-b."""
    sides = 1 if costs.directed else 2
    for pair in range(sides * sides):
        one, other = CITY(2 * patch.place[a] + 1 - pair // 2), CITY(2 * patch.place[c] + pair % 2)
        b, d = city_at(patch, patch.mate[one]), city_at(patch, patch.mate[other])
        price = bridge + cost(costs, d, b) - patch.length[one] - patch.length[other]
        if price < best[0]:
            best = (price, one, other)
    return best
