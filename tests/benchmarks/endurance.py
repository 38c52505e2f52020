"""Whether memory stays flat in a long run: `python -m tests.benchmarks.endurance [MINUTES]`.

The real window runs `best` with no stop rule, for half an hour by default, with autosave on and
the views taking turns. It reads /proc, so it needs Linux.
"""

import itertools
import os
import sys
import threading
from pathlib import Path

from tests.benchmarks.window import measure, prepare, show, wait

PACE = 10
SECONDS_A_VIEW = 12


def megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def endure(window, minutes):
    controller = window.controller
    prepare(window, "pcb3038", "best")
    window.files.keep_safe(Path(os.environ["XDG_CONFIG_HOME"]) / "recovery")
    controller.choose_pace(PACE)
    window.commands["run"].trigger()
    views, figures = itertools.cycle(("population", "best", "steps", "best", "best")), []
    for minute in range(1, minutes + 1):
        for view in itertools.islice(views, 60 // SECONDS_A_VIEW):
            window.views.show(view)
            wait(SECONDS_A_VIEW)
        figures.append(megabytes())
        kept = len(controller.run.timeline.checkpoints)
        moment = f"generation {controller.snapshot.generation:,}, {kept} checkpoints"
        show(
            f"minute {minute}: {moment}",
            f"{figures[-1]:.0f} MB",
            f"{threading.active_count()} threads",
        )
        assert controller.playing, window.alert.message.text()
    show("growth in the second half", f"{figures[-1] - figures[minutes // 2 - 1]:+.0f} MB", "none")


if __name__ == "__main__":
    MINUTES = int(sys.argv.pop()) if sys.argv[1:] else 30

    def endurance(window):
        endure(window, MINUTES)

    measure((), (endurance,))
