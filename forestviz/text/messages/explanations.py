"""Notes on contributions."""

from forestviz.text.facts import fact
from forestviz.text.language import tr


@fact
def explains_mean_of_trees() -> str:
    return tr(
        "The model is a weighted median, which is no sum of its trees. Their weighted mean is explained."
    )


@fact
def explains_blended_votes() -> str:
    return tr(
        "Where a value is unknown, a tree votes for the best class of several leaves, which is no sum. "
        "The blend of those leaves' votes is explained."
    )


@fact
def shared_out_as_probability() -> str:
    return tr(
        "The trees add to a score. The change in probability is shared out by how far each column moved it."
    )


@fact
def shared_out_in_units() -> str:
    return tr(
        "The trees add to a score, which is then turned into the prediction. "
        "The change in the prediction is shared out by how far each column moved the score."
    )
