import numpy as np
import pytest

import engine
from engine.base.arrays import CITY
from engine.tours import editing
from tests.tours import are_tours, edges, one_way, scattered

SQUARE = engine.TourProblem(
    "square",
    points=[(0, 0), (10, 0), (10, 10), (0, 10)],
    names=("A", "B", "C", "D"),
    headers=("Place", "x", "y", "Note"),
    roles=("name", "x", "y", "-"),
    rows=tuple((name, "?", "?", "kept") for name in "ABCD"),
    optimum=40,
)


def carried(before, after, tour):
    return after.carry_over({"tour": np.array([tour], CITY)}, before)["tour"][0]


def test_a_new_city_goes_where_it_costs_least():
    after = editing.add_cities(SQUARE, [(0, 1)], ["E"])
    assert after.optimum is None and after.rows[-1] == ("E", "0.0", "1.0", "")
    assert edges(carried(SQUARE, after, [0, 1, 2, 3])) == edges([0, 1, 2, 3, 4])


def test_a_moved_city_is_inserted_afresh_and_its_row_follows():
    after = editing.move_cities(SQUARE, [0], [(11, 5)])
    assert after.rows[0] == ("A", "11.0", "5.0", "kept")
    assert edges(carried(SQUARE, after, [0, 1, 2, 3])) == edges([1, 0, 2, 3])


def test_deleting_renumbers_the_rules():
    before = one_way(6, start=0, end=5, fixed_edges=((1, 2), (3, 4)))
    after = editing.delete_cities(before, [0, 2])
    assert (after.start, after.end, after.fixed_edges) == (None, 3, ((1, 2),))
    assert after.route(carried(before, after, range(7))).tolist() == [0, 1, 2, 3]


def test_a_run_goes_on_through_every_kind_of_edit():
    problem = scattered(30)
    changes = [
        lambda p: editing.set_ends(p, 3, 7),
        lambda p: editing.add_cities(p, [(1, 1), (50, 50)]),
        lambda p: editing.pin(p, (0, 1)),
        lambda p: editing.forbid(p, (4, 5)),
        lambda p: editing.delete_cities(p, [2, 9]),
        lambda p: editing.release(p, (1, 0)),
        editing.set_ends,
    ]
    with engine.Run(problem, engine.make_recipe(problem, "classic", seed=1)) as run:
        for change in changes:
            run.step()
            run.edit(problem=change(run.problem))
            result = run.snapshot().result()
            assert are_tours(run.genome.decode(run.state.population.genes)["tour"])
            assert result.best == pytest.approx(run.problem.length(result.solution))
            assert not run.problem.broken_rules(result.solution)


def test_cities_are_found_by_name_and_then_number():
    problem = scattered(3, names=("2", "Rome", "Rome"))
    assert [editing.find_city(problem, city) for city in ("2", 2, "3")] == [0, 1, 2]
    for city, words in (("Rome", "give a number: 2, 3"), ("Roma", "mean Rome"), (4, "1 to 3")):
        with pytest.raises(engine.InputError, match=words):
            editing.find_city(problem, city)


def test_a_matrix_is_attached_by_name():
    roads = one_way(5, names=("d", "X", "c", "b", "a"), unit="minutes")
    after = editing.attach_matrix(SQUARE, roads)
    assert after.matrix[0, 3] == roads.matrix[4, 0] and after.quantity == "Total minutes"
    with pytest.raises(engine.InputError, match="come from a matrix"):
        editing.add_cities(after, [(0, 0)])
    with pytest.raises(engine.InputError, match="no place called B"):
        editing.attach_matrix(SQUARE, one_way(2, names=("A", "C")))
