"""Notes on contributions."""

from forestviz.text.facts import fact
from forestviz.text.language import tr


@fact
def explains_mean_of_trees() -> str:
    return tr(
        "The model predicts a weighted median, which is not a sum of its trees. The contributions explain "
        "the weighted mean of the trees instead."
    )


@fact
def explains_blended_votes() -> str:
    return tr(
        "Where a value is missing, a tree combines several leaves and votes for the best class, which is not "
        "a sum. The contributions explain the weighted mean of those leaves' votes instead."
    )


@fact
def shared_out_as_probability() -> str:
    return tr(
        "The trees add up to a score, which is turned into a probability. The change in probability is "
        "divided among the columns by how far each one moved the score."
    )


@fact
def shared_out_in_units() -> str:
    return tr(
        "The trees add up to a score, which is turned into the prediction. The change in the prediction is "
        "divided among the columns by how far each one moved the score."
    )
