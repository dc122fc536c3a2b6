"""Set up any step of a lesson, even one whose model is in a project."""

from pathlib import Path

from forestviz.analysis.lessons.format import Lesson, Step
from forestviz.analysis.lessons.step_setup import Models, StepSetup, set_up_step, train_step
from forestviz.storage.project import open_project
from forestviz.workers import Cancel


def open_step(lesson: Lesson | Path, number: int, cancel: Cancel) -> StepSetup:
    return set_up_step(lesson, number, cancel, models_of)


def models_of(step: Step, folder: Path, cancel: Cancel) -> Models:
    if step.project is None:
        return train_step(step, folder, cancel)
    project = open_project(folder / step.project)
    return Models(project.trained_run, project.pinned, project.rows)
