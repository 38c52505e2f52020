"""Selections that keep each individual's number of matings close to its expected count."""

from abc import abstractmethod

import numpy as np

from engine.base.arrays import Floats, Rows
from engine.base.kernels import helper, kernel
from engine.breeding.ranking import Ranking
from engine.breeding.selecting import Draws, Scaling, Selection
from engine.methods.selection import spin
from engine.recipes.settings import setting

_ROUNDING = 1e-9


class Sampling(Selection):
    """A selection that fills all the places together."""

    group = "By expected count"
    weighted = True
    systematic = True


class WholeParts(Sampling):
    """Everyone gets the whole part of its expected count, and the fractions decide the rest."""

    def pick(self, count: int, ranking: Ranking, scaling: Scaling, draws: Draws) -> Rows:
        expected = self.expected(count, ranking, scaling)
        whole = (expected + _ROUNDING).astype(np.int64)
        sure = np.arange(len(ranking)).repeat(whole)
        if len(sure) >= count:
            return sure[:count]
        return np.append(sure, self.fill(count - len(sure), (expected - whole).clip(min=0), draws))

    @abstractmethod
    def fill(self, count: int, fractions: Floats, draws: Draws) -> Rows:
        """The rows for the `count` places that are left, which is what the fractions add up to."""


class Deterministic(WholeParts):
    """Each individual gets the whole part of its expected count, and the places that are left go
    to the largest fractions. No luck is involved, so the weak never get a chance (Brindle,
    1981)."""

    name = "deterministic"
    title = "Deterministic sampling"

    def fill(self, count: int, fractions: Floats, draws: Draws) -> Rows:
        return (-fractions).argsort(kind="stable")[:count]


class Remainder(WholeParts):
    """Each individual gets the whole part of its expected count. Then one after another tosses a
    coin, with its fraction as the chance of one more place, until all are filled. Nobody strays
    by a whole place from its due, which made it the textbooks' favourite (Booker, 1982)."""

    name = "remainder"
    title = "Stochastic remainder"

    def fill(self, count: int, fractions: Floats, draws: Draws) -> Rows:
        waiting, winners = fractions.nonzero()[0], []
        while count:
            won = draws.random(len(waiting)) < fractions[waiting]
            winners.append(waiting[won][:count])
            waiting, count = waiting[~won], count - len(winners[-1])
        return np.concatenate(winners)


class RemainderWithReplacement(WholeParts):
    """Each individual gets the whole part of its expected count, and the places that are left are
    spun for on a wheel of the fractions. The good are sure of their due, and a lucky one may win
    several more (Brindle, 1981)."""

    name = "remainder-replacement"
    title = "Stochastic remainder with replacement"

    def fill(self, count: int, fractions: Floats, draws: Draws) -> Rows:
        return spin(fractions, draws.random(count))


class Universal(Sampling):
    """One spin of a wheel with as many evenly spaced pointers as there are places. Everyone gets
    its expected count rounded up or down, and exactly that count on average, which no other
    sampling betters (Baker, 1987)."""

    name = "universal"
    title = "Stochastic universal sampling"

    def pick(self, count: int, ranking: Ranking, scaling: Scaling, draws: Draws) -> Rows:
        pointers = (np.arange(count) + draws.random(1)) / count
        return spin(scaling.weights(ranking), pointers.clip(max=np.nextafter(1, 0)))


class ExpectedValue(Sampling):
    """A roulette wheel without replacement. Each pick is taken off the individual's expected
    number of offspring, and one that falls below 0 leaves the wheel, so that no run of luck can
    flood the next generation (De Jong, 1975)."""

    name = "expected-value"
    title = "Expected value"

    mated: bool = setting(
        False,
        "Picks count as halves",
        "A pick costs 0.5, as it does for a mate that shares one child with another. Otherwise it "
        "costs 1, as it does for a parent that is copied or has a child of its own.",
        advanced=True,
    )

    def pick(self, count: int, ranking: Ranking, scaling: Scaling, draws: Draws) -> Rows:
        shares, price = scaling.shares(ranking), 0.5 if self.mated else 1.0
        leaves = 1 << (len(shares) - 1).bit_length()
        wheel, rows = np.zeros(2 * leaves), np.empty(count, np.int64)
        _spin_and_spend(shares, shares * count, price, draws.random(count), wheel, rows)
        return rows


@kernel
def _spin_and_spend(
    shares: Floats, credits: Floats, price: float, draws: Floats, wheel: Floats, rows: Rows
) -> None:
    """The wheel is a binary tree of sums, so that a spin and a removal take log n steps each."""
    leaves = len(wheel) // 2
    for row in range(len(shares)):
        _set_slot(wheel, leaves + row, shares[row])
    for place in range(len(rows)):
        node, point = 1, draws[place] * wheel[1]
        while node < leaves:
            node *= 2
            if point >= wheel[node] and wheel[node + 1] > 0:
                point, node = point - wheel[node], node + 1
        rows[place] = node - leaves
        credits[node - leaves] -= price
        if credits[node - leaves] < 0:
            _set_slot(wheel, node, 0.0)


@helper
def _set_slot(wheel: Floats, node: int, width: float) -> None:
    wheel[node] = width
    while node > 1:
        node //= 2
        wheel[node] = wheel[2 * node] + wheel[2 * node + 1]
