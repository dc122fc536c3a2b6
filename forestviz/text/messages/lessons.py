"""What is wrong with a lesson's file. `name` is the name of that file."""

from collections.abc import Iterable

from forestviz.text.language import tr


def unreadable(name: str, reason: str) -> str:
    return tr("“{name}” is not a valid lesson: {reason}.", name=name, reason=reason)


def too_large(name: str) -> str:
    return tr("“{name}” is not a valid lesson: it is larger than 1 MB.", name=name)


def no_first_table(name: str) -> str:
    return tr("“{name}” is not a valid lesson: its first step names no table.", name=name)


def _suggesting(fault: str, meant: str | None) -> str:
    return fault if meant is None else tr("{fault} Did you mean “{meant}”?", fault=fault, meant=meant)


def no_such_figure(figure: str, meant: str | None) -> str:
    return _suggesting(tr("There is no figure {figure}.", figure=f"{{{figure}}}"), meant)


def no_such_key(key: str, meant: str | None) -> str:
    return _suggesting(tr("A step has no key “{key}”.", key=key), meant)


def unknown_setting(setting: str, meant: str | None) -> str:
    return _suggesting(tr("There is no setting “{setting}”.", setting=setting), meant)


def bad_value(reason: str) -> str:
    return tr("A value cannot be read: {reason}.", reason=reason)


def no_such_class(table: str, label: str) -> str:
    return tr("The target of {table} has no class “{label}”.", table=table, label=label)


def nothing_asked() -> str:
    return tr("The question has no text.")


def endless_tolerance() -> str:
    return tr("The question's tolerance must be a finite number.")


def unusable_choices(most: int) -> str:
    return tr("A question needs from 2 to {most} choices, all different and none empty.", most=most)


def answer_is_no_choice(answer: str) -> str:
    return tr("The answer “{answer}” is neither one of the choices nor a figure.", answer=answer)


def answer_is_no_number(answer: str) -> str:
    return tr("Without choices, the answer must be a number or a figure, not “{answer}”.", answer=answer)


def no_such_control(control: str) -> str:
    return tr("There is no control “{control}”.", control=control)


def step_failed(name: str, number: int, reason: str) -> str:
    return tr("Step {number} of “{name}”: {reason}", number=number, name=name, reason=reason)


def no_such_column(table: str, column: str) -> str:
    return tr("{table} has no column “{column}”.", table=table, column=column)


def no_such_learner(given: object, learners: Iterable[str]) -> str:
    return tr(
        "learner must be one of {learners}, not {given}.", learners=", ".join(learners), given=repr(given)
    )


def no_such_setting(learner: str, setting: str) -> str:
    return tr("{learner} has no setting “{setting}” for this target.", learner=learner, setting=setting)


def bad_view(reason: str) -> str:
    return tr("Its view cannot be read: {reason}.", reason=reason)


def same_axes() -> str:
    return tr("The two axes are the same column.")


def picture_outside(file: str) -> str:
    return tr("The picture “{file}” is not in the lesson's folder.", file=file)


def no_such_picture(file: str) -> str:
    return tr("There is no picture “{file}” beside the lesson.", file=file)


def unreadable_picture(file: str) -> str:
    return tr("“{file}” cannot be read as a PNG, JPEG or GIF picture.", file=file)


def picture_too_large(file: str) -> str:
    return tr("The picture “{file}” has more than 50 million pixels.", file=file)


def no_such_row(number: int) -> str:
    return tr("Row {number:,} is not among the table's rows in use.", number=number)


def building_needs_one_tree() -> str:
    return tr("Only a single tree can be built by hand. Choose that learner.")


def building_with_pinned() -> str:
    return tr("A step that builds a tree cannot have a pinned model too.")
