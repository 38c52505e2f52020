"""The Held-Karp bound, by subgradient ascent on the nodes' prices (Held and Karp, 1971).

Every tour is a 1-tree, and prices add the same to every tour. So under any prices, the cheapest
1-tree less what they add is a bound. Prices are improved on a sparse graph, which is quick but
proves nothing; each bound comes from a tree over all edges, whose edges then join the graph.
"""

import math
from collections.abc import Generator, Iterator

import numpy as np

from engine.base.arrays import Array, Floats
from engine.base.kernels import kernel
from engine.tours.bounds.trees import (
    Graph,
    Tree,
    close,
    grow_over_all,
    grow_over_some,
    new_tree,
    weigh,
)
from engine.tours.metrics import Costs
from engine.tours.neighbours import Neighbours

_STEPS_A_ROUND = 40
_SWEEPS = ((0.5, 0.01, 6), (15.0, 0.003, 74))
"""The first and last step, in mean edges, and the rounds between them. The short sweep gives a
good bound early; the long one moves prices far enough to tell clusters apart."""
_MOMENTUM = 0.9
_ROUNDING = 1e-14
"""The share of its terms' sizes that is taken off a bound, to cover errors of arithmetic."""
_EDGES_A_SLICE = 1_000_000
_NODES_A_SLICE = 50_000


def held_karp(costs: Costs, near: Neighbours) -> Iterator[float]:
    """Bounds in the search costs, with minus infinity after each slice of work that gives none."""
    size, width = near.cities.shape
    count = size * (1 + costs.directed)
    last_weights = weigh(costs, np.full(count - 1, count - 1), np.arange(count - 1))
    tails, heads = np.arange(size).repeat(width), near.cities.ravel().astype(np.int64)
    edges = _keys(tails, heads + count - size, count)
    prices, direction, excess = np.zeros(count), np.zeros(count), np.zeros(count)
    sweeps = [np.geomspace(first, last, rounds * _STEPS_A_ROUND) for first, last, rounds in _SWEEPS]
    steps = np.concatenate(sweeps).reshape(-1, _STEPS_A_ROUND)
    for done in range(len(steps) + 1):
        tree = yield from _cheapest_tree(costs, prices)
        close(tree, last_weights, prices, excess)
        error = _ROUNDING * (abs(tree.weight).sum() + 2 * abs(prices).sum())
        yield math.fsum(tree.weight) + math.fsum(prices * excess) - error
        if done == len(steps) or not excess.any():
            return
        if not done:
            steps *= _typical_edge(tree, costs)
        found = _keys(np.arange(1, count - 1), tree.parent[1:-1], count)
        if not done or not np.isin(found, edges).all():
            edges = np.union1d(edges, found)
            graph = _graph(costs, edges, count)
        for some in np.array_split(steps[done], count * _STEPS_A_ROUND // _NODES_A_SLICE + 1):
            _ascend(tree, graph, last_weights, prices, direction, some)
            yield -math.inf


def _cheapest_tree(costs: Costs, prices: Floats) -> Generator[float, None, Tree]:
    count = len(prices)
    tree, stride = new_tree(count), max(1, _EDGES_A_SLICE // count)
    for first in range(0, count - 2, stride):
        grow_over_all(tree, costs, prices, first, min(first + stride, count - 2))
        yield -math.inf
    return tree


def _typical_edge(tree: Tree, costs: Costs) -> float:
    """The scale of the prices. It leaves out pinned edges."""
    weights = tree.weight[tree.weight > -costs.pull / 2] if costs.pull else tree.weight
    return float(np.abs(weights).mean()) if weights.any() else 1.0


def _keys(tails: Array, heads: Array, count: int) -> Array:
    """Edges as single numbers, each both ways round, and without those of the last node."""
    inner = np.maximum(tails, heads) < count - 1
    return np.concatenate([(tails * count + heads)[inner], (heads * count + tails)[inner]])


def _graph(costs: Costs, edges: Array, count: int) -> Graph:
    tails, heads = np.divmod(edges, count)
    offsets = np.searchsorted(tails, np.arange(count + 1))
    return Graph(offsets, heads.astype(np.uint32), weigh(costs, tails, heads))


@kernel
def _ascend(
    tree: Tree, graph: Graph, last_weights: Floats, prices: Floats, direction: Floats, steps: Floats
) -> None:
    """Make nodes with too many edges dearer, and leaves cheaper."""
    excess = np.empty(len(prices))
    for step in steps:
        grow_over_some(tree, graph, prices)
        close(tree, last_weights, prices, excess)
        for node in range(len(prices)):
            direction[node] += (1 - _MOMENTUM) * (excess[node] - direction[node])
            prices[node] += step * direction[node]
