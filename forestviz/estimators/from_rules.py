"""The rules that imitate a model, as a fitted estimator of their own."""

from dataclasses import replace

from forestviz.estimators.imported import ImportedModel
from forestviz.estimators.predicting import Predictor
from forestviz.importers.provenance import Provenance
from forestviz.importers.reading import read_model
from forestviz.model.ensemble import Ensemble


def estimator_of_rules(rules: Ensemble, imitated: Predictor) -> Predictor:
    """It reads rows as the imitated model does."""
    imported = read_model(imitated)
    method = imported.provenance.method  # It tells how an array's numbers are read.
    estimator = ImportedModel.of(replace(imported, model=rules, provenance=Provenance(method, "rules")))
    for name in ("_form", "_target_form"):
        if hasattr(imitated, name):
            setattr(estimator, name, getattr(imitated, name))
    return estimator
