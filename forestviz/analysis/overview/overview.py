"""All that the inspector says of a model as a whole, apart from its drivers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from forestviz.analysis.evaluation import Scores, evaluate, scores_of
from forestviz.analysis.fit.run import Run
from forestviz.analysis.overview.checks import Check, checks_of
from forestviz.analysis.overview.size_check import size_check
from forestviz.workers import Cancel


@dataclass(frozen=True, eq=False)
class Overview:
    run: Run
    scores: Scores  # On the fairest rows.
    checks: tuple[Check, ...] = ()


def overview_of(run: Run, cancel: Cancel) -> Iterator[Overview]:
    """The slower checks come later."""
    yield (overview := Overview(run, scores_of(evaluate(run, run.curves.fairest_role, cancel))))
    yield (overview := replace(overview, checks=tuple(checks_of(run, overview.scores))))
    if (check := size_check(run, cancel)) is not None:
        yield replace(overview, checks=(*overview.checks, check))
