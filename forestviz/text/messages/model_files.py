"""Why a model of another library cannot be imported."""

from collections.abc import Sequence

from forestviz.text.language import tr
from forestviz.text.phrases import quoted, quoted_list
from forestviz.text.spacing import run_together

# Files


def not_a_model_file(name: str) -> str:
    return tr(
        "{name} is not a model file that forestviz can read. It reads the JSON and UBJ files of XGBoost, "
        "the text and JSON files of LightGBM, and skops files.",
        name=quoted(name),
    )


def is_pickle(name: str, code: str) -> str:
    return tr(
        "{name} is a pickle. Opening a pickle can run any code, so forestviz never does. "
        "If you trust the file, open it in Python:\n{code}",
        name=quoted(name),
        code=code,
    )


def is_old_binary(name: str) -> str:
    return tr(
        "{name} is in the old binary format of XGBoost. Load it with XGBoost 3.0 or older, "
        'and save it with save_model("model.ubj").',
        name=quoted(name),
    )


def is_dump(name: str) -> str:
    return tr(
        "{name} is a dump of XGBoost trees, which lacks the objective and the base score. "
        'Save the model with save_model("model.ubj").',
        name=quoted(name),
    )


def is_configuration(name: str) -> str:
    return tr(
        '{name} holds only the settings of an XGBoost model. Save the model with save_model("model.ubj").',
        name=quoted(name),
    )


def untrusted_types(names: Sequence[str]) -> str:
    return tr(
        "The skops file holds types that forestviz does not trust: {names}. "
        "If you trust them, load the file with skops.io.load in Python and pass the model to forestviz.",
        names=quoted_list(names, 10),
    )


def needs_library(library: str) -> str:
    return tr("The skops file needs {library}, which is not installed.", library=quoted(library))


# Damage


def damaged(name: str, reason: str) -> str:
    """`reason` is one of the sentences below."""
    return run_together([tr("The model in {name} is damaged.", name=quoted(name)), reason])


def unreadable_part() -> str:
    return tr("It is cut short, or a part of it is missing or has the wrong form.")


def not_a_tree() -> str:
    return tr("A branch leads to a node that does not exist, or to one that another branch leads to.")


def unknown_column() -> str:
    return tr("A split does not fit the columns of the model.")


def impossible_number() -> str:
    return tr("A threshold, a weight or a value is not a possible number.")


def counts_disagree() -> str:
    return tr("Its counts of trees, nodes, columns or classes do not agree.")


# What is not supported


def unsupported_object(name: str) -> str:
    return tr(
        "A {name} cannot be imported. forestviz takes the trees, forests and boosted trees "
        "of scikit-learn, XGBoost and LightGBM.",
        name=quoted(name),
    )


def not_fitted(name: str) -> str:
    return tr("This {name} is not fitted. Call its fit method first.", name=quoted(name))


def not_refitted(name: str) -> str:
    return tr("This {name} has no best model. Call its fit method first, with refit on.", name=quoted(name))


def no_trees() -> str:
    return tr("The model has no trees.")


def one_class() -> str:
    return tr("The model knows only one class.")


def too_many_columns(most: int) -> str:
    return tr("Models with more than {most} columns are not supported.", most=f"{most:,}")


def too_many_classes(most: int) -> str:
    return tr("Models with more than {most} classes are not supported.", most=f"{most:,}")


def too_many_categories() -> str:
    return tr(
        "The model has too many categories, or their codes are too high. Number them from 0, and train again."
    )


def ranking() -> str:
    return tr("Ranking models are not supported.")


def survival() -> str:
    return tr("Survival models are not supported.")


def several_outputs() -> str:
    return tr("Models with several targets, or with several outputs in one leaf, are not supported.")


def linear_leaves() -> str:
    return tr("Trees with linear leaves (linear_tree) are not supported.")


def linear_booster() -> str:
    return tr("The gblinear booster is a linear model. It has no trees to show.")


def one_against_all() -> str:
    return tr("One-against-all models (multiclassova) are not supported.")


def custom_objective() -> str:
    return tr("The model has a custom objective, so it is not known how its scores become predictions.")


def unsupported_objective(objective: str) -> str:
    return tr("The objective {objective} is not supported for this model.", objective=quoted(objective))


def initial_model(name: str) -> str:
    return tr(
        "Boosting that starts from the predictions of another model is not supported. Here init is a {name}.",
        name=quoted(name),
    )


def boosts_other_models(name: str) -> str:
    return tr("AdaBoost is supported only on trees. This one boosts a {name}.", name=quoted(name))


def zero_is_sometimes_missing(column: str) -> str:
    return tr(
        "In column {name}, zero is a missing value for some splits and a number for others. "
        "This is not supported.",
        name=quoted(column),
    )


# Pipelines


def pipeline_failed(reason: str) -> str:
    return tr("The steps of the pipeline cannot transform this table: {reason}", reason=reason)
