"""See how decision trees and their ensembles learn."""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so the window opens without scikit-learn and scripts run without Qt.
_HOMES = {
    "DataError": "errors",
    "DataWarning": "table.data_warnings",
    "SettingError": "errors",
    "Edit": "learn.edits",
    "audit": "api.auditing",
    "load_model": "api.loading",
    "read_table": "table.reading",
    "surface": "api.surfaces",
    "explain": "api.explanations",
    "interactions": "api.explanations",
    "predict_interval": "api.explanations",
    "rules": "api.explanations",
    "rules_model": "api.explanations",
    "tune": "api.tuning",
    "to_sql": "api.exporting",
    "to_python": "api.exporting",
    "to_onnx": "api.exporting",
    "plot_tree": "api.plots",
    "plot_surface": "api.plots",
    "plot_error": "api.plots",
    "plot_explanation": "api.plots",
    "DisplayError": "gui.display",
    "explore": "api.exploring",
    "as_kind": "table.kinds",
    "formula": "table.formulas.columns",
    "split_table": "analysis.fit.train_test_split",
    "open_project": "api.projects",
    "set_language": "text.catalogue",
} | {
    learner + task: "estimators"
    for learner in ("DecisionTree", "RandomForest", "AdaBoost", "GradientBoosting")
    for task in ("Classifier", "Regressor")
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'forestviz' has no attribute {name!r}")
    return getattr(import_module(f"forestviz.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
