import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from engine import InputError, load
from engine.workers.executors import LocalExecutor
from tests import fuzzing
from tests.workbooks import write_ods, write_xlsx

OLD_EXCEL = Path(*fuzzing.__path__, "places.xls")


def test_old_excel_is_known_by_its_content(tmp_path):
    (path := tmp_path / "places.dat").write_bytes(OLD_EXCEL.read_bytes())
    assert load(path).names == ("Oslo", "Rome", "Bern", "Riga", "Cork")


def test_a_panic_of_the_library_is_a_quiet_refusal(tmp_path, capfd):
    content = bytearray(OLD_EXCEL.read_bytes())
    content[828], content[1491] = 255, 1
    (path := tmp_path / "places.xls").write_bytes(content)
    with pytest.raises(InputError, match="it is damaged"):
        load(path)
    assert not capfd.readouterr().err


@pytest.mark.parametrize("repeats", [(100_000, 900), (2000, 600)])
def test_a_tiny_file_of_very_many_cells_is_refused(tmp_path, repeats):
    with pytest.raises(InputError, match="too many cells"):
        load(write_ods(tmp_path / "a.ods", "1", repeats=repeats), kind="cities")


def test_an_error_in_a_cell_is_not_a_blank(tmp_path):
    with pytest.raises(InputError, match="row 2: '#DIV/0!' is not a distance"):
        load(write_xlsx(tmp_path / "a.xlsx", ",A,B,C\nA,0,#DIV/0!,2\nB,1,0,3\nC,2,3,0"))


def test_formulas_filled_down_past_the_data_are_no_places(tmp_path):
    assert load(write_xlsx(tmp_path / "a.xlsx", "x,y\n1,2\n3,5\n6,1\n#N/A,#N/A")).size == 3


def test_a_workbook_is_read_once_and_anew_when_it_has_changed(tmp_path, monkeypatch):
    launch = Mock(wraps=subprocess.Popen)
    monkeypatch.setattr(subprocess, "Popen", launch)
    for capacity in (5, 6):
        table = f"item,value,weight\nmap,5,4\ntent,6,3\nCapacity,{capacity}"
        assert load(write_xlsx(tmp_path / "a.xlsx", table)).capacities.ravel()[0] == capacity
    assert launch.call_count == 2


@pytest.mark.parametrize("way", ["script.py", "-i"])
def test_a_script_without_a_main_guard_and_a_prompt_can_open_a_workbook(tmp_path, way):
    """The interpreter finds the libraries only through what the script adds to its path."""
    code = f"import sys; sys.path += {[*map(os.path.abspath, sys.path)]!r}\n"
    code += f"import engine; print(engine.load({str(OLD_EXCEL)!r}).size)\nprint('after')\n"
    (tmp_path / "script.py").write_text(code, "utf-8")
    command = [sys._base_executable, "-S", way]
    done = subprocess.run(command, input=code, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.split() == ["5", "after"], done.stderr


def test_a_worker_process_can_open_a_workbook():
    with LocalExecutor(1) as executor:
        assert executor.submit(load, OLD_EXCEL).result().size == 5


def test_a_true_number_keeps_its_point_beside_text_with_a_decimal_comma(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", 'x,y\n1.234,2\n"3,5",5\n6,1.125')
    assert load(path).points.tolist() == [[1.234, 2], [3.5, 5], [6, 1.125]]


def test_a_hidden_sheet_is_read_only_when_asked_for(tmp_path):
    path = write_xlsx(
        tmp_path / "a.xlsx", "x,y\n1,2\n3,5\n6,1", "x,y\n0,0\n0,1\n1,1\n1,0", hidden=1
    )
    assert (load(path).size, load(path, sheet=1).size) == (4, 3)


def test_a_web_page_that_is_called_a_workbook_is_named(tmp_path):
    (tmp_path / "a.xls").write_text("<html><table><tr><td>1</td><td>2</td></tr></table></html>")
    with pytest.raises(InputError, match="is a web page"):
        load(tmp_path / "a.xls")
