import numpy as np
import pytest

from engine.breeding.ranking import Judge
from engine.methods.scaling import Rank, Window
from engine.methods.selection import Roulette, Tournament

DRAWS = 40_000


def ranking(values, maximise=False):
    return Judge(maximise).rank(np.array(values, float), np.zeros(len(values)))


def shares(selection, scaling, ranked):
    rows = selection.select(DRAWS, ranked, scaling, np.random.default_rng(1))
    return np.bincount(rows, minlength=len(ranked)) / DRAWS


def test_rank_weights_are_evenly_spaced():
    weights = Rank(pressure=5 / 3).weights(ranking([3, 4, 7, 8, 18], maximise=True))
    assert weights / weights.sum() == pytest.approx(np.arange(1, 6) / 15)


def test_window_weighs_the_lead_over_the_worst():
    assert Window().weights(ranking([10, 20, 40])).tolist() == [30, 20, 0]
    assert Window().weights(ranking([10, 20, 40], maximise=True)).tolist() == [0, 10, 30]


def test_roulette_draws_in_proportion_to_weight():
    assert shares(Roulette(), Window(), ranking([10, 20, 40])) == pytest.approx(
        [0.6, 0.4, 0], abs=0.01
    )


def test_a_tournament_is_won_by_its_best():
    expected = -np.diff((np.arange(4, -1, -1) / 4) ** 3)
    drawn = shares(Tournament(size=3), Window(), ranking([1, 2, 3, 4]))
    assert drawn == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("selection", [Roulette(), Tournament()])
@pytest.mark.parametrize("scaling", [Window(), Rank()])
class TestAwkwardCosts:
    @pytest.mark.parametrize("costs", [[10, 20, 40], [-3, 0, 2]])
    def test_the_lowest_cost_is_drawn_most(self, selection, scaling, costs):
        drawn = shares(selection, scaling, ranking(costs))
        assert drawn[0] > drawn[1] > drawn[2]

    def test_ties_are_uniform(self, selection, scaling):
        drawn = shares(selection, scaling, ranking([5, 5, 5]))
        assert drawn == pytest.approx([1 / 3] * 3, abs=0.01)

    def test_values_that_are_not_finite_come_last(self, selection, scaling):
        drawn = shares(selection, scaling, ranking([np.nan, 1, -np.inf, 1]))
        assert min(drawn[1], drawn[3]) > 5 * max(drawn[0], drawn[2])
