"""Every score, as scikit-learn works it out."""

import numpy as np
from sklearn import metrics

from forestviz.analysis.scoring import scores


def expected_scores(outputs, targets, weights, positive=1):
    weighted = {"sample_weight": weights}
    if outputs.shape[1] == 1:
        return {
            scores.RMSE: metrics.root_mean_squared_error(targets, outputs, **weighted),
            scores.MAE: metrics.mean_absolute_error(targets, outputs, **weighted),
            scores.R2: metrics.r2_score(targets, outputs, **weighted),
            scores.MSE: metrics.mean_squared_error(targets, outputs, **weighted),
        }
    targets, labels = targets.astype(int), np.arange(outputs.shape[1])
    answers = outputs.round(9).argmax(axis=1)
    ranked = [positive] if len(labels) == 2 else np.unique(targets)
    pairs = [(targets == label, outputs[:, label]) for label in ranked]
    recall = metrics.recall_score(targets, answers, labels=np.unique(targets), average="macro", **weighted)
    return {
        scores.ERROR_RATE: metrics.zero_one_loss(targets, answers, **weighted),
        scores.BALANCED_ERROR: 1 - recall,
        scores.AUC: np.mean([metrics.roc_auc_score(*pair, **weighted) for pair in pairs]),
        scores.AVERAGE_PRECISION: np.mean(
            [metrics.average_precision_score(*pair, **weighted) for pair in pairs]
        ),
        scores.BRIER: metrics.brier_score_loss(targets, outputs.clip(0, 1), labels=labels, **weighted),
        scores.LOG_LOSS: metrics.log_loss(targets, outputs.clip(0, 1), labels=labels, **weighted),
    }
