import pytest

import engine
from engine.experiments.experiment import Crew, Experiment
from engine.experiments.findings import Findings
from engine.experiments.plan import make_plan
from engine.workers.executors import InlineExecutor


@pytest.fixture
def here():
    """A crew that makes each run at once, in the test's own process."""
    return Crew(InlineExecutor(), 1)


@pytest.fixture
def planned():
    def planned(vary=None, problems=("random-50",), **options):
        loaded = [engine.load(one) if isinstance(one, str) else one for one in problems]
        options = {"seeds": 3, "generations": 10} | options
        return Experiment(make_plan(loaded, vary, "classic", {"population": 20}, **options))

    return planned


@pytest.fixture
def found(planned, here):
    def found(*arguments, **options):
        experiment = planned(*arguments, **options)
        experiment.run(here)
        return Findings(experiment)

    return found
