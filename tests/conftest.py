import os
from pathlib import Path

import pytest
from hypothesis import settings
from platformdirs import user_cache_path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# Pinned before the user's folders are hidden, since compiling the kernels afresh takes minutes.
os.environ.setdefault("GA_WORKBENCH_CACHE", str(user_cache_path("ga-workbench")))

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public test files."""
    folder = os.environ.get("GA_WORKBENCH_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("GA_WORKBENCH_DATA does not name a folder of public test files")
    return Path(folder).resolve()


@pytest.fixture(scope="session", autouse=True)
def _own_user_folders(tmp_path_factory):
    """Keep the tests, and the programs that they start, away from the user's settings."""
    home = tmp_path_factory.mktemp("user")
    with pytest.MonkeyPatch.context() as patch:
        for kind in ("CONFIG", "DATA", "STATE"):
            patch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
        yield
