"""Writes resources/optima.csv from published instances: python -m scripts.optima_table FOLDER

FOLDER is laid out as docs/testing.md describes.
"""

import csv
import sys
from pathlib import Path

from engine.files.tsplib.instances import read_instance
from engine.tours.optima import fingerprint

TABLE = Path(__file__).parent.parent / "resources" / "optima.csv"

# TSPLIB lists linhp318 without its fixed edge. Waterloo's mona-lisa100K has no proof, so no row.
EXTRA = {"tsplib/linhp318.tsp": 45214, "waterloo/qa194.tsp": 9352, "waterloo/lu980.tsp": 11340}


def main(folder: Path) -> None:
    optima = {}
    for library, suffix in (("tsplib", "tsp"), ("atsp", "atsp")):
        for row in csv.DictReader((folder / library / "optima.csv").read_text().splitlines()):
            optima[f"{library}/{row['name']}.{suffix}"] = int(row["optimum"])
    lines = ["name,cities,optimum,fingerprint"]
    for file, optimum in (optima | EXTRA).items():
        problem = read_instance(folder / file)
        lines.append(f"{Path(file).stem},{problem.size},{optimum},{fingerprint(problem)}")
    TABLE.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
