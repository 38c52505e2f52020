"""Selections that draw each parent on its own."""

import numpy as np

from engine.base.arrays import Floats, Rows
from engine.base.kernels import kernel
from engine.breeding.ranking import Ranking, Standings, beats
from engine.breeding.selecting import Draws, Scaling, Selection, best_share
from engine.recipes.settings import setting

BY_RANK, BY_WEIGHT = "By rank", "By weight"
_BATCH = 10_000


class Tournament(Selection):
    """Each parent is the best of a few individuals drawn at random. Only their order matters, so
    it needs no scaling, and the size of the tournament sets the pressure (Brindle, 1981)."""

    name = "tournament"
    title = "Tournament"
    group = BY_RANK

    size: int = setting(
        3,
        "Size",
        "How many compete for each place. Larger tournaments converge sooner.",
        low=1,
        high=100,
        unit="contestants",
    )

    def pick(self, count: int, ranking: Ranking, scaling: Scaling, draws: Draws) -> Rows:
        if count > _BATCH:  # So that the draws for a huge population need little memory.
            sizes = np.diff([*range(0, count, _BATCH), count]).tolist()
            return np.concatenate([self.pick(size, ranking, scaling, draws) for size in sizes])
        winners = np.empty(count, np.int64)
        _hold_tournaments(winners, self.size, ranking.standings, draws.random(count * self.size))
        return winners

    def chances(self, ranking: Ranking, scaling: Scaling) -> Floats:
        return _winning_chances(np.full(len(ranking), 1 / len(ranking)), self.size, ranking)


@kernel
def _hold_tournaments(winners: Rows, size: int, standings: Standings, draws: Floats) -> None:
    for place in range(len(winners)):
        winner = np.uint32(draws[place * size] * len(standings))
        for rival in range(1, size):
            row = np.uint32(draws[place * size + rival] * len(standings))
            # Arithmetic in place of a branch, which would be mispredicted half of the time.
            winner = np.uint32(winner ^ (row ^ winner) * beats(standings[row], standings[winner]))
        winners[place] = winner


def _winning_chances(entering: Floats, size: int, ranking: Ranking) -> Floats:
    """Each one's chance of being the best of `size`, given its chance of being any one of them."""
    _, grade = np.unique(ranking.ranks, return_inverse=True)
    graded = np.bincount(grade, entering)
    no_better = graded[::-1].cumsum()[::-1]
    wins = no_better**size - np.append(no_better[1:], 0) ** size
    return entering * np.divide(wins, graded, out=np.zeros_like(wins), where=graded > 0)[grade]


class Truncation(Selection):
    """Only the best share of the population breeds, and all of those alike. It is how animals are
    bred: fast at first, and quick to lose diversity (Mühlenbein and Schlierkamp-Voosen, 1993)."""

    name = "truncation"
    title = "Truncation"
    group = BY_RANK

    share: float = setting(
        0.5, "Share", "The share that breeds. The very best always does.", low=0, high=1
    )

    def pick(self, count: int, ranking: Ranking, scaling: Scaling, draws: Draws) -> Rows:
        chosen = best_share(ranking.order, self.share)
        return chosen[_evenly(len(chosen), draws.random(count))]

    def chances(self, ranking: Ranking, scaling: Scaling) -> Floats:
        chosen = best_share(ranking.order, self.share)
        return np.bincount(chosen, minlength=len(ranking)) / len(chosen)


class RandomSelection(Selection):
    """Everyone has the same chance, good or bad. Alone it shows genetic drift; under the plus and
    steady-state schemes it leaves all the pressure to survival, as evolution strategies do
    (Schwefel, 1981)."""

    name = "random"
    title = "Random"
    group = BY_RANK

    def pick(self, count: int, ranking: Ranking, scaling: Scaling, draws: Draws) -> Rows:
        return _evenly(len(ranking), draws.random(count))

    def chances(self, ranking: Ranking, scaling: Scaling) -> Floats:
        return np.full(len(ranking), 1 / len(ranking))


class Roulette(Selection):
    """Each parent is one spin of a wheel on which every individual has a slot as wide as its
    weight. It is the selection of the original genetic algorithm, and its pressure depends
    entirely on the scaling (Holland, 1975)."""

    name = "roulette"
    title = "Roulette wheel"
    group = BY_WEIGHT
    weighted = True

    def pick(self, count: int, ranking: Ranking, scaling: Scaling, draws: Draws) -> Rows:
        return spin(scaling.weights(ranking), draws.random(count))


class StochasticTournament(Selection):
    """Each parent is the better of two spins of the roulette wheel. That adds pressure when the
    weights have drawn together. It is also called Wetzel ranking (Wetzel, 1983)."""

    name = "stochastic-tournament"
    title = "Stochastic tournament"
    group = BY_WEIGHT
    weighted = True

    def pick(self, count: int, ranking: Ranking, scaling: Scaling, draws: Draws) -> Rows:
        one, other = spin(scaling.weights(ranking), draws.random(2 * count)).reshape(count, 2).T
        return np.where(ranking.standings[other] < ranking.standings[one], other, one)

    def chances(self, ranking: Ranking, scaling: Scaling) -> Floats:
        return _winning_chances(scaling.shares(ranking), 2, ranking)


class Boltzmann(Selection):
    """A roulette wheel with slots as wide as exp(−cost / temperature). Adding a constant to the
    objective changes nothing, and the temperature takes it smoothly from random selection to
    always taking the best (de la Maza and Tidor, 1993)."""

    name = "boltzmann"
    title = "Boltzmann"
    group = BY_WEIGHT

    temperature: float | None = setting(
        None,
        "Temperature",
        "A cost higher by this much makes a parent e times less likely. Automatic is the "
        "standard deviation of the costs, which cools as the population converges.",
        low=1e-100,
        unset="automatic",
    )

    def pick(self, count: int, ranking: Ranking, scaling: Scaling, draws: Draws) -> Rows:
        return spin(self.chances(ranking, scaling), draws.random(count))

    def chances(self, ranking: Ranking, scaling: Scaling) -> Floats:
        return _Exponential(temperature=self.temperature).shares(ranking)


class _Exponential(Scaling):
    temperature: float | None

    def scale(self, costs: Floats, ranks: Floats, maximise: bool) -> Floats:
        behind = costs - costs.min()
        with np.errstate(over="ignore"):
            return np.exp(-behind / (self.temperature or behind.std() or 1.0))


def spin(weights: Floats, draws: Floats) -> Rows:
    """The slots that draws from [0, 1) land in."""
    wheel = (weights / weights.max()).cumsum()
    return (wheel / wheel[-1]).searchsorted(draws, side="right")


def _evenly(count: int, draws: Floats) -> Rows:
    return (draws * count).astype(np.int64)
