"""Repeat in another table the changes that a model's own table had."""

from forestviz.table.form import Form
from forestviz.table.source import Source


def with_changes_of(form: Form, source: Source) -> Source:
    """Its replaced values and its formula columns. A column that the table lacks is passed over."""
    forms = dict.fromkeys(form.schema.names, form) | dict(form.ingredients)
    raw = [name for name in forms if name in source.traits and name not in source.formulas]
    changes = {
        name: {**replacements, **source.replacements.get(name, {})}
        for name in raw
        if (replacements := forms[name].replacements_for(source.frame[name]))
    }
    if changes:
        source = source.with_replacements(changes)
    for name, ingredient in form.ingredients.items():
        if name in raw and source.traits[name].kind is not (kind := ingredient.schema[0].kind):
            source = source.with_kind(name, kind)
    for name, derived in form.formulas.items():
        if name not in source.traits and source.traits.keys() >= set(derived.ingredients):
            source = source.with_formulas([*source.written_formulas, derived.formula])
    return source
