"""Run, save, open in a new process and continue: the result is that of the uninterrupted run."""

import subprocess
import sys
from pathlib import Path

import pytest

import engine
from engine import ObjectiveProblem, Run, read_document, replay, rewind, write_document
from engine.recipes.presets import bundled_presets
from tests.documents import LAST, begun, contents_at, fingerprint
from tests.engine.test_edits import PROBLEMS, catalogue, nudged

ROOT = Path(__file__).parents[3]
MIXED = ObjectiveProblem(
    "x^2 + n + p[0]", ["x=-1..1", "n=int:1..5", "p[4]=permutation"], constraints="x + n >= 2.5"
)
NOISY = ObjectiveProblem("sum(x^2) + noise()", "x[3]=-5..5")
RESTARTING = {"restarts": "growing", "restarts.patience": 1, "restarts.reunion": True}
CASES = {case.id: (*case.values, "classic") for case in catalogue()}
CASES |= {
    f"{name}-{preset}": (problem, {}, preset)
    for name, problem in (PROBLEMS | {"mixed": MIXED, "noisy": NOISY}).items()
    for preset in bundled_presets()
}
CASES["islands"] = (PROBLEMS["reals"], {"islands": "ring", "scheme": "cma-es"}, "classic")
CASES["restarting"] = (PROBLEMS["bits"], RESTARTING, "classic")


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    """For each case, the uninterrupted run and the one that another process went on with."""
    folder, whole = tmp_path_factory.mktemp("documents"), {}
    for name, case in CASES.items():
        with begun(*case) as run:
            write_document(folder / f"{name}.gaw", contents_at(run, 3))
            run.advance_to(LAST)
            whole[name] = fingerprint(run)
    subprocess.run([sys.executable, "-m", "tests.documents", folder], cwd=ROOT, check=True)
    return {name: (whole[name], (folder / f"{name}.txt").read_text("utf-8")) for name in CASES}


@pytest.mark.parametrize("name", CASES)
def test_a_saved_run_goes_on_in_a_new_process_as_if_it_had_never_stopped(outcomes, name):
    whole, continued = outcomes[name]
    assert continued == whole


@pytest.mark.parametrize("name", engine.files.samples.samples())
def test_a_run_on_any_sample_can_be_saved(name, tmp_path):
    problem = engine.load(name)
    with begun(problem) as run:
        write_document(tmp_path / "a.gaw", contents_at(run, 1))
        restored = Run.restore(read_document(tmp_path / "a.gaw").runs[0].record)
        assert fingerprint(restored) == fingerprint(run)


@pytest.mark.parametrize("name", ["tour", "reals"])
def test_a_saved_log_replays_and_rewinds(name, tmp_path):
    run = begun(PROBLEMS[name])
    run.advance_to(1)
    run.edit({"population": 9}, problem=nudged(run.problem))
    run.advance_to(2)
    run.edit(solutions=run.state.best.solution)
    write_document(tmp_path / "a.gaw", contents_at(run, 6))
    record = read_document(tmp_path / "a.gaw").runs[0].record
    again, fork = replay(record), rewind(record, 4)
    again.finish()
    fork.advance_to(6)
    assert record.checkpoints
    assert fingerprint(again) == fingerprint(fork) == fingerprint(run)


def test_a_kept_file_of_format_1_opens_and_goes_on():
    contents = read_document(Path(__file__).with_name("format-1.gaw"))
    first, second = contents.runs
    assert (contents.problem.name, contents.preset) == ("circle-20", "classic")
    assert (first.name, second.name) == ("Edited", "Best")
    assert [edit.recipe.population for edit in first.record.edits] == [12]
    assert contents.parts == {"notes": {"text": "kept"}}
    for saved in contents.runs:
        run = Run.restore(saved.record)
        assert contents.problem.length(run.snapshot().result().solution) == pytest.approx(
            saved.record.best.value
        )
        run.advance_to(10)
        assert run.state.generation == 10 and run.state.best.value <= saved.record.best.value


def test_a_run_with_an_order_opens_after_another_variables_range_was_edited(tmp_path):
    problem = engine.ObjectiveProblem("x^2 + o[0]", ["x=-5..5", "o[5]=permutation"])
    run = engine.Run(problem, engine.make_recipe(problem, "classic", {"population": 8}, seed=1))
    run.advance_to(3)
    run.edit(problem=problem.changed(variables=["x=-4..4", "o[5]=permutation"]))
    saved = engine.Contents(run.problem, run.recipe, (engine.SavedRun(run.record()),))
    engine.write_document(tmp_path / "a.gaw", saved)
    assert read_document(tmp_path / "a.gaw").runs[0].record.best.value == run.state.best.value
