import numpy as np
import pytest

from engine import ObjectiveProblem, Run, make_recipe, solve

NOISY = ObjectiveProblem("sum(x^2) + noise()", "x[3]=-5..5")


@pytest.mark.parametrize("preset", ["best", "classic"])
def test_the_best_is_a_mean_and_not_a_lucky_score(preset):
    result = solve(NOISY, preset, seed=1, generations=150)
    true = NOISY.evaluate(result.solution).value
    assert true < 0.5
    assert result.best == pytest.approx(true, abs=0.3)


@pytest.mark.parametrize("scheme", ["generational", "family", "l-shade"])
def test_no_score_outlives_its_generation(scheme):
    run = Run(NOISY, make_recipe(NOISY, "classic", {"scheme": scheme, "population": 20}, seed=1))
    run.step()
    for _ in range(5):
        before = run.state.population.values
        run.step()
        assert not np.isin(run.state.population.values, before).any()
