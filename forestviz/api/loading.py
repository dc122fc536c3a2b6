"""`forestviz.load_model`."""

from os import PathLike
from pathlib import Path
from typing import Any

from forestviz import estimators
from forestviz.storage.project import SUFFIX, read_project


def load_model(source: Any) -> Any:
    """A fitted estimator, from a model of scikit-learn, XGBoost or LightGBM, or from the path of its file.

    A fitted estimator of forestviz is returned as it is, and the path of a project gives the saved model.
    """
    if not isinstance(source, str | PathLike) or Path(source).suffix.lower() != SUFFIX:
        return estimators.load_model(source)
    return read_project(source).estimator
