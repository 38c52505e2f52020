"""What tells this copy of the engine from any other."""

import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path

FOLDER = Path(str(files("engine")))


@cache
def source_digest() -> str:
    """A hash of all the engine's source, whatever its line endings."""
    digest = hashlib.sha256()
    for source in sorted(FOLDER.rglob("*.py"), key=Path.as_posix):
        digest.update(source.read_text("utf-8").encode())
    return digest.hexdigest()
