"""Take out of a standalone model the names of rows that it has no use for."""

from collections.abc import Iterator
from dataclasses import replace

from forestviz.analysis.rows.standalone import StandaloneModel
from forestviz.table.form import Form
from forestviz.table.formulas.tree import Value, nodes_of
from forestviz.table.schema import Schema
from forestviz.table.spellings import Spellings


def without_unused_names(standalone: StandaloneModel) -> StandaloneModel:
    """A formula such as `is_missing(email)` reads a column of names, and its form would list them all."""
    forms = standalone.form, standalone.target_form
    wanted = {text for form in forms for text in _telling_texts(form)}
    form, target_form = (
        replace(each, ingredients={name: _unnamed(own, wanted) for name, own in each.ingredients.items()})
        for each in forms
    )
    return replace(standalone, form=form, target_form=target_form)


def _telling_texts(form: Form) -> Iterator[str]:
    """Those that the model or a formula treats differently from any other text."""
    for column in form.schema:
        yield from column.categories
    for derived in form.formulas.values():
        values = (node.value for node in nodes_of(derived.tree) if isinstance(node, Value))
        yield from (value for value in values if isinstance(value, str))


def _unnamed(form: Form, wanted: set[str]) -> Form:
    """Of one column. Other spellings of a wanted level stay, or they would be taken for that level."""
    column = form.schema[0]
    if not column.is_category or not form.profile.is_mostly_new(0):
        return form
    as_read = form.as_read[column.name]
    kept = {*wanted, *Spellings(wanted).matching(as_read.categories), *form.replacements.get(column.name, ())}
    column, as_read = (
        replace(each, categories=tuple(level for level in each.categories if level in kept))
        for each in (column, as_read)
    )
    profile = replace(form.profile, schema=Schema((column,)))
    return replace(form, profile=profile, as_read={column.name: as_read})
