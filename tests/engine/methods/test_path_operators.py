import numpy as np
import pytest

from engine.methods.choices import draw_sites
from tests.tours import are_tours, breeder_for, child_of, edges, one_way, scattered

A, B = "9 8 4 5 6 7 1 3 2 10", "8 7 1 2 3 10 9 5 4 6"
LETTERS, SHUFFLED = "ABCDEFGHIJKLM", "JAGDFILEBMCHK"


def tour(text):
    if text.isalpha():
        return [ord(letter) - ord("A") for letter in text]
    return [int(city) - 1 for city in text.split()]


@pytest.mark.parametrize(
    ("name", "mother", "father", "choices", "child"),
    [
        ("pmx", "9 8 4 5 6 7 1 3 2", "2 9 3 7 4 8 5 1 6", (4, 7), "2 9 3 8 6 7 1 5 4"),
        ("pmx", B, A, (3, 6), "9 8 4 2 3 10 1 6 5 7"),
        ("pmx", A, B, (3, 6), "8 10 1 5 6 7 9 2 4 3"),
        ("ox1", B, A, (3, 6), "5 6 7 2 3 10 1 9 8 4"),
        ("ox1", A, B, (3, 6), "2 3 10 5 6 7 9 4 8 1"),
        ("pmx", SHUFFLED, LETTERS, (6, 11), "AIKDHFLEBMCGJ"),
        ("pmx", LETTERS, SHUFFLED, (6, 11), "MALDFBGHIJKEC"),
        ("ox1", SHUFFLED, LETTERS, (6, 11), "FGHIJKLEBMCAD"),
        ("ox1", LETTERS, SHUFFLED, (6, 11), "FLEBMCGHIJKAD"),
        ("cx", LETTERS, SHUFFLED, None, LETTERS),
        ("cx", SHUFFLED, LETTERS, None, SHUFFLED),
        ("ox3", "2 3 4 1 5 6", "4 6 5 3 2 1", (3, 5), "4 6 3 1 5 2"),
        ("ox2", "2 3 4 1 5 6", "4 6 5 3 2 1", (1, 0, 0, 1, 0, 0), "2 4 6 1 5 3"),
        ("cx", "1 2 3 4 5 6 7 8 9", "4 1 2 8 7 6 9 3 5", None, "1 2 3 4 7 6 9 8 5"),
        ("cx", "9 8 2 1 7 4 5 10 6 3", "1 2 3 4 5 6 7 8 9 10", None, "9 2 3 1 5 4 7 8 6 10"),
    ],
)
def test_worked_examples(name, mother, father, choices, child):
    breeder = breeder_for(scattered(len(tour(mother))), {"crossover": name})
    assert child_of(breeder, tour(mother), tour(father), choices).tolist() == tour(child)


def families(settings, problem, count=50):
    breeder, rng = breeder_for(problem, settings), np.random.default_rng(3)
    for _ in range(count):
        mother, father = rng.permutation(problem.size), rng.permutation(problem.size)
        yield mother, father, child_of(breeder, mother, father)


def test_cx_keeps_every_city_at_a_parents_position():
    for mother, father, child in families({"crossover": "cx"}, scattered(30)):
        assert ((child == mother) | (child == father)).all()


def test_erx_inherits_nearly_all_edges():
    trios = families({"crossover": "erx"}, scattered(100))
    foreign = [len(edges(child) - edges(mother) - edges(father)) for mother, father, child in trios]
    assert np.mean(foreign) < 6


@pytest.mark.parametrize("make", [scattered, one_way])
@pytest.mark.parametrize("size", [3, 4, 5, 9, 60])
@pytest.mark.parametrize("combine", [0, 1])
def test_eax_never_lengthens_its_first_parent(make, size, combine):
    problem, gains = make(size), []
    for mother, _, child in families({"crossover": "eax", "crossover.combine": combine}, problem):
        gains.append(problem.length(list(mother + 1)) - problem.length(list(child + 1)))
    assert min(gains) > -1e-9
    assert size < 9 or np.mean(gains) > 0


@pytest.mark.parametrize("make", [scattered, one_way])
def test_one_eax_trial_takes_edges_from_the_second_parent(make):
    problem = make(60)
    settings = {"crossover": "eax", "crossover.trials": 1, "crossover.prefer": "length"}
    inherited = foreign = 0
    for mother, father, child in families(settings, problem):
        mothers, fathers, own = (edges(t, not problem.symmetric) for t in (mother, father, child))
        assert are_tours(child[None])
        inherited += len((own - mothers) & fathers)
        foreign += len(own - mothers - fathers)
    assert inherited > 2 * foreign > 0


@pytest.mark.parametrize(
    ("name", "most"),
    [("inversion", 2), ("insertion", 3), ("shift", 3), ("exchange", 4), ("neighbour-exchange", 2)],
)
def test_a_mutation_adds_its_stated_number_of_edges(name, most):
    breeder = breeder_for(scattered(20), {"mutation": name, "mutation.rate": 1})
    mutation, chromosome = breeder.recipe.strands[0].mutation, breeder.genome.chromosomes[0]
    before = breeder.genome.create(300, breeder.rng)[""]
    after = before.copy()
    mutation.apply(after, *mutation.draw(300, chromosome, breeder), chromosome)
    assert are_tours(after)
    assert (after != before).any(axis=1).all()
    assert max(len(edges(new) - edges(old)) for old, new in zip(before, after, strict=True)) == most


def test_every_pair_of_cuts_is_equally_likely():
    cuts = draw_sites(20_000, 2, 5, np.random.default_rng(1))
    pairs, counts = np.unique(cuts, axis=0, return_counts=True)
    assert (pairs[:, 0] < pairs[:, 1]).all()
    assert counts == pytest.approx([2000] * 10, rel=0.08)
