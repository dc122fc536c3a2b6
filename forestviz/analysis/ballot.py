"""What each tree says about one row."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.problem import Problem
from forestviz.kernels.records import Array
from forestviz.learn.model import Model
from forestviz.learn.tree import likeliest


@dataclass(frozen=True, eq=False)
class Ballot:
    problem: Problem
    model: Model
    row: int
    prediction: Array  # The model's class probabilities, or its one number.
    answers: Array  # By tree: a class, a number, or what a boosting tree adds.


def take_ballot(problem: Problem, model: Model, row: int) -> Ballot:
    values = problem.values[row : row + 1]
    outputs = np.concatenate([tree.predict(values) for tree in model.trees])
    answers = likeliest(outputs) if model.trees[0].classes else outputs[:, 0]
    return Ballot(problem, model, row, model.predict(values)[0], answers)
