"""Makes docs/images/run.gif with the window's own export: `python -m scripts.animation`."""

from scripts.screenshot import TARGET, solved, wait_until

SAMPLE, PRESET = "usa-cities", "classic"
SETTINGS = {"crossover": "eax", "population": 1000, "stop.optimum": True}


def main() -> None:
    """Solve a sample, and film the run."""
    with solved(SAMPLE, PRESET, SETTINGS) as window:
        window.classroom.film(TARGET.with_name("run.gif"))
        wait_until(lambda: window.classroom.filming is None)


if __name__ == "__main__":
    main()
