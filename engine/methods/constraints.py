"""How constraints count in the search."""

from engine.breeding.ranking import Judge
from engine.operators import Constraints
from engine.recipes.settings import setting


class FeasibleFirst(Constraints):
    """A feasible solution beats every infeasible one, and of two infeasible ones the nearer to
    feasible wins. There is nothing to tune, which makes it the safe choice (Deb, 2000)."""

    name = "feasible-first"
    title = "Feasible solutions win"

    def judge(self, maximise: bool) -> Judge:
        return Judge(maximise)


class SquaredPenalty(Constraints):
    """The squares of the violations, times a weight, count against the objective. The search can
    then cut across forbidden ground, but with too small a weight it settles there. The best
    solution reported is still a feasible one, if any was seen (Goldberg, 1989)."""

    name = "penalty"
    title = "Squared penalty"

    weight: float = setting(
        1000.0, "Weight", "What a squared violation of 1 costs.", low=1e-12, high=1e15
    )

    def judge(self, maximise: bool) -> Judge:
        return Judge(maximise, self.weight)
