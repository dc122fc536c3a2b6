"""What follows for a task when its target changes, or a formula column is added, changed or removed."""

from dataclasses import replace

from forestviz.errors import DataError
from forestviz.table.formulas.columns import MOST_FORMULAS, Formula, relatives_of
from forestviz.table.formulas.tokens import with_name_changed
from forestviz.table.roles import Task
from forestviz.table.source import Source
from forestviz.text.messages import formulas as messages


def with_target(source: Source, task: Task, target: str) -> Task:
    relatives = relatives_of(source.formulas, task.target)
    task = replace(
        source.holding_out(task, None) if task.held_by == target else task,
        target=target,
        classify=source.traits[target].is_classes,
        weight=None if task.weight == target else task.weight,
        test_rows=None,
    )
    return source.without_relatives(task, relatives)


def with_formula(before: Source, task: Task, formula: Formula, replacing: str | None) -> tuple[Source, Task]:
    """A changed formula keeps its place and its role, and other formulas follow its new name."""
    name, formulas = formula.name, before.written_formulas
    relatives = relatives_of(before.formulas, task.target)
    if not name:
        raise DataError(messages.column_needs_name())
    if replacing is None or replacing not in before.formulas:
        if len(formulas) >= MOST_FORMULAS:
            raise DataError(messages.too_many_formulas(MOST_FORMULAS))
        source = before.with_formulas([*formulas, formula])
        is_flawed = source.traits[name].flaw
        return source, source.without_relatives(
            replace(task, ignored=task.ignored | {name}) if is_flawed else task, relatives
        )

    source = before.with_formulas(
        formula
        if each.name == replacing
        else replace(each, text=with_name_changed(each.text, replacing, name))
        for each in formulas
    )
    trait = source.traits[name]
    if trait.kind is not before.traits[replacing].kind:
        task = _without_side_roles(before, task, replacing)
        task = replace(task, classify=trait.is_classes) if task.target == replacing else task
    if replacing in relatives:
        relatives = relatives - {replacing} | {name}
    return source, source.without_relatives(_renamed(task, replacing, name), relatives)


def without_formula(before: Source, task: Task, name: str) -> tuple[Source, Task]:
    """If it was the target, its first ingredient that can be one takes its place."""
    if users := [other for other, derived in before.formulas.items() if name in derived.ingredients]:
        raise DataError(messages.formula_is_in_use(name, users))
    source = before.with_formulas(each for each in before.written_formulas if each.name != name)
    if task.target == name:
        fitting = (
            each for each in before.formulas[name].ingredients if not source.traits[each].kind.is_temporal
        )
        task = with_target(before, task, next(fitting, None) or source.usual_task().target)
    task = _without_side_roles(before, task, name)
    return source, replace(task, ignored=task.ignored - {name})


def _without_side_roles(source: Source, task: Task, name: str) -> Task:
    """The column no longer weighs rows or holds them out."""
    task = source.holding_out(task, None) if task.held_by == name else task
    return replace(task, weight=None, ignored=task.ignored | {name}) if task.weight == name else task


def _renamed(task: Task, old: str, new: str) -> Task:
    roles = {role: new for role in ("target", "weight", "held_by") if getattr(task, role) == old}
    ignored = frozenset(new if name == old else name for name in task.ignored)
    return replace(task, ignored=ignored, **roles)  # type: ignore[arg-type]
