"""Writes resources/library.csv from TSPLIB's files: python -m scripts.library_table FOLDER

FOLDER is laid out as docs/testing.md describes.
"""

import hashlib
import sys
from pathlib import Path

TABLE = Path(__file__).parent.parent / "resources" / "library.csv"

if __name__ == "__main__":
    paths = sorted(Path(sys.argv[1], "tsplib").glob("*.tsp"))
    rows = (f"{path.stem},{hashlib.sha256(path.read_bytes()).hexdigest()}\n" for path in paths)
    TABLE.write_text("name,sha256\n" + "".join(rows))
