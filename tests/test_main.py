import json
import subprocess
import sys

from engine import solve


def test_a_fresh_process_repeats_a_run_and_never_imports_qt(pytestconfig, tmp_path):
    expected = solve("usa-cities", "classic", seed=7, generations=20)
    line = "solve usa-cities --preset classic --seed 7 --generations 20 --json"
    program = [sys.executable, "-X", "importtime", pytestconfig.rootpath / "main.py"]
    done = subprocess.run(
        [*program, *line.split()], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert json.loads(done.stdout)["solution"] == expected.solution
    assert "numba" in done.stderr
    assert "PySide6" not in done.stderr
