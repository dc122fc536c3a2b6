"""New rows for a trained model, and how they differ from the training rows."""

from collections.abc import Sequence

from forestviz.text.facts import Fact, fact
from forestviz.text.figures import number_text
from forestviz.text.language import tr, translatable, trn
from forestviz.text.phrases import list_text, quoted
from forestviz.text.spacing import run_together

_MOST_DOUBTS = 5
_SHOULD_HOLD = {
    "number": translatable("Column “{name}” should hold numbers, as in training."),
    "date": translatable("Column “{name}” should hold dates, as in training."),
    "time": translatable("Column “{name}” should hold times, as in training."),
    "month": translatable("Column “{name}” should hold months, as in training."),
}


def _exact_names(names: Sequence[str], most: int) -> str:
    """Never shortened, since the user must give columns these very names."""
    return list_text([tr("“{text}”", text=name) for name in names], most)


def lacks_columns(names: Sequence[str]) -> str:
    return tr("The table lacks columns that the model needs: {names}.", names=_exact_names(names, len(names)))


def other_table_lacks_columns(table: str, names: Sequence[str]) -> str:
    """`table` is empty if it has no name."""
    listed = _exact_names(names, 10)
    if table:
        situation = tr("{table} lacks columns that the model needs: {names}.", table=table, names=listed)
    else:
        situation = tr("The table lacks columns that the model needs: {names}.", names=listed)
    advice = tr("Add them to that table, or untick them here and train again.")
    return run_together([situation, advice])


def should_hold(name: str, kind: str, reason: str) -> str:
    """`reason` is one or more whole sentences."""
    return run_together([tr(_SHOULD_HOLD[kind], name=name), reason])


def holds_dates() -> str:
    return tr("It holds dates.")


def holds_numbers() -> str:
    return tr("It holds numbers.")


def holds_text(text: str) -> str:
    return tr("It holds “{text}”.", text=text)


def conversion_failed(library_message: str) -> str:
    return tr("Its values cannot be converted: {error}", error=library_message)


def doubts_text(doubts: Sequence[Fact], between: str) -> str:
    sentences = [str(doubt) for doubt in doubts[:_MOST_DOUBTS]]
    if len(doubts) > _MOST_DOUBTS:
        sentences.append(
            trn(
                "In all, {count} column is different from that in training.",
                "In all, {count} columns are different from those in training.",
                len(doubts),
            )
        )
    return between.join(sentences)


def predictions_may_be_wrong(doubts: Sequence[Fact]) -> str:
    return run_together([tr("The predictions may be wrong."), doubts_text(doubts, " ")])


@fact
def in_another_unit(name: str, unit: str, usual: str) -> str:
    return tr(
        "{name} is in {unit}. In training, it was in {usual}.",
        name=quoted(name),
        unit=quoted(unit),
        usual=quoted(usual),
    )


@fact
def percentages_read_as_shares(name: str) -> str:
    return tr(
        "{name} is brought to the scale that it had in training, so 54% is read as 0.54.", name=quoted(name)
    )


@fact
def shares_read_as_percentages(name: str) -> str:
    return tr(
        "{name} is brought to the scale that it had in training, so 0.54 is read as 54%.", name=quoted(name)
    )


@fact
def mostly_blank(name: str, n_blank: int, n_rows: int, usual_share: float) -> str:
    if n_blank == n_rows:
        now = tr("{name} is blank in every row.", name=quoted(name))
    else:
        now = trn(
            "{name} is blank in {n_blank:,} of {count} row.",
            "{name} is blank in {n_blank:,} of {count} rows.",
            n_rows,
            name=quoted(name),
            n_blank=n_blank,
        )
    return run_together([now, tr("In training, {share:.0%} of its cells were blank.", share=usual_share)])


@fact
def mostly_unseen(name: str, n_unseen: int, n_rows: int, examples: tuple[str, ...]) -> str:
    """`examples` are one or two of the model's levels."""
    unseen = trn(
        "{name} has values that the model never saw in {n_unseen:,} of {count} row.",
        "{name} has values that the model never saw in {n_unseen:,} of {count} rows.",
        n_rows,
        name=quoted(name),
        n_unseen=n_unseen,
    )
    first, *others = map(quoted, examples)
    if others:
        known = tr("The model knows values such as {first} and {second}.", first=first, second=others[0])
    else:
        known = tr("The model knows values such as {value}.", value=first)
    return run_together([unseen, known])


@fact
def on_another_scale(name: str, typical: float, usual: float) -> str:
    if typical > usual:
        change = tr(
            "{name} has much larger numbers than in training, so it may be in another unit.",
            name=quoted(name),
        )
    else:
        change = tr(
            "{name} has much smaller numbers than in training, so it may be in another unit.",
            name=quoted(name),
        )
    sizes = tr(
        "A typical size is {typical} here, and in training it was {usual}.",
        typical=number_text(typical, 2),
        usual=number_text(usual, 2),
    )
    return run_together([change, sizes])


@fact
def new_categories(name: str, n_rows: int, id3_stops: bool) -> str:
    found = trn(
        "“{name}” has new categories in {count} row.",
        "“{name}” has new categories in {count} rows.",
        n_rows,
        name=name,
    )
    result = (
        tr("ID3 stops at a split on this column, and uses the prediction of that node.")
        if id3_stops
        else tr("They are treated as missing values.")
    )
    return run_together([found, result])


@fact
def new_classes_count_as_wrong(n_rows: int) -> str:
    return trn(
        "{count} row has a class that the model never saw, and counts as wrong.",
        "{count} rows have classes that the model never saw, and count as wrong.",
        n_rows,
    )


@fact
def new_rows_are_weighted(name: str) -> str:
    return tr("The scores are weighted by “{name}”.", name=name)
