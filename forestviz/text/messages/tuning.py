"""Notes on a search for a better model, and why one could not be made."""

from forestviz.text.facts import fact
from forestviz.text.language import tr, trn


def bad_seconds(seconds: object) -> str:
    return tr("seconds must be a number above 0, not {seconds}.", seconds=repr(seconds))


def bad_score(key: object, keys: list[str]) -> str:
    return tr("score must be one of {keys}, not {key}.", keys=", ".join(keys), key=repr(key))


def not_our_estimator(name: str) -> str:
    return tr("model must be one of forestviz's own estimators, not {name}.", name=name)


def model_of_other_task(name: str) -> str:
    return tr("classify does not agree with the model, which is a {name}.", name=name)


def fractions_as_classes() -> str:
    return tr("y has fractions, which cannot be classes. Turn them into text, or leave out classify.")


def held_by_count_differs(n_values: int, n_rows: int) -> str:
    return tr(
        "held_by must have a value for each row of X: {n_rows}, not {n_values}.",
        n_rows=n_rows,
        n_values=n_values,
    )


@fact
def some_folds_used(n_folds: int) -> str:
    return trn(
        "There was time for {count} of the folds.", "There was time for {count} of the folds.", n_folds
    )


@fact
def current_model_cut_short(n_rounds: int) -> str:
    return trn(
        "There was time to score only the first {count} round of the current model.",
        "There was time to score only the first {count} rounds of the current model.",
        n_rounds,
    )
