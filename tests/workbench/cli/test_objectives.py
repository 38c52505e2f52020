from pathlib import Path

import pytest

MODEL = """
import os

def loud(x):
    print("chatter")
    os.write(1, b"more")
    return x * x if abs(x) > 0.01 else 1 / 0
"""


def test_a_typed_problem_is_solved_within_its_constraints(command):
    line = "solve --maximize x*y --var x=0..1 --var y=0..1 --seed 1 --evaluations 5000 --json"
    result = command(line, "--subject-to", "x + y <= 1").json
    assert result["feasible"] and sum(result["solution"].values()) <= 1
    assert result["best"] == pytest.approx(0.25, abs=1e-5)


def test_infeasibility_and_nan_are_said_plainly(command):
    line = "solve --minimize sqrt(x) --var x=-5..5 --var m=@a,@b --subject-to x>=7 --seed 1"
    out = command(f"{line} --generations 30 --out a.csv").out
    assert "NOT FEASIBLE" in out and "x>=7 (by 2" in out and "NaN or infinite" in out
    rows = Path("a.csv").read_text().splitlines()
    assert rows[0] == "Variable,Value" and rows[2].startswith("m,'@")
    assert rows[3].startswith("NOT FEASIBLE: x>=7,2")


def test_options_add_to_a_problem_file(command):
    data = command("inspect sphere --subject-to x>=1 --noisy --screen sum(x) --json").json
    assert {"Subject to", "Noisy", "Screened by"} <= data["summary"].keys()
    assert data["optimum"] is None


def test_code_runs_once_allowed_and_its_failure_leaves_json_clean(command):
    Path("m.py").write_text(MODEL)
    Path("p.toml").write_text('minimize = "m.py:loud"\nvariables = "x=-5..5"')
    assert "--allow-code" in command("solve p.toml", status=2).err
    ending = command("solve p.toml --allow-code --threads 1 --seed 1 --json", status=1)
    assert ending.json["stopped_by"] == "error" and ending.json["best"] > 0
    assert "ZeroDivisionError" in ending.err


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--minimize x", "--var"),
        ("sphere --var x=0..1", "--minimize"),
        ("sphere --minimize x --var x=0..1", "just one"),
        ("--minimize x --maximize x --var x=0..1", "just one"),
        ("--minimize 2x --var x=0..1", "2*x"),
        ("--minimize no.py:f --var x=0..1", "cannot be read"),
        ("circle-20 --subject-to x>1", "Only an objective"),
    ],
)
def test_a_bad_definition_gets_one_message(command, line, words):
    assert words in command(f"solve {line}", status=2).err
