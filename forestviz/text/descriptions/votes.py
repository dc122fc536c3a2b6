"""What a model says about one row, in words."""

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run
from forestviz.analysis.rows.votes import TreeVotes
from forestviz.kernels.structs import Array
from forestviz.text.descriptions.numbers import target_number
from forestviz.text.descriptions.rows import target_text
from forestviz.text.figures import grouped_number
from forestviz.text.language import tr, translatable
from forestviz.text.phrases import list_text
from forestviz.text.spacing import run_together

# By outcome: for a single tree, for a forest, and for any other ensemble.
_SAYS = {
    "right": (
        translatable("The tree predicts {answer}, which is right."),
        translatable("The forest predicts {answer}, which is right."),
        translatable("The ensemble predicts {answer}, which is right."),
    ),
    "wrong": (
        translatable("The tree predicts {answer}, which is wrong."),
        translatable("The forest predicts {answer}, which is wrong."),
        translatable("The ensemble predicts {answer}, which is wrong."),
    ),
    "exact": (
        translatable("The tree predicts {answer}, which is exactly right."),
        translatable("The forest predicts {answer}, which is exactly right."),
        translatable("The ensemble predicts {answer}, which is exactly right."),
    ),
    "high": (
        translatable("The tree predicts {answer}, which is {amount} too high."),
        translatable("The forest predicts {answer}, which is {amount} too high."),
        translatable("The ensemble predicts {answer}, which is {amount} too high."),
    ),
    "low": (
        translatable("The tree predicts {answer}, which is {amount} too low."),
        translatable("The forest predicts {answer}, which is {amount} too low."),
        translatable("The ensemble predicts {answer}, which is {amount} too low."),
    ),
}


def row_gist(votes: TreeVotes) -> str:
    dataset = votes.run.dataset
    actual = dataset.targets[votes.row]
    truth = _class_text(dataset, actual) if dataset.classes else target_text(dataset, actual)
    sentences = [
        tr("The true value is {truth}.", truth=truth),
        _what_model_says(votes.run, votes.as_it_is, actual),
    ]
    if votes.out_of_bag is not None:
        answer = _answer_text(votes.run, votes.out_of_bag)
        sentences.append(tr("The trees that did not learn from this row predict {answer}.", answer=answer))
    if votes.changed:
        columns = list_text(votes.changed, 3)
        answer = _answer_text(votes.run, votes.prediction)
        sentences.append(tr("With {columns} changed, it predicts {answer}.", columns=columns, answer=answer))
    return run_together(sentences)


def _what_model_says(run: Run, prediction: Array, actual: float) -> str:
    miss = float(run.model.answers_of(prediction)) - actual
    if run.dataset.classes:
        outcome = "wrong" if miss else "right"
    else:
        outcome = "high" if miss > 0 else "low" if miss else "exact"
    of_tree, of_forest, of_ensemble = _SAYS[outcome]
    is_forest = run.is_forest
    message = of_tree if run.model.is_single_tree else of_forest if is_forest else of_ensemble
    return tr(message, answer=_answer_text(run, prediction), amount=grouped_number(abs(miss), 3))


def _answer_text(run: Run, prediction: Array) -> str:
    dataset = run.dataset
    answer = float(run.model.answers_of(prediction))
    return _class_text(dataset, answer) if dataset.classes else target_number(dataset, answer)


def _class_text(dataset: Dataset, label: float) -> str:
    return tr("“{text}”", text=target_text(dataset, label))
