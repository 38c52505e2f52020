"""Makes resources/outlines.npz from Natural Earth's country borders.

Usage: python scripts/outlines.py FOLDER, the folder of the npm package world-atlas 2.0.2.
"""

import json
import sys
from pathlib import Path

import numpy as np

SCALES = {"coarse": "countries-110m.json", "fine": "countries-50m.json"}
STEPS_A_DEGREE = 180
TARGET = Path(__file__).parent.parent / "resources" / "outlines.npz"


def convert(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """The steps in latitude and longitude from point to point, and which of them are drawn."""
    topology = json.loads(path.read_text("utf-8"))
    scale, shift = (topology["transform"][key] for key in ("scale", "translate"))
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]
    degrees = np.vstack(arcs)[:, ::-1]
    drawn = np.concatenate([np.arange(len(arc)) > 0 for arc in arcs])
    # Countries are cut open along the date line and around the South Pole. Those are no borders.
    on_cut = (abs(degrees[:, 1]) > 179.99) | (degrees[:, 0] < -85.5)
    drawn &= ~(on_cut & np.roll(on_cut, 1))
    points = np.rint(degrees * STEPS_A_DEGREE).astype(np.int32)
    return np.diff(points, axis=0, prepend=np.int32(0)).T.copy(), drawn


if __name__ == "__main__":
    arrays = {"steps_a_degree": np.array(STEPS_A_DEGREE)}
    for name, file in SCALES.items():
        arrays[name], arrays[f"{name}_drawn"] = convert(Path(sys.argv[1]) / file)
    np.savez_compressed(TARGET, **arrays)
