"""Capture a view as a step, with a copy of whatever file it needs."""

import uuid
from dataclasses import dataclass, field
from pathlib import Path

from forestviz.analysis.evaluation.decision_choice import DecisionChoice
from forestviz.analysis.fit.recipe import Recipe
from forestviz.analysis.lessons.capture import recipe_step, with_view
from forestviz.analysis.lessons.format import Step
from forestviz.analysis.lessons.step_setup import Models
from forestviz.analysis.view import View
from forestviz.learn.settings import Settings
from forestviz.storage.lessons.copies import copy_into, make_folder
from forestviz.storage.project import SUFFIX, Project, save_project
from forestviz.table.generators import Generated
from forestviz.table.samples import SAMPLES
from forestviz.table.source import Source
from forestviz.workers import Cancel


@dataclass
class Capturer:
    """The copies are made at once, since a table's file may change before the lesson is saved."""

    folder: Path
    _latest: tuple[Models, Step] | None = field(default=None, init=False)

    def capture(self, models: Models, view: View, cancel: Cancel) -> Step:
        """Views of the same models share their file."""
        if self._latest is None or any(a is not b for a, b in zip(self._latest[0], models, strict=True)):
            table = self._table_of(models.run.dataset.source)
            cancel.check()
            step = None if table is None else recipe_step(models, table)
            self._latest = models, step or Step("", project=self._save_project(models))
        return with_view(self._latest[1], view, models.run, cancel)

    def _table_of(self, source: Source) -> str | Generated | None:
        origin = source.origin
        if origin is None or not isinstance(origin.file, Path) or not origin.file.is_file():
            return source.generated
        if sample := next((each for each in SAMPLES if each.path.resolve() == origin.file.resolve()), None):
            return sample.name
        return str(self.folder / copy_into(self.folder, origin.file, origin.file.name))

    def _save_project(self, models: Models) -> str:
        run, pinned, rows = models
        source, task = run.dataset.source, run.dataset.task
        recipe = Recipe(source, task, run.settings or Settings.defaults("forest", task.classify))
        stem = "".join(each if each.isalnum() else "_" for each in source.name.partition(".")[0])[:60]
        path = self.folder / uuid.uuid4().hex / f"{stem or 'model'}{SUFFIX}"
        make_folder(path.parent)
        save_project(path, Project(recipe, run, rows=rows, pinned=pinned, decision=DecisionChoice.of(run)))
        return str(path)
