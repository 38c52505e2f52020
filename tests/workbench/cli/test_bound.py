from engine import load


def test_a_met_bound_proves_the_tour(command):
    assert "(the best is optimal)" in command("solve circle-20 --seed 1 --bound").out


def test_the_bound_in_json(command):
    result = command(
        "solve circle-20 --preset classic --generations 1 --seed 1 --bound --json"
    ).json
    assert result["bound"] <= load("circle-20").optimum * (1 + 1e-9)
    assert result["bound_gap"] == result["best"] / result["bound"] - 1 > 0


def test_an_objective_is_refused_before_it_runs(command):
    ending = command("solve sphere --bound", status=2)
    assert "only for a set of cities" in ending.err
    assert not ending.out
