"""All that the inspector says of a model as a whole, apart from its drivers."""

from collections.abc import Iterator
from dataclasses import dataclass

from forestviz.analysis.evaluation import Scores, evaluate, scores_of
from forestviz.analysis.fit.run import Run
from forestviz.analysis.overview.checks import Check, row_checks, score_checks
from forestviz.analysis.overview.size_check import size_check
from forestviz.workers import Cancel


@dataclass(frozen=True, eq=False)
class Overview:
    run: Run
    scores: Scores  # On the fairest rows.
    checks: tuple[Check, ...]


def overview_of(run: Run, cancel: Cancel) -> Overview:
    scores = scores_of(evaluate(run, run.curves.fairest_role, cancel))
    return Overview(run, scores, score_checks(run, scores))


def fit_checks(run: Run, cancel: Cancel) -> Iterator[tuple[Check, ...]]:
    """The slower checks, which no decision changes. Each result has more of them."""
    yield (checks := row_checks(run))
    if (check := size_check(run, cancel)) is not None:
        yield *checks, check
