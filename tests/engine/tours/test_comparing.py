import numpy as np
import pytest

from engine import TourProblem
from engine.tours import generators
from engine.tours.comparing import lacking_edges, optimal_route
from engine.tours.layout import coordinates, lay_out


def test_the_optimal_tours_of_circles_and_grids_are_found():
    grids = [generators.grid(columns, rows) for columns in range(1, 8) for rows in range(1, 8)]
    for problem in (*grids, *map(generators.circle, (1, 2, 3, 50))):
        assert problem.length(optimal_route(problem, []) + 1) == pytest.approx(problem.optimum)


def test_a_candidate_must_be_as_short_as_the_optimum():
    points = np.array([[0, 0], [5, 1], [10, 0], [9, 0.1], [1, 0.1]])
    short, long = np.array([0, 1, 2, 3, 4]), np.array([0, 2, 1, 3, 4])
    problem = TourProblem(
        "t", points=points, optimum=TourProblem("t", points=points).length(short + 1)
    )
    assert optimal_route(problem, [long, short]) is short


def test_a_reversed_edge_differs_only_where_direction_counts():
    route, costs = np.arange(4), np.arange(16.0).reshape(4, 4)
    for matrix, count in ((costs + costs.T, 0), (costs, 4)):
        problem = TourProblem("t", metric="matrix", matrix=matrix)
        assert len(lacking_edges(problem, route, route[::-1])[0]) == count


@pytest.mark.parametrize("metric", ["great-circle", "GEO"])
@pytest.mark.parametrize(
    "places",
    [
        [[-17.5, 178.2], [-14.1, -171.4], [-21.1, -175.1]],
        [[85, 0], [80, 120], [82, -120]],
        [[51.3, 0.1], [-33.5, 151.1], [40.4, -74.2]],
    ],
)
def test_a_spot_on_the_map_leads_back_to_its_coordinates(places, metric):
    problem = TourProblem("t", metric=metric, points=np.array(places, float))
    layout = lay_out(problem)
    assert coordinates(problem, layout, layout.points) == pytest.approx(problem.points, abs=1e-5)
    x, y, far_x, far_y = layout.projection.outlines("fine").T
    assert len(x) > 10_000 and np.hypot(far_x - x, far_y - y).max() < 0.5
