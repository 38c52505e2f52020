"""What the tabs of an experiment's results have in common."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.experiments.findings import Findings
from engine.experiments.plan import Plan

Preparation = Callable[[Findings, int], Any]
"""Works out what to show of one problem. It runs off the GUI thread, so it must not touch Qt."""


class Page(QWidget):
    """One view of the findings."""

    wanted = Signal()
    """One of its controls has changed, so it must be prepared again."""

    def begin(self, plan: Plan) -> None:
        """Get ready for another experiment."""

    def preparation(self) -> Preparation:
        """What to work out, as the controls stand."""
        raise NotImplementedError

    def present(self, prepared: Any) -> None:
        """Show what the preparation gave."""
        raise NotImplementedError
