import pytest

import engine
from engine.files.tsplib.library import Library, instances
from tests.library import serving, unreachable


def test_the_list_has_sizes_and_optima():
    assert len(instances()) == 111
    assert instances()["berlin52"][:3] == ("berlin52", 52, 7542)


def test_a_download_is_kept_and_serves_offline(data, tmp_path):
    with serving(data / "tsplib") as address:
        assert engine.load(Library(address, tmp_path).fetch("berlin52")).optimum == 7542
    with unreachable() as address:
        assert Library(address, tmp_path).fetch("berlin52").exists()
        with pytest.raises(engine.InputError, match="offline"):
            Library(address, tmp_path).fetch("eil51")


@pytest.mark.parametrize(("name", "words"), [("eil51", "checksum"), ("eil76", "refused")])
def test_a_bad_download_is_not_kept(tmp_path, name, words):
    (tmp_path / "eil51.tsp").write_text("something else")
    with serving(tmp_path) as address, pytest.raises(engine.InputError, match=words):
        Library(address, tmp_path / "kept").fetch(name)
    assert not list((tmp_path / "kept").iterdir())
