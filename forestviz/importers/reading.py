"""Read a model from an object or a file. A library is imported only if the source needs it."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, cast

import numpy as np

from forestviz.errors import DataError
from forestviz.importers.damage import reporting_damage
from forestviz.importers.documents import decode_json, decode_ubjson
from forestviz.importers.formats import Format, format_of
from forestviz.importers.imported import Imported
from forestviz.importers.lightgbm_model import read_lightgbm, read_lightgbm_object
from forestviz.importers.lightgbm_text import parse_dump, parse_text
from forestviz.importers.provenance import Method, Provenance
from forestviz.importers.xgboost_model import read_xgboost, read_xgboost_object
from forestviz.table.schema import spell
from forestviz.text.messages import model_files as messages
from forestviz.text.messages.files import cannot_be_opened


def read_model(source: object | PathLike[str]) -> Imported:
    """Raises `DataError`, naming the cause, if the model is damaged or of a kind that is not supported."""
    if not isinstance(source, str | PathLike):
        return _read_object(source)
    path = Path(source).expanduser()
    try:
        with reporting_damage(path.name):
            return _read_file(path)
    except OSError as error:
        raise DataError(cannot_be_opened(str(path), error)) from error


def is_model_file(path: str | PathLike[str]) -> bool:
    """Also true for those that `read_model` knows and refuses, such as pickles."""
    file = Path(path).expanduser()
    try:
        return file.is_file() and format_of(file) is not None  # Looking into a pipe would use it up.
    except OSError:
        return False


def _read_file(path: Path) -> Imported:
    name = path.name
    match format_of(path):
        case Format.XGBOOST_JSON:
            return read_xgboost(decode_json(path.read_bytes()), name)
        case Format.XGBOOST_UBJ:
            return read_xgboost(decode_ubjson(path.read_bytes()), name)
        case Format.LIGHTGBM_TEXT:
            return read_lightgbm(parse_text(path.read_bytes().decode("utf-8-sig")), name)
        case Format.LIGHTGBM_JSON:
            return read_lightgbm(parse_dump(decode_json(path.read_bytes())), name)
        case Format.SKOPS:
            from forestviz.importers.skops_file import load_skops

            imported = _read_unwrapped(load_skops(path))
            return replace(imported, provenance=replace(imported.provenance, name=name))
        case Format.PICKLE:
            code = f"import forestviz, joblib; model = forestviz.load_model(joblib.load({str(path)!r}))"
            raise DataError(messages.is_pickle(name, code))
        case Format.XGBOOST_BINARY:
            raise DataError(messages.is_old_binary(name))
        case Format.XGBOOST_DUMP:
            raise DataError(messages.is_dump(name))
    raise DataError(messages.not_a_model_file(name))


def _read_object(source: object) -> Imported:
    with reporting_damage(type(source).__name__):
        return _read_unwrapped(source)


def _read_unwrapped(source: Any) -> Imported:
    name = type(source).__name__
    ancestors = {f"{each.__module__.partition('.')[0]}.{each.__name__}" for each in type(source).__mro__}
    if ancestors & {"xgboost.Booster", "xgboost.XGBModel"}:
        return read_xgboost_object(source)
    if ancestors & {"lightgbm.Booster", "lightgbm.LGBMModel"}:
        return read_lightgbm_object(source)
    if "forestviz.Predictor" in ancestors:
        return _read_own(source)
    if "sklearn.BaseSearchCV" in ancestors:
        if not hasattr(source, "best_estimator_"):
            raise DataError(messages.not_refitted(name))
        return _read_unwrapped(source.best_estimator_)
    if "sklearn.Pipeline" in ancestors:
        from forestviz.importers.pipelines import after_steps

        imported = _read_unwrapped(source[-1])
        return after_steps(source[:-1], imported) if len(source) > 1 else imported
    if "sklearn.BaseEstimator" in ancestors:
        from forestviz.importers.sklearn_models import read_sklearn

        return read_sklearn(source)
    raise DataError(messages.unsupported_object(name))


def _read_own(estimator: Any) -> Imported:
    """One of our estimators, which may end a Pipeline or a search."""
    name = type(estimator).__name__
    if hasattr(estimator, "imported_"):
        return cast(Imported, estimator.imported_)
    if not hasattr(estimator, "model_"):
        raise DataError(messages.not_fitted(name))
    model = estimator.model_
    by_name = {spell(label): label for label in getattr(estimator, "classes_", np.empty(0)).tolist()}
    labels = tuple(by_name[each] for each in model.classes) or None
    return Imported(model, Provenance(Method.FORESTVIZ, name), estimator._has_names, labels)
