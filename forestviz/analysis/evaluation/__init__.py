"""How far to trust a model: its scores, cross-validation, and sweeps of a setting."""

from forestviz.analysis.evaluation.calibration import Calibration, calibration_of
from forestviz.analysis.evaluation.choices import sweepable
from forestviz.analysis.evaluation.confusion import Confusion, confusion_of
from forestviz.analysis.evaluation.crossing import Contest, CrossValidation, compare_learners, cross_validate
from forestviz.analysis.evaluation.folds import folds_of
from forestviz.analysis.evaluation.judged import CROSS_VALIDATED, Judged, judge
from forestviz.analysis.evaluation.scores import Estimate, Scores, scores_of
from forestviz.analysis.evaluation.sweeping import Sweep, SweepCurve, sweep
from forestviz.analysis.evaluation.thresholds import ThresholdCurves, threshold_curves

__all__ = [
    "CROSS_VALIDATED",
    "Calibration",
    "Confusion",
    "Contest",
    "CrossValidation",
    "Estimate",
    "Judged",
    "Scores",
    "Sweep",
    "SweepCurve",
    "ThresholdCurves",
    "calibration_of",
    "compare_learners",
    "confusion_of",
    "cross_validate",
    "folds_of",
    "judge",
    "scores_of",
    "sweep",
    "sweepable",
    "threshold_curves",
]
