"""The rules that imitate a model, as data and in words."""

from collections.abc import Sequence
from typing import NamedTuple

from forestviz.text.facts import fact
from forestviz.text.language import tr
from forestviz.text.messages.branches import EVERY
from forestviz.text.messages.columns import missing_value, unseen_value
from forestviz.text.phrases import list_text


class Term(NamedTuple):
    """What one column's value must be. With no cut and no categories, it must only be known."""

    column: str
    above: str = ""  # The cuts, as they are printed.
    up_to: str = ""
    categories: tuple[str, ...] = ()  # The commonest first, in case the list is cut short.
    is_negated: bool = False  # Whether those are the categories that it must not be.
    lists_unseen: bool = False  # Whether the list includes those that no training row has.
    takes_known: bool = True
    takes_missing: bool = False


def term_texts(terms: Sequence[Term], most: int = EVERY) -> list[str]:
    """A list stops after `most` categories."""
    texts = []
    for term in terms:
        text = _term_text(term, most)
        has_or = term.takes_known and term.takes_missing
        texts.append(f"({text})" if has_or and len(terms) > 1 else text)
    return texts or [tr("All rows")]


def and_word() -> str:
    # Translators: this stands between the conditions of a rule.
    return tr("and")


def rule_text(terms: Sequence[Term], most: int = EVERY) -> str:
    return f" {and_word()} ".join(term_texts(terms, most))


def _term_text(term: Term, most: int) -> str:
    column = term.column
    if not term.takes_known:
        return tr("{column} is {values}", column=column, values=missing_value())
    if term.is_negated and (term.categories or term.lists_unseen):
        if term.takes_missing:
            return tr("{column} is missing or not {values}", column=column, values=_listed(term, most))
        return tr("{column} is not {values}", column=column, values=_listed(term, most))
    if term.above and term.up_to:
        text = f"{term.above} < {column} ≤ {term.up_to}"
    elif term.above or term.up_to:
        text = f"{column} > {term.above}" if term.above else f"{column} ≤ {term.up_to}"
    else:
        text = tr("{column} is {values}", column=column, values=_listed(term, most))
    return tr("{values} or missing", values=text) if term.takes_missing else text


def _listed(term: Term, most: int) -> str:
    if not term.categories:
        return unseen_value() if term.lists_unseen else tr("known")
    listed = list_text(term.categories, most)
    return tr("{values} or unseen", values=listed) if term.lists_unseen else listed


@fact
def meeting_a_rule(columns: tuple[str, ...]) -> str:
    if not columns:
        return tr("in the only rule")
    return tr("in a rule on {columns}", columns=list_text(columns, 4))


def bad_max_rules(most: int, given: str) -> str:
    return tr("max_rules must be a whole number from 1 to {most}, not {given}.", most=most, given=given)
