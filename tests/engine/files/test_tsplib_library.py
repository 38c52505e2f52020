"""The published instances and tours, against their published figures."""

import csv
import gzip

import pytest

from engine import InputError, load
from engine.files.solutions import read_tour, write_solution


def table(path):
    return {row["name"]: row for row in csv.DictReader(path.read_text().splitlines())}


def in_file_order(problem):
    return problem.length(range(1, problem.size + 1))


def test_every_symmetric_instance_and_tour(data):
    folder = data / "tsplib"
    optima, checks = table(folder / "optima.csv"), table(folder / "check_lengths.csv")
    assert set(optima) == {path.stem for path in folder.glob("*.tsp")}
    for name, row in optima.items():
        problem = load(folder / f"{name}.tsp")
        optimum = 45214 if name == "linhp318" else int(row["optimum"])
        assert (problem.name, problem.size) == (name, int(row["dimension"]))
        assert (problem.metric, problem.optimum) == (row["edge_weight_type"], optimum), name
        assert problem.symmetric, name
        assert in_file_order(problem) == int(checks[name]["canonical_tour_length"]), name
        if (tour := folder / f"{name}.opt.tour").exists():
            length = problem.length(read_tour(tour, problem))
            assert length == int(checks[name]["opt_tour_length"]) == optimum, name


def test_every_asymmetric_instance(data):
    for name, row in table(data / "atsp" / "optima.csv").items():
        path = data / "atsp" / f"{name}.atsp"
        problem, size = load(path), int(row["dimension"])
        assert (problem.size, problem.optimum) == (size, int(row["optimum"])), name
        assert not problem.symmetric
        cells = path.read_text().split("EDGE_WEIGHT_SECTION")[1].split()
        onward = sum(int(cells[city * size + (city + 1) % size]) for city in range(size))
        assert in_file_order(problem) == onward, name


@pytest.mark.parametrize(
    ("name", "cities", "optimum"),
    [("qa194", 194, 9352), ("lu980", 980, 11340), ("mona-lisa100K", 100_000, None)],
)
def test_only_proven_optima_are_known(data, name, cities, optimum):
    problem = load(data / "waterloo" / f"{name}.tsp")
    assert (problem.size, problem.optimum) == (cities, optimum)


@pytest.mark.parametrize(
    ("name", "length"), [("pcb442", 221440), ("gr666", 423710), ("att532", 309636)]
)
def test_the_specifications_own_checks(data, name, length):
    assert in_file_order(load(data / "tsplib" / f"{name}.tsp")) == length


@pytest.mark.parametrize(("name", "length"), [("gr24", 1272), ("gr120", 6942)])
def test_an_exported_tour_counts_from_one(data, tmp_path, name, length):
    problem = load(data / "tsplib" / f"{name}.tsp")
    tour = read_tour(data / "tsplib" / f"{name}.opt.tour", problem)
    write_solution(tmp_path / "out.tour", problem, tour)
    written = (tmp_path / "out.tour").read_text().split("TOUR_SECTION")[1].split()[:-2]
    assert sorted(map(int, written)) == list(range(1, problem.size + 1))
    assert problem.length(read_tour(tmp_path / "out.tour", problem)) == length


def test_the_optimum_goes_by_content(data, tmp_path):
    text = (data / "tsplib" / "berlin52.tsp").read_text()
    renamed = text.replace("berlin52", "mine").replace(".0", "")
    (tmp_path / "mine.gz").write_bytes(gzip.compress(renamed.encode()))
    assert load(tmp_path / "mine.gz").optimum == 7542
    for old, new in [("565.0 575.0", "565.0 576.0"), ("EUC_2D", "CEIL_2D")]:
        (tmp_path / "berlin52.tsp").write_text(text.replace(old, new))
        assert load(tmp_path / "berlin52.tsp").optimum is None


def test_fixed_edges_and_display_data(data):
    assert load(data / "tsplib" / "linhp318.tsp").fixed_edges == ((0, 213),)
    assert load(data / "tsplib" / "bays29.tsp").display[0].tolist() == [1150, 1760]


@pytest.mark.parametrize(
    ("file", "kind"),
    [
        ("ESC07.sop", "SOP"),
        ("br17.10.sop", "SOP"),
        ("alb1000.hcp", "HCP"),
        ("alb1000.opt.tour", "TOUR"),
        ("eil7.vrp", "CVRP"),
        ("eil22.vrp", "CVRP"),
        ("xray14012_1.tsp", "XRAY1"),
    ],
)
def test_other_problems_are_refused_by_name(data, file, kind):
    with pytest.raises(InputError, match=rf"line \d+: .*TYPE {kind}"):
        load(data / "not-tsp" / file)
