import csv

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

import engine
from engine.files.solutions import read_tour, write_solution, writers
from tests.tours import one_way, scattered

TEXT = (
    'Name,Lat,Lon,Zip\n=1+1,1.5,179.5,007\n<b>,2,-179,\n"Zoë, B",1e-5,3,1\n'
    "Twin,4,4,2\nTwain,4,4,3\n"
)
TOUR = [3, 5, 1, 4, 2]


@pytest.fixture
def places(tmp_path):
    (tmp_path / "places.csv").write_text(TEXT, "utf-8-sig")
    return engine.load(tmp_path / "places.csv")


def test_every_export_reads_back_to_the_same_tour(tmp_path, places):
    opened = engine.load(tmp_path / "places.csv", open=True)
    geo = scattered(5, metric="GEO")
    for problem in (
        places,
        opened,
        geo,
        scattered(5),
        one_way(5),
        one_way(5, names=tuple("abcdd")),
    ):
        for writer in writers(problem):
            path = tmp_path / f"route{writer.suffix}"
            write_solution(path, problem, TOUR)
            assert read_tour(path, problem) == TOUR, path


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".gpx", ".geojson", ".kml"])
def test_an_export_opens_as_the_places_in_order(tmp_path, places, suffix):
    write_solution(tmp_path / f"route{suffix}", places, TOUR)
    again = engine.load(tmp_path / f"route{suffix}")
    assert again.names == tuple(places.names[city - 1] for city in TOUR)
    assert again.length([1, 2, 3, 4, 5]) == places.length(TOUR)


def test_a_route_sheet_keeps_the_rows_and_runs_no_formula(tmp_path, places):
    for suffix in (".csv", ".xlsx"):
        write_solution(tmp_path / f"route{suffix}", places, TOUR)
    header, *rows = csv.reader((tmp_path / "route.csv").read_text("utf-8-sig").splitlines())
    assert header[:5] == ["Stop", "Name", "Lat", "Lon", "Zip"] and "straight-line km" in header[-1]
    assert rows[2][:5] == ["3", "'=1+1", "1.5", "179.5", "007"] and rows[4][3] == "-179"
    assert float(rows[-1][-1]) == pytest.approx(places.length(TOUR))
    with CalamineWorkbook.from_path(tmp_path / "route.xlsx") as book:
        page = book.get_sheet_by_name("Route", load_merged_cells=False)
        assert page.to_python()[3][:5] == [3, "=1+1", 1.5, 179.5, "007"]


def test_instances_keep_their_distances_in_proportion(tmp_path, places):
    small = engine.TourProblem("small", points=scattered(5).points / 1e4, fixed_edges=((0, 1),))
    for problem, scale in ((places, 1000), (small, 1e8), (one_way(5), 1)):
        write_solution(tmp_path / "out.tsp", problem, TOUR)
        again = engine.load(tmp_path / "out.tsp")
        assert again.length(TOUR) == pytest.approx(scale * problem.length(TOUR), rel=1e-5)
        assert again.fixed_edges == problem.fixed_edges


@pytest.mark.parametrize(
    ("text", "words"),
    [("twin\nRome", "line 2: this stop is no city"), ("Twin\nTwain", "=1\\+1 is missing")],
)
def test_a_wrong_list_of_stops_is_refused(tmp_path, places, text, words):
    (tmp_path / "mine.txt").write_text(text)
    with pytest.raises(engine.InputError, match=words):
        read_tour(tmp_path / "mine.txt", places)


def test_maps_need_degrees(tmp_path):
    with pytest.raises(engine.InputError, match="latitudes"):
        write_solution(tmp_path / "route.gpx", scattered(5), np.arange(1, 6))
