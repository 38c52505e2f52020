import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import pdist, squareform

from engine import TourProblem
from engine.tours.layout import lay_out


def on_the_globe(*places):
    return lay_out(TourProblem("t", metric="great-circle", points=np.array(places)))


@pytest.mark.parametrize("size", [30, 900])
def test_a_matrix_of_plane_distances_gives_back_the_plane(size):
    distances = pdist(np.random.default_rng(0).random((size, 2)))
    drawn = pdist(lay_out(TourProblem("t", metric="matrix", matrix=squareform(distances))).points)
    assert drawn / drawn.max() == pytest.approx(distances / distances.max(), abs=1e-6)


@given(st.integers(1, 8).flatmap(lambda n: arrays(float, (n, n), elements=st.integers(-3, 9))))
def test_any_matrix_gives_each_city_a_spot_of_its_own(matrix):
    points = lay_out(TourProblem("t", metric="matrix", matrix=matrix)).points
    assert np.isfinite(points).all()
    assert len(np.unique(points, axis=0)) == len(matrix)


def test_display_data_come_first():
    display = np.array([[0.0, 1], [2, 3]])
    problem = TourProblem("t", metric="matrix", matrix=np.ones((2, 2)), display=display)
    assert np.array_equal(lay_out(problem).points, display)


def test_a_region_across_the_date_line_has_north_up_and_east_right():
    here, east, north = on_the_globe((-17, 179), (-17, -179), (-15, 179)).points
    assert 0 < east[0] - here[0] < 0.05
    assert north[1] > here[1]


def test_an_edge_round_the_back_of_the_world_leaves_by_the_side():
    layout = on_the_globe((0, -120), (10, -40), (20, 40), (30, 120))
    leaving, arriving = layout.segments(np.array([3]), np.array([0]))
    assert leaving[2] == -arriving[0] == pytest.approx(layout.period / 2)
    assert leaving[3] == arriving[1] == pytest.approx(np.radians(15))
