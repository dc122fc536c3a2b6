"""How far to trust a model: its scores, cross-validation, and sweeps of a setting."""

from forestviz.analysis.evaluation.calibration import Calibration, calibration_of
from forestviz.analysis.evaluation.confusion import Confusion, confusion_of
from forestviz.analysis.evaluation.cross_validation import (
    CrossValidation,
    LearnerComparison,
    compare_learners,
    cross_validate,
)
from forestviz.analysis.evaluation.evaluated_rows import CROSS_VALIDATED, EvaluatedRows, evaluate
from forestviz.analysis.evaluation.folds import folds_of
from forestviz.analysis.evaluation.scores import Estimate, Scores, scores_of
from forestviz.analysis.evaluation.sweep_values import sweepable
from forestviz.analysis.evaluation.sweeping import Sweep, SweepCurve, sweep
from forestviz.analysis.evaluation.thresholds import ThresholdCurves, threshold_curves

__all__ = [
    "CROSS_VALIDATED",
    "Calibration",
    "Confusion",
    "CrossValidation",
    "Estimate",
    "EvaluatedRows",
    "LearnerComparison",
    "Scores",
    "Sweep",
    "SweepCurve",
    "ThresholdCurves",
    "calibration_of",
    "compare_learners",
    "confusion_of",
    "cross_validate",
    "evaluate",
    "folds_of",
    "scores_of",
    "sweep",
    "sweepable",
    "threshold_curves",
]
