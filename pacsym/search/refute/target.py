"""What a search is after: a point of the region where one relation fails."""

from __future__ import annotations

import math
from collections.abc import Mapping

from pacsym.kernel.language.terms import Relation, Statement, Term
from pacsym.kernel.numeric.evaluate import Finding, judge
from pacsym.search.refute.minimise import Score
from pacsym.search.refute.region import Region, Sample

_STEPS_PER_JUDGEMENT = 300
_STEPS_PER_TIE = 5_000


class Target:
    """`relation` is a link of the claim, or a condition for the claim to have a value."""

    def __init__(
        self, statement: Statement, region: Region, relation: Relation, wanted: Finding
    ) -> None:
        self.statement, self.region, self.wanted = statement, region, wanted
        self.goal = region.comparison(relation)
        self._sides = list(map(region.estimate, statement.claim.terms))
        self._refused: set[tuple[tuple[str, Term], ...]] = set()

    def score(self, point: Sample, by_logs: bool = False) -> Score:
        """Lower is nearer to a failure."""
        if point.miss[0]:
            return point.miss[0] + 1, point.miss[1]
        margin = self.goal.margin(point.values, by_logs)
        return (1, 0.0) if math.isnan(margin) else (0, margin)

    def fails(self, point: Sample, score: Score, ties: bool) -> bool:
        """Whether the point looks like what is wanted. `ties` takes a tie for equality."""
        level, margin = score
        if level or margin > 0 or (margin == 0 and not (ties and self.goal.strict)):
            return False
        if self.wanted == "undefined" and margin == 0:
            return True
        defined = all(side(point.values).is_finite() for side in self._sides)
        return defined == (self.wanted != "undefined")

    def confirm(self, point: Mapping[str, Term]) -> bool:
        """Ask the kernel."""
        if (key := tuple(sorted(point.items()))) in self._refused:
            return False
        finding = judge(self.statement, point)
        if finding != self.wanted:
            self._refused.add(key)
            self.region.budget.spend(
                _STEPS_PER_TIE if finding == "undecided" else _STEPS_PER_JUDGEMENT
            )
        return finding == self.wanted
