"""What the audit can and cannot tell about the split of another library's tree."""

from forestviz.text.facts import fact
from forestviz.text.figures import number_text
from forestviz.text.language import tr, trn
from forestviz.text.phrases import list_text
from forestviz.text.spacing import run_together


def _gain_text(gain: float) -> str:
    return f"{gain:,.0f}" if 1000 <= gain < 1e16 else number_text(gain)


def not_the_training_rows() -> str:
    return tr(
        "The model's stored covers and gains do not show that it learned from these rows. Pass just the "
        "rows that it was fitted on, in their order, with the same target and sample_weight. A model with a "
        "custom objective or a base margin cannot be audited."
    )


@fact
def settings_are_absent(l2: float, l1: float, are_inferred: bool) -> str:
    values = {"l2": number_text(l2), "l1": number_text(l1)}
    if are_inferred:
        return tr("The file lacks the training settings. Its gains imply λ = {l2} and α = {l1}.", **values)
    return tr("The file lacks the training settings, so λ = {l2} and α = {l1} are assumed.", **values)


# How the replay compares with what is stored


@fact
def replay_matches(library: str, measure: str) -> str:
    return {
        "cover": tr("The replay matches the cover and gain that {library} stored.", library=library),
        "rows": tr("The replay matches the row count and gain that {library} stored.", library=library),
        "weight": tr("The replay matches the weight and gain that {library} stored.", library=library),
    }[measure]


@fact
def columns_were_drawn_too() -> str:
    return tr("It could also use only a random draw of the columns.")


@fact
def stored_gain_is(gain: float) -> str:
    return tr("The stored gain is {gain}.", gain=_gain_text(gain))


@fact
def subsample_is_unknown() -> str:
    return tr(
        "This tree saw a random sample of the rows, which is not recorded. "
        "The figures here are on all rows, so the columns may have ranked otherwise."
    )


@fact
def dropped_trees_are_unknown() -> str:
    return tr(
        "DART fitted this tree without some of the earlier ones, and does not record which. "
        "The figures here use them all, so the columns may have ranked otherwise."
    )


@fact
def criterion_is_not_replayed(criterion: str) -> str:
    return tr(
        "This tree was grown by the criterion {criterion}, which is not replayed. "
        "The figures here are drops in variance, so the columns may have ranked otherwise.",
        criterion=criterion,
    )


@fact
def settings_are_not_replayed(names: tuple[str, ...]) -> str:
    return tr(
        "The model was trained with {settings}, which the replay leaves out, "
        "so the columns may have ranked otherwise.",
        settings=list_text(names, 3),
    )


@fact
def replay_differs(has_cover: bool) -> str:
    if has_cover:
        return tr(
            "The replay has this node's cover but not its gain, so the columns may have ranked otherwise. "
            "A constraint or another setting that is not recorded may be the cause."
        )
    return tr(
        "The replay does not have this node's cover, so the columns may have ranked otherwise. "
        "This tree may have been trained on other rows."
    )


# Why a column won


@fact
def won_among_drawn() -> str:
    return tr("Best of the columns drawn at this node.")


@fact
def won_drawn_or_not(n_columns: int) -> str:
    return trn(
        "Best of the {count} column that varies at this node, drawn or not.",
        "Best of the {count} columns that vary at this node, drawn or not.",
        n_columns,
    )


@fact
def won_among_random_cuts() -> str:
    return tr(
        "Each column that was tried got one random cut, and this was the best. "
        "The other cuts are not recorded, so the list has each other column's best."
    )


@fact
def tied_with(others: tuple[str, ...], is_by_lot: bool) -> str:
    if is_by_lot:
        return tr("Tied with {columns}; the first column drawn wins.", columns=list_text(others, 3))
    return tr("Tied with {columns}, to within rounding.", columns=list_text(others, 3))


# Why a column with a higher gain lost


@fact
def rival_cannot_have_been_drawn(column: str) -> str:
    return tr("{column} gains more, so it cannot have been drawn.", column=column)


@fact
def rival_was_ruled_out(column: str) -> str:
    return tr(
        "{column} gains more, but LightGBM stopped trying it at a node above, where it had no valid gain.",
        column=column,
    )


@fact
def rival_lost_somehow(column: str, doubts: tuple[str, ...], settings: tuple[str, ...]) -> str:
    causes = {
        "draw": tr("It may not have been drawn."),
        "bins": tr("Its best cut may lie inside a bin, and the bins are not recorded."),
        "small leaf": tr(
            "It would leave a smaller leaf than any in the model, which a minimum may have barred."
        ),
        "constraint": tr(
            "The model was trained with {settings}, which may have barred it.",
            settings=list_text(settings or ("",), 3),
        ),
        "unrecorded": tr("The file does not say whether columns were sampled or constrained."),
    }
    opening = tr("{column} gains more, and why it lost is not known.", column=column)
    return run_together([opening, *(causes[doubt] for doubt in doubts)])


# Why growth stopped


@fact
def tree_is_full(n_leaves: int) -> str:
    return trn(
        "Growth stopped here: the tree has its maximum of {count} leaf.",
        "Growth stopped here: the tree has its maximum of {count} leaves.",
        n_leaves,
    )


@fact
def stopped_for_small_gain(gain: float, least: float) -> str:
    return tr(
        "Growth stopped here: the best gain, {gain}, is below the minimum of {least}.",
        gain=_gain_text(gain),
        least=_gain_text(least),
    )


@fact
def stopped_for_ruled_out() -> str:
    return tr("Growth stopped here: no column that LightGBM was still trying gains enough.")


@fact
def stop_is_unrecorded(greatest_depth: int | None) -> str:
    if greatest_depth is None:
        return tr("Why growth stopped here is not known, since the file lacks the limits on growth.")
    return tr(
        "Why growth stopped here is not recorded. "
        "No tree goes below this depth of {depth}, so that may be the maximum.",
        depth=greatest_depth,
    )


@fact
def stop_is_unknown(doubt: str | None) -> str:
    causes = {
        "pruning": tr("Pruning may have removed its split."),
        "draw": tr("The columns that were drawn may have had no valid split."),
        "random cut": tr("None of the random cuts may have been valid."),
    }
    opening = tr("Why growth stopped here is not known.")
    return opening if doubt is None else run_together([opening, causes[doubt]])
