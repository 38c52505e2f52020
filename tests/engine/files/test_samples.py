import pytest

from engine import TourProblem, load, solve
from engine.files.samples import DEFAULT_SAMPLE, load_sample, samples


@pytest.mark.parametrize("name", samples())
def test_every_sample_is_described_and_loads(name):
    sample = samples()[name]
    assert sample.title and sample.group and sample.description
    assert load(name).variables


def test_the_default_has_named_places():
    problem = load_sample(DEFAULT_SAMPLE)
    assert 100 <= problem.size <= 250
    assert "Chicago" in problem.names
    assert "GeoNames" in problem.comment


def test_the_default_is_solved_to_its_proven_optimum():
    problem = load_sample(DEFAULT_SAMPLE)
    assert solve(problem, seed=1).best == pytest.approx(problem.optimum, rel=1e-12)


def test_capitals_are_apart_by_great_circles():
    world = load("World-Capitals")
    ends = [world.names.index("London"), world.names.index("Tokyo")]
    there_and_back = TourProblem("trip", metric=world.metric, points=world.points[ends])
    assert there_and_back.length([1, 2]) / 2 == pytest.approx(9560, abs=10)


def test_a_file_comes_before_a_sample_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "circle-20").write_text("EDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0")
    assert load("circle-20").size == 1


@pytest.mark.parametrize("name", ["flow-shop", "assignment", "knapsack", "robot-path"])
def test_a_result_can_start_another_run(name):
    first = solve(name, "classic", {"population": 4}, generations=0, seed=1)
    again = solve(name, "classic", {"population": 1}, generations=0, initial=[first.solution])
    assert again.best == first.best
