"""Cheapest 1-trees: a spanning tree of all nodes but the last, and the last one's two best edges.

Each node has a price, which is added to the weight of its edges. A directed problem is made
symmetric by giving each city two nodes, one to leave by and one to arrive at, tied to each other
(Jonker and Volgenant, 1983).
"""

from typing import NamedTuple

import numpy as np

from engine.base.arrays import SIGNED, Array, Floats
from engine.base.kernels import helper, inline, kernel
from engine.tours.metrics import Costs, cost

TIED = -np.inf
"""The weight of the edge between a city's two nodes. It is in every tree, and costs nothing."""


class Graph(NamedTuple):
    """Some of the edges, listed node by node."""

    offsets: Array
    others: Array
    weights: Floats


class Tree(NamedTuple):
    """A 1-tree, in which each node brings one edge, and the working space to grow it."""

    parent: Array
    """The other end of each node's edge. The root, node 0, brings one of the last node's."""
    weight: Floats
    key: Floats
    nodes: Array
    """The nodes that are still outside: a heap, or a plain list."""
    slot: Array


def new_tree(count: int) -> Tree:
    """A tree with no edges yet."""
    parent, nodes = np.zeros(count, np.int64), np.arange(count)
    return Tree(parent, np.zeros(count), np.full(count, np.inf), nodes, nodes.copy())


@inline
def _weight(costs: Costs, a: int, b: int) -> float:
    if not costs.directed:
        return cost(costs, a, b)
    leaving, arriving = min(a, b), max(a, b) - len(costs.table)
    if leaving >= len(costs.table) or arriving < 0:
        return np.inf
    return TIED if leaving == arriving else costs.table[leaving, arriving]


@kernel
def weigh(costs: Costs, tails: Array, heads: Array) -> Floats:
    """The weights of edges between nodes."""
    weights = np.empty(len(tails))
    for edge in range(len(tails)):
        weights[edge] = _weight(costs, tails[edge], heads[edge])
    return weights


@kernel
def grow_over_all(tree: Tree, costs: Costs, prices: Floats, first: int, end: int) -> None:
    """Do some steps of Prim's method over every edge. `nodes[:first + 1]` are in the tree."""
    nodes, key, last = tree.nodes, tree.key, len(prices) - 1
    for done in range(first, end):
        newest, nearest, least = nodes[done], done + 1, np.inf
        for slot in range(done + 1, last):
            node = nodes[slot]
            weight = _weight(costs, newest, node)
            if weight + prices[newest] + prices[node] < key[node]:
                key[node] = weight + prices[newest] + prices[node]
                tree.parent[node], tree.weight[node] = newest, weight
            if key[node] < least:
                nearest, least = slot, key[node]
        nodes[done + 1], nodes[nearest] = nodes[nearest], nodes[done + 1]


@helper
def grow_over_some(tree: Tree, graph: Graph, prices: Floats) -> None:
    """Prim's method with a heap, on a graph that is connected without its last node."""
    heap, key, slots = tree.nodes, tree.key, tree.slot
    for node in range(len(prices)):
        key[node], slots[node] = np.inf, -1
    newest, size = SIGNED(0), 0
    while True:
        key[newest] = -np.inf
        for edge in range(graph.offsets[newest], graph.offsets[newest + 1]):
            node = graph.others[edge]
            priced = graph.weights[edge] + prices[newest] + prices[node]
            if priced < key[node]:
                key[node] = priced
                tree.parent[node], tree.weight[node] = newest, graph.weights[edge]
                if slots[node] < 0:
                    slots[node], size = size, size + 1
                _rise(tree, SIGNED(node), slots[node])
        if not size:
            return
        newest, size, hole = heap[0], size - 1, 0
        while 2 * hole + 1 < size:
            child = 2 * hole + 1
            child += key[heap[child + 1]] < key[heap[child]]
            heap[hole], slots[heap[child]], hole = heap[child], hole, child
        if hole < size:
            _rise(tree, heap[size], hole)


@inline
def _rise(tree: Tree, node: int, slot: int) -> None:
    while slot and tree.key[tree.nodes[(slot - 1) >> 1]] > tree.key[node]:
        above = tree.nodes[(slot - 1) >> 1]
        tree.nodes[slot], tree.slot[above], slot = above, slot, (slot - 1) >> 1
    tree.nodes[slot], tree.slot[node] = node, slot


@kernel
def close(tree: Tree, last_weights: Floats, prices: Floats, excess: Floats) -> None:
    """Join the last node, and write how far each node's degree is above 2."""
    last, best, second = len(prices) - 1, 0, 1
    for node in range(1, last):
        priced = last_weights[node] + prices[node]
        if priced < last_weights[best] + prices[best]:
            best, second = node, best
        elif priced < last_weights[second] + prices[second]:
            second = node
    tree.parent[0], tree.weight[0] = best, last_weights[best]
    tree.parent[last], tree.weight[last] = second, last_weights[second]
    for node in range(len(prices)):
        excess[node] = -1.0
    excess[0], excess[last] = -2.0, 0.0
    for node in range(len(prices)):
        excess[tree.parent[node]] += 1.0
        if tree.weight[node] == TIED:
            tree.weight[node] = 0.0
