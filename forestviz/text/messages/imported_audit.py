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
        "The model's stored covers and gains do not show that it learned from these rows. Pass exactly the "
        "rows that it was fitted on, in the same order, with the same target and sample_weight. A model with "
        "a custom objective or a base margin cannot be audited."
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
        "cover": tr("The recalculated cover and gain match those that {library} stored.", library=library),
        "rows": tr("The recalculated row count and gain match those that {library} stored.", library=library),
        "weight": tr("The recalculated weight and gain match those that {library} stored.", library=library),
    }[measure]


@fact
def columns_were_drawn_too() -> str:
    return tr("It could also use only a random sample of the columns.")


@fact
def stored_gain_is(gain: float) -> str:
    return tr("The stored gain is {gain}.", gain=_gain_text(gain))


@fact
def subsample_is_unknown() -> str:
    return tr(
        "This tree learned from a random sample of the rows, which is not recorded. The numbers here use all "
        "rows, so the columns may have ranked differently in training."
    )


@fact
def dropped_trees_are_unknown() -> str:
    return tr(
        "DART fitted this tree without some of the earlier ones, and does not record which. The figures here "
        "use them all, so the columns may have ranked differently in training."
    )


@fact
def criterion_is_not_replayed(criterion: str) -> str:
    return tr(
        "This tree was grown with the criterion {criterion}, which forestviz does not recalculate. The "
        "numbers here are reductions in variance, so the columns may have ranked differently in training.",
        criterion=criterion,
    )


@fact
def settings_are_not_replayed(names: tuple[str, ...]) -> str:
    return tr(
        "The model was trained with {settings}, which the numbers here ignore, so the columns may have "
        "ranked differently in training.",
        settings=list_text(names, 3),
    )


@fact
def replay_differs(has_cover: bool) -> str:
    if has_cover:
        return tr(
            "The recalculated cover matches the stored one, but the gain does not, so the columns may have "
            "ranked differently in training. A constraint or another setting that is not recorded may be the "
            "cause."
        )
    return tr(
        "The recalculated cover does not match the stored one, so the columns may have ranked differently in "
        "training. This tree may have been trained on other rows."
    )


# Why a column won


@fact
def won_among_drawn() -> str:
    return tr("This is the best of the columns sampled at random for this node.")


@fact
def won_drawn_or_not(n_columns: int) -> str:
    return trn(
        "This is the best of the {count} column that varies at this node, including any that were not "
        "sampled.",
        "This is the best of the {count} columns that vary at this node, including any that were not "
        "sampled.",
        n_columns,
    )


@fact
def won_among_random_cuts() -> str:
    return tr(
        "Each column that was tried got one random cut, and this was the best. The other cuts are not "
        "recorded, so the list shows the best cut of each other column."
    )


@fact
def tied_with(others: tuple[str, ...], is_by_lot: bool) -> str:
    if is_by_lot:
        return tr(
            "It is tied with {columns}. The column that was sampled first wins.", columns=list_text(others, 3)
        )
    return tr("It is tied with {columns}, apart from rounding.", columns=list_text(others, 3))


# Why a column with a higher gain lost


@fact
def rival_cannot_have_been_drawn(column: str) -> str:
    return tr("{column} gains more, so it cannot have been sampled.", column=column)


@fact
def rival_was_ruled_out(column: str) -> str:
    return tr(
        "{column} gains more, but LightGBM stopped trying it at a node above, where it had no valid gain.",
        column=column,
    )


@fact
def rival_lost_somehow(column: str, doubts: tuple[str, ...], settings: tuple[str, ...]) -> str:
    causes = {
        "draw": tr("It may not have been sampled."),
        "bins": tr("Its best cut may lie inside a bin, and the bins are not recorded."),
        "small leaf": tr(
            "It would make a leaf smaller than any in the model, so a minimum leaf size may have prevented "
            "it."
        ),
        "constraint": tr(
            "The model was trained with {settings}, which may have prevented it.",
            settings=list_text(settings or ("",), 3),
        ),
        "unrecorded": tr("The file does not say whether columns were sampled or constrained."),
    }
    opening = tr("{column} gains more. It is not known why it was not chosen.", column=column)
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
        return tr(
            "It is not known why growth stopped here, because the file does not record the limits on growth."
        )
    return tr(
        "The model does not record why growth stopped here. No tree goes below this depth of {depth}, so "
        "that may be the maximum.",
        depth=greatest_depth,
    )


@fact
def stop_is_unknown(doubt: str | None) -> str:
    causes = {
        "pruning": tr("Pruning may have removed its split."),
        "draw": tr("The columns that were sampled may have had no valid split."),
        "random cut": tr("It may be that none of the random cuts was valid."),
    }
    opening = tr("It is not known why growth stopped here.")
    return opening if doubt is None else run_together([opening, causes[doubt]])
