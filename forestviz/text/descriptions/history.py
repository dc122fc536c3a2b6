"""Why something is absent for a model whose training is not known."""

from forestviz.text.language import tr


def no_audit() -> str:
    return tr(
        "This model was not trained here, so the rows that each tree saw are not known. "
        "Its splits cannot be checked or edited."
    )


def no_refit() -> str:
    return tr("This model was not trained here, so it has no settings to train it again with.")
