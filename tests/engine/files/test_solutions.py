import json
import os
import sys

import numpy as np
import pytest

from engine import InputError, TourProblem, load
from engine.files.atomic import replacing
from engine.files.solutions import check_destination, read_tour, write_solution

SQUARE = TourProblem("a\nsquare", points=[[0, 0], [10, 0], [10, 10], [0, 10]])


@pytest.mark.parametrize(
    "text",
    [
        "TYPE: TOUR\nTOUR_SECTION\n1\n2\n3\n4\n-1\nEOF",
        "TOUR_SECTION\n1 2 3 4 -1\n4 3 2 1 -1\n-1",
        "1 2 3 4 1",
        "0\r\n1\r\n2\r\n3\r\n",
    ],
)
def test_ways_to_write_a_tour(tmp_path, text):
    (tmp_path / "a.tour").write_text(text)
    tour = read_tour(tmp_path / "a.tour", SQUARE)
    assert (tour, SQUARE.length(tour)) == ([1, 2, 3, 4], 40)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("TOUR_SECTION\n1\n2\n2\n4", "line 4: .*city 2 more than once"),
        ("1 2\n5 4", "line 2: .*city 5"),
        ("1 2 4", "city 3 is missing"),
        ("1 2.5 3 4", "line 1: 2.5 is not a city's number"),
        ("NAME: x\nDIMENSION: 4", "no TOUR_SECTION"),
    ],
)
def test_a_wrong_tour_is_refused(tmp_path, text, message):
    (tmp_path / "a.tour").write_text(text)
    with pytest.raises(InputError, match=message):
        read_tour(tmp_path / "a.tour", SQUARE)


def test_the_extension_picks_the_format(tmp_path):
    write_solution(tmp_path / "a.TOUR", SQUARE, [1, 3, 2, 4])
    write_solution(tmp_path / "a.json", SQUARE, [1, 3, 2, 4])
    assert read_tour(tmp_path / "a.TOUR", SQUARE) == [1, 3, 2, 4]
    assert json.loads((tmp_path / "a.json").read_text()) == [1, 3, 2, 4]


def test_a_destination_is_checked_without_a_trace(tmp_path):
    check_destination(tmp_path / "a.tour", SQUARE)
    assert not list(tmp_path.iterdir())
    (tmp_path / "folder.tour").mkdir()
    causes = {
        "a.doc": "must end in .* .tour",
        "no/a.tour": "no folder",
        "folder.tour": "not a file",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            check_destination(tmp_path / name, SQUARE)


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "a.tour"
    path.write_text("old")
    with pytest.raises(InputError, match="No space"), replacing(path) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_replacing_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    with replacing(link) as draft:
        draft.write_text("new")
    assert link.is_symlink()
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_route_too_long_for_a_workbook_is_refused_before_the_run(tmp_path):
    problem = TourProblem("many", points=np.zeros((1_048_576, 2)))
    with pytest.raises(InputError, match="1,048,575 stops at most"):
        check_destination(tmp_path / "a.xlsx", problem)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_file_whose_name_is_not_utf_8_gives_a_route_that_can_be_written(tmp_path):
    (path := tmp_path / os.fsdecode(b"caf\xe9.csv")).write_text("x,y\n0,0\n1,0\n1,1")
    write_solution(tmp_path / "a.tour", load(path), [1, 2, 3])
    assert (tmp_path / "a.tour").read_text().startswith("NAME : caf?.tour")
