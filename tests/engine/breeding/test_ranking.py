import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.breeding.ranking import Judge


def test_feasible_beats_infeasible_beats_unscored():
    values = np.array([np.nan, 1.0, 9.0, 0.0, np.inf, 5.0])
    violations = np.array([0.0, 2.0, 0.0, 3.0, 0.0, 0.0])
    assert Judge(False).rank(values, violations).order.tolist() == [5, 2, 1, 3, 0, 4]
    assert Judge(True).rank(values, violations).order.tolist() == [2, 5, 1, 3, 0, 4]


def test_a_penalty_trades_violation_against_value():
    values, violations = np.array([10.0, 1.0]), np.array([0.0, 2.0])
    assert Judge(False, 1.0).rank(values, violations).order.tolist() == [1, 0]
    assert Judge(False, 3.0).rank(values, violations).order.tolist() == [0, 1]


@given(st.lists(st.integers(0, 5), min_size=1, max_size=20), st.integers(0, 25))
def test_the_best_few_are_the_start_of_the_order(values, count):
    ranking = Judge(False).rank(np.array(values, float), np.zeros(len(values)))
    assert ranking.best(count).tolist() == ranking.order[:count].tolist()
    assert ranking.ranks.mean() == (len(values) - 1) / 2
