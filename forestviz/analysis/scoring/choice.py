"""From the key that the user chose to a score. An empty key, or one for the other task, leaves it to us."""

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.scoring.rarity import rarest_class
from forestviz.analysis.scoring.scores import (
    AUC,
    BALANCED_ERROR,
    BRIER,
    COST,
    ERROR_RATE,
    RMSE,
    Score,
    scores_for,
)
from forestviz.model.decision import NO_DECISION, Decision


def chosen_score(classify: bool, key: str, decision: Decision = NO_DECISION) -> Score | None:
    return next((score for score in scores_for(classify, decision) if score.key == key), None)


def plain_score(classify: bool) -> Score:
    """What "the error" means where no score is named."""
    return ERROR_RATE if classify else RMSE


def headline_score(dataset: Dataset, key: str, decision: Decision = NO_DECISION) -> Score:
    """A model that never predicts a rare class has a low error rate, so that would flatter it."""
    classify = bool(dataset.classes)
    usual = BALANCED_ERROR if rarest_class(dataset).is_rare else plain_score(classify)
    return chosen_score(classify, key, decision) or (COST if decision.costs else usual)


def ranking_score(dataset: Dataset, key: str) -> Score:
    """For ranking columns, settings and learners. Error rates move by whole rows, and so often tie."""
    if not dataset.classes:
        return headline_score(dataset, key)
    return chosen_score(True, key) or (AUC if rarest_class(dataset).is_rare else BRIER)
