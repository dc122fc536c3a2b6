"""An imported model in words: where it came from, its settings, and whether it knows the table's rows."""

from forestviz.analysis.fit.run import Run
from forestviz.importers.provenance import Provenance
from forestviz.text.figures import number_text
from forestviz.text.language import tr

# The settings that people most often change, under each library's own names.
_MAIN_PARAMETERS = (
    "objective", "loss", "criterion", "learning_rate", "max_depth", "num_leaves", "max_leaf_nodes",
    "max_features", "min_samples_leaf", "min_data_in_leaf", "min_child_weight", "lambda", "lambda_l2",
    "l2_regularization", "subsample", "bagging_fraction", "colsample_bytree", "feature_fraction",
)  # fmt: skip


def main_parameters(provenance: Provenance) -> list[tuple[str, str]]:
    """Those that the model records."""
    values = {name: provenance.parameters[name] for name in _MAIN_PARAMETERS if name in provenance.parameters}
    return [
        (name, number_text(value, 6) if isinstance(value, float) else str(value))
        for name, value in values.items()
    ]


def rows_note(run: Run) -> str:
    if run.recovered is None:
        return tr(
            "These do not seem to be exactly the rows that the model learned from, in the same order. So its "
            "splits cannot be checked."
        )
    if run.recovered.knows_samples:
        return tr("It learned from the training rows: the figures stored in its trees match them.")
    return tr(
        "It seems to have learned from the training rows. It is not known which of them each tree used."
    )
