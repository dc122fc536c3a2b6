"""Why something is absent for a model whose training is not known."""

from forestviz.text.language import tr


def no_audit() -> str:
    return tr(
        "The rows that each tree learned from are not known, so its splits cannot be checked. To check them, "
        "open the model with exactly the rows that it learned from, in the same order."
    )


def no_refit() -> str:
    return tr("This model was not trained here, so it has no settings to train it again with.")
