"""From a fitted model, as an object or a file, and a table to a run."""

from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from forestviz.analysis.fit.alignment import Alignment, align
from forestviz.analysis.fit.fitted_run import FittedModel, fitted_run
from forestviz.analysis.fit.given_rows import NO_GIVEN_ROWS, GivenRows, join_rows
from forestviz.analysis.fit.run import Run
from forestviz.importers.imported import Imported
from forestviz.importers.reading import read_model
from forestviz.storage.project import SUFFIX, read_project
from forestviz.table.frames import text_labels
from forestviz.table.repeated_changes import with_changes_of
from forestviz.table.source import Source
from forestviz.workers import Cancel


def read_fitted(model: Any) -> FittedModel:
    """`model` is one of our estimators, or anything that `load_model` takes or returns."""
    if isinstance(model, str | PathLike) and Path(model).suffix.lower() == SUFFIX:
        model = read_project(model).estimator
    imported = read_model(model)
    known = (getattr(_innermost(model), name, None) for name in ("history_", "_form", "_target_form"))
    return FittedModel(imported, *known)


def _innermost(model: Any) -> Any:
    """The estimator itself, also where a search or a Pipeline holds it."""
    if hasattr(model, "best_estimator_"):
        return _innermost(model.best_estimator_)
    return _innermost(model[-1]) if hasattr(model, "named_steps") else model


def align_with(
    fitted: FittedModel, table: pd.DataFrame | Source, target: str | None, given: GivenRows = NO_GIVEN_ROWS
) -> Alignment:
    imported = fitted.imported
    if imported.transform is not None:
        table, target = _transformed(imported, table, target, given.weight)
    if isinstance(table, pd.DataFrame):
        table = Source.of("table", _with_fixed_codes(table) if imported.coded_columns else table)
    for form in filter(None, (fitted.form, fitted.target_form)):
        table = with_changes_of(form, table)
    if target is None and fitted.target_form is not None:
        target = next((name for name in fitted.target_form.schema.names if name in table.traits), None)
    alignment = align(imported, table, target, given.weight)
    return alignment._replace(task=given.applied_to(alignment.task))


def run_on(
    model: Any, table: pd.DataFrame, target: str | None, test: Any = None, sample_weight: Any = None
) -> Run:
    fitted = read_fitted(model)
    frame, given = join_rows(table, test, sample_weight)
    return fitted_run(fitted, align_with(fitted, frame, target, given), Cancel())


def _transformed(
    imported: Imported, table: pd.DataFrame | Source, target: str | None, weight: str | None
) -> tuple[Source, str]:
    """The table as a Pipeline hands it to its trees, with the target and the weights beside it."""
    assert imported.transform is not None
    source = table if isinstance(table, Source) else Source.of("table", table)
    target = source.usual_task(target).target
    others = [name for name in (target, weight) if name is not None]
    inputs = table.frame if isinstance(table, Source) else table
    is_input = [name not in others for name in text_labels(inputs)]
    outputs = imported.transform(inputs.loc[:, is_input]).reset_index(drop=True)
    if imported.coded_columns:
        outputs = _with_fixed_codes(outputs)
    return Source.of(source.name, outputs.assign(**{name: source.frame[name] for name in others})), target


def _with_fixed_codes(frame: pd.DataFrame) -> pd.DataFrame:
    """An ordered column keeps the order of its categories, and so the codes that the model was given."""
    frame = frame.copy(deep=False)
    for name in frame.select_dtypes("category"):
        frame[name] = frame[name].cat.as_ordered()
    return frame
