import gzip
import re
import tracemalloc
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError, load

TRIANGLE = """\
NAME : triangle
TYPE : TSP
DIMENSION : 3
EDGE_WEIGHT_TYPE : EUC_2D
NODE_COORD_SECTION
1 0 0
2 2.5 0
3 2.5 6
EOF
"""


def explicit(layout, size, numbers):
    header = f"DIMENSION: {size}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}\n"
    return f"{header}EDGE_WEIGHT_SECTION\n{numbers}\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("instances")

    def read(content, name="case.tsp"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load(folder / name)

    return read


@pytest.mark.parametrize(
    ("metric", "length"),
    [("EUC_2D", 16), ("CEIL_2D", 16), ("MAN_2D", 18), ("MAX_2D", 15), ("ATT", 6)],
)
def test_halves_round_up(read, metric, length):
    assert read(TRIANGLE.replace("EUC_2D", metric)).length([1, 2, 3]) == length


@pytest.mark.parametrize(("metric", "length"), [("EUC_3D", 14), ("MAN_3D", 22), ("MAX_3D", 12)])
def test_three_dimensions(read, metric, length):
    text = f"EDGE_WEIGHT_TYPE: {metric}\nNODE_COORD_SECTION\n1 0 0 0\n2 2 3 6"
    assert read(text).length([1, 2]) == length


@pytest.mark.parametrize("separator", [" ", "\n"])
def test_a_triangle_fills_row_by_row(read, separator):
    numbers = "0 10 0 20 35 0 30 25 15 0".replace(" ", separator)
    matrix = read(explicit("LOWER_DIAG_ROW", 4, numbers)).matrix
    assert (matrix[1, 2], matrix[0, 3]) == (35, 30)


@pytest.mark.parametrize("side", ["UPPER", "LOWER"])
@pytest.mark.parametrize("diagonal", ["", "_DIAG"])
@pytest.mark.parametrize("order", ["ROW", "COL"])
@pytest.mark.parametrize(("size", "step"), [(1, 1), (2, 1), (5, 1), (5, 0.25), (3, 10**19)])
def test_every_triangular_format(read, side, diagonal, order, size, step):
    def distance(a, b):
        return (10 * max(a, b) + min(a, b)) * step * (a != b)

    cells = [(a, b) if order == "ROW" else (b, a) for a in range(size) for b in range(size)]
    kept = [(a, b) for a, b in cells if (diagonal if a == b else (a < b) == (side == "UPPER"))]
    numbers = " ".join(str(distance(*cell)) for cell in kept)
    matrix = read(explicit(f"{side}{diagonal}_{order}", size, numbers)).matrix
    assert matrix.tolist() == [[distance(a, b) for b in range(size)] for a in range(size)]


def test_a_full_matrix_goes_from_row_to_column(read):
    problem = read(explicit("FULL_MATRIX", 3, "999 1 20\n30 999 2\n3 40 999"))
    assert (problem.length([1, 2, 3]), problem.length([3, 2, 1])) == (6, 90)


@pytest.mark.parametrize(
    "content",
    [
        TRIANGLE.lower(),
        TRIANGLE.replace("\n", "\r\n"),
        TRIANGLE.replace("\n", "\r"),
        TRIANGLE.replace("\n", "  \n\n  "),
        TRIANGLE.replace(" ", "\t"),
        TRIANGLE.replace(" :", ""),
        TRIANGLE.replace("SECTION", "SECTION :"),
        TRIANGLE.replace("DIMENSION : 3\n", "BEST_KNOWN : 16\n"),
        TRIANGLE.replace("1 0 0\n", "").replace("EOF", "1 0 0"),
        TRIANGLE.replace("\n1 ", "\n0 ").replace("\n2 ", "\n1 ").replace("\n3 ", "\n2 "),
        "My cities\n\n" + TRIANGLE + "anything\n",
        TRIANGLE.encode("utf-8-sig"),
        TRIANGLE.encode("utf-16"),
        ("COMMENT : Städte in Österreich\n" + TRIANGLE).encode("cp1252"),
        gzip.compress(TRIANGLE.encode(), mtime=0),
    ],
    ids=range(15),
)
@pytest.mark.parametrize("name", ["CASE.TSP", "no-extension"])
def test_a_file_as_people_save_it(read, content, name):
    problem = read(content, name)
    assert (problem.name, problem.points.tolist()) == ("triangle", [[0, 0], [2.5, 0], [2.5, 6]])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2.5 6", "2.5 six", "line 8: 'six' is not a number"),
        ("2.5 6", "2,5 6", "line 8: '2,5' is not a number. Put"),
        ("2.5 6", "nan 6", "line 8: 'nan' is not a number"),
        ("2.5 6", "1e999 6", "line 8: '1e999' is not a number"),
        ("2.5 0", "2.5", "line 7: expected a city's number and 2 coordinates"),
        ("2 2.5", "1 2.5", "line 7: city 1 is listed twice"),
        ("2 2.5", "1.5 2.5", "line 7: 1.5 is not a city's number"),
        (": 3", ": 4", "line 8: DIMENSION is 4, but NODE_COORD_SECTION has 3"),
        (": 3", ": 1", "line 7: DIMENSION is 1, but"),
        (": 3", ": many", "line 3: DIMENSION must be a count"),
        (": 3", ": 0", "line 3: DIMENSION must be a count"),
        (": 3", ": 2000001", "line 3: 2,000,001 cities are too many"),
        ("TYPE : TSP", "DIMENSION : 4", "line 3: DIMENSION was already given on line 2"),
        ("EUC_2D", "SPECIAL", "line 4: EDGE_WEIGHT_TYPE SPECIAL is not supported"),
        ("EDGE_WEIGHT_TYPE : EUC_2D", "", "has no EDGE_WEIGHT_TYPE line"),
        ("NODE_COORD_SECTION", "", "has no NODE_COORD_SECTION line"),
        ("EOF", "DEMAND_SECTION", "line 9: DEMAND_SECTION is not supported"),
        ("EOF", "FIXED_EDGES_SECTION\n1 2\n3 9\n-1", "line 11: there is no city 9"),
        ("EOF", "FIXED_EDGES_SECTION\n1\n-1", "line 10: a fixed edge needs two cities"),
        ("EOF", "FIXED_EDGES_SECTION\n1 1\n-1", "line 9: The fixed edge 1-1 must join"),
    ],
)
def test_a_fault_is_named_with_its_line(read, old, new, message):
    with pytest.raises(InputError, match=rf"case\.tsp.*{re.escape(message)}"):
        read(TRIANGLE.replace(old, new))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (explicit("UPPER_ROW", 3, "1\n2"), "line 6: UPPER_ROW for 3 cities has 3 numbers, not 2"),
        (explicit("UPPER_ROW", 3, "1 2\n3 4\n5"), "line 6: .* not 5"),
        (explicit("UPPER_ROW", 3, "1 2\n3x"), "line 6: '3x' is not a number"),
        (explicit("UPPER_ROW", 3, "1 2\n- 3"), "line 6: '-' is not a number"),
        (explicit("FUNCTION", 3, "1 2 3"), "line 3: EDGE_WEIGHT_FORMAT FUNCTION is not a matrix"),
        (explicit("FULL_MATRIX", 10_001, "1"), "line 1: .* the limit is 10,000"),
        (gzip.compress(TRIANGLE.encode(), mtime=0)[:-12], "damaged or cut short"),
        (b"", "holds no text"),
    ],
    ids=range(8),
)
def test_a_bad_matrix_or_file(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_gzip_bomb_is_refused_without_being_held(read):
    read(TRIANGLE)
    bomb = gzip.compress(TRIANGLE.encode()) + gzip.compress(b" " * 1_000_000) * 2000
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="too large"):
            read(bomb)
        assert tracemalloc.get_traced_memory()[1] < 3_000_000
    finally:
        tracemalloc.stop()


@settings(max_examples=200)
@given(
    st.sampled_from([TRIANGLE, explicit("UPPER_ROW", 3, "1 2\n3")]),
    st.integers(0, 110),
    st.integers(0, 12),
    st.text("019.-e ,:\n\r\t\x0c\xa0xé", max_size=4),
)
def test_damage_gives_a_problem_or_a_message(read, text, at, cut, noise):
    with suppress(InputError):
        problem = read(text[:at] + noise + text[at + cut :])
        assert np.isfinite(problem.length(range(1, problem.size + 1)))


def test_what_is_no_problem_at_all(read, tmp_path):
    with pytest.raises(InputError, match="none of the formats"):
        read(b"\x89PNG\r\n\x1a\n", "picture.png")
    with pytest.raises(InputError, match="Did you mean the sample world-capitals"):
        load("world-capital")
    with pytest.raises(InputError, match=re.escape(str(tmp_path))):
        load(tmp_path)
