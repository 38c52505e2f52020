import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu

from engine import ObjectiveProblem
from engine.experiments.findings import Findings
from engine.experiments.outcomes import Outcome
from engine.experiments.samples import Sample
from engine.experiments.verdict import judge


@pytest.mark.parametrize("copies", [2, 5])
def test_a_recipe_beats_itself_on_other_seeds_in_about_5_percent_of_trials(found, copies):
    merits = found(seeds=400, generations=3).samples[0][0].merits(None)
    rng, trials = np.random.default_rng(1), 400
    draws = (rng.choice(merits, (copies, 30), replace=False) for _ in range(trials))
    called = sum(any(c.clear for c in judge(list(draw)).contests.values()) for draw in draws)
    assert called / trials <= 0.065


def test_the_numbers_are_scipys_with_holms_correction():
    rng = np.random.default_rng(0)
    middle, best, worst = (rng.normal(mean, size=20) for mean in (1, 0, 3))
    standing = judge([middle, best, worst])
    assert standing.order == [1, 0, 2] and standing.winner == 1
    assert standing.contests[2].p == pytest.approx(3 * mannwhitneyu(best, worst).pvalue)
    assert standing.contests[0].p == pytest.approx(2 * mannwhitneyu(best, middle).pvalue)
    assert standing.contests[0].effect == pytest.approx((best[:, None] < middle).mean())


@given(st.lists(st.lists(st.integers(0, 3), max_size=8), min_size=1, max_size=4))
def test_any_samples_give_probabilities(samples):
    contests = judge([np.array(sample, float) for sample in samples]).contests.values()
    assert all(0 <= one.p <= 1 and 0 <= one.effect <= 1 for one in contests)


@pytest.mark.parametrize("problem", ["random-50", "onemax"])
def test_the_better_recipe_is_named_whichever_way_is_up(found, problem):
    verdict = found({"selection.size": [1, 4]}, [problem], seeds=10).verdict
    assert verdict.startswith("Selection size 4 is better than selection size 1")
    assert "a large effect" in verdict


def test_equal_recipes_show_no_clear_difference(found):
    assert "no clear difference" in found({"crossover": ["pmx", "pmx"]}, seeds=10).verdict


def test_runs_that_all_reach_the_target_are_told_apart_by_their_effort(found):
    findings = found({"selection.size": [2, 8]}, ["onemax"], seeds=12, generations=300, target=80)
    assert "size 8 reaches the target in fewer generations" in findings.verdict


def test_an_infeasible_run_comes_last_however_good_its_value(planned):
    experiment = planned(None, [ObjectiveProblem("x", ["x=-9..9"], constraints=["x >= 0"])])
    none = np.empty((0, 4))
    runs = [Outcome(none, -9.0, 9.0), Outcome(none, 1e300, 0.0), Outcome(none, -1.0, 1.0)]
    assert Sample(experiment.plan, 0, 0, runs).merits(None).argsort().tolist() == [1, 2, 0]
    experiment.outcomes = dict(zip(experiment.plan, runs, strict=True))
    (row,) = Findings(experiment).summary
    assert (row["feasible"], row["best"], row["median"]) == (1, 1e300, None)


def test_a_budget_that_favours_large_populations_is_pointed_out(found):
    assert "far more evaluations" in found({"population": [10, 40]}).caveat
    assert not found({"population": [10, 40]}, generations=None, evaluations=200).caveat


def test_a_run_that_stops_at_the_optimum_has_reached_it(planned):
    problem = ObjectiveProblem("x^2", ["x=-1..1"], optimum=0, optimum_tolerance=1e-3)
    plan = planned(problems=[problem]).plan
    runs = [
        Outcome(np.array([[3, 60, 0.1, best]]), best, 0.0, 3, 60, 0.1, "optimum")
        for best in (9e-4, 2e-3)
    ]
    assert Sample(plan, 0, 0, runs).efforts(0, "evaluations").tolist() == [60, np.inf]
