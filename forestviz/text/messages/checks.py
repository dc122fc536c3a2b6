"""What the checks of a model find, and the names of their fixes."""

from forestviz.text.facts import fact
from forestviz.text.language import tr, trn
from forestviz.text.phrases import quoted, quoted_list

_MOST_NAMES = 3


@fact
def better_than_guessing() -> str:
    return tr("It is clearly better than guessing.")


@fact
def ranks_better_than_guessing() -> str:
    return tr("Its probabilities rank the rows clearly better than guessing does.")


@fact
def no_better_than_guessing() -> str:
    return tr("It is not clearly better than guessing.")


@fact
def search_for_better_model() -> str:
    return tr("Find a better model")


@fact
def scored_on_learned_rows() -> str:
    return tr("It is scored only on rows that it learned from, so the scores are too optimistic.")


@fact
def hold_rows_out() -> str:
    return tr("Hold rows out for testing")


@fact
def finds_rare_class(name: str) -> str:
    return tr("It finds most rows of the rare class {name}.", name=quoted(name))


@fact
def misses_rare_class(name: str, recall: float) -> str:
    if not recall:
        return tr("It finds no row of the rare class {name}.", name=quoted(name))
    return tr("It finds only {share:.0%} of the rare class {name}.", share=recall, name=quoted(name))


@fact
def set_the_costs() -> str:
    return tr("Set the cost of a miss")


@fact
def no_leak() -> str:
    return tr("No single column reveals the target.")


@fact
def leak_found(names: tuple[str, ...]) -> str:
    return trn(
        "{names} alone predicts the target almost perfectly. Is it known only after the outcome?",
        "{names} each predict the target almost perfectly. Are they known only after the outcome?",
        len(names),
        names=quoted_list(names, _MOST_NAMES),
    )


@fact
def train_without(names: tuple[str, ...]) -> str:
    return trn("Train without this column", "Train without these columns", len(names))


@fact
def copies_kept_apart(n_copies: int) -> str:
    if n_copies:
        return tr("Hardly any test row is a copy of a training row.")
    return tr("No test row is a copy of a training row.")


@fact
def copies_on_both_sides(n_copies: int) -> str:
    return trn(
        "{count} test row is a copy of a training row, so the scores are too optimistic.",
        "{count} test rows are copies of training rows, so the scores are too optimistic.",
        n_copies,
    )


@fact
def hold_out_afresh() -> str:
    return tr("Hold out rows at random instead")


@fact
def enough_trees() -> str:
    return tr("More trees would hardly help.")


@fact
def more_trees_would_help() -> str:
    return tr("More trees would help.")


@fact
def use_trees(count: int) -> str:
    return trn("Grow {count} tree", "Grow {count} trees", count)


@fact
def enough_rounds() -> str:
    return tr("More or fewer rounds do not clearly help.")


@fact
def more_rounds_would_help() -> str:
    return tr("More rounds would help.")


@fact
def fewer_rounds_would_help() -> str:
    return tr("Its last rounds learn noise, so fewer would do better.")


@fact
def use_rounds(count: int) -> str:
    return trn("Train {count} round", "Train {count} rounds", count)


@fact
def pruning_would_not_help() -> str:
    return tr("More pruning does not clearly help.")


@fact
def pruning_would_help() -> str:
    return tr("It has learned noise, so a smaller tree would do better.")


@fact
def prune_it() -> str:
    return tr("Prune it")
