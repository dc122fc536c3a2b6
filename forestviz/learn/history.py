"""How a model was trained. A model does not need this, but the audit, edits and out-of-bag figures do."""

from dataclasses import dataclass, replace

from forestviz.learn.edits import DormantEdit, RefusedEdits, edits_of
from forestviz.learn.learner import Learner, learner_for
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.model.ensemble import Ensemble
from forestviz.text.facts import Fact
from forestviz.text.messages.edits import edited_tree_absent


@dataclass(frozen=True, eq=False)
class History:
    settings: Settings
    checksum: int  # Of the rows that the model was fitted on.
    note: Fact | None = None  # What a user should know, such as why boosting stopped early.
    refused_edits: RefusedEdits = ()  # Those that their trees could not take.
    round_errors: tuple[float, ...] = ()  # AdaBoost's weighted error in each round.
    ccp_alpha: float = 0.0  # A single tree's cost per leaf, as set or as chosen.

    @classmethod
    def of(cls, learner: Learner) -> "History":
        """Of a fit, as far as it has come."""
        edited = sorted({edit.tree for edit in learner.settings.edits})
        return cls(
            settings=learner.settings,
            checksum=learner.given.checksum,
            note=learner.note,
            refused_edits=tuple(each for index in edited for each in learner.refused_edits.get(index, ())),
            round_errors=learner.round_errors,
            ccp_alpha=learner.ccp_alpha,
        )

    def first(self, n_rounds: int) -> "History":
        return replace(self, note=None, round_errors=self.round_errors[:n_rounds])

    def replay(self, training: Training) -> Learner:
        """Its `sample` gives what each tree saw."""
        return learner_for(training, self.settings)

    def is_of(self, model: Ensemble, training: Training) -> bool:
        """Whether the model was fitted on just those rows."""
        has_same_columns = (model.schema, model.classes) == (training.schema, training.classes)
        return has_same_columns and self.checksum == training.checksum

    def dormant_edits(self, model: Ensemble) -> tuple[DormantEdit, ...]:
        """The edits that are not in effect, tree by tree."""
        edits = self.settings.edits
        n_trees = len(model.trees)
        dormant = [DormantEdit(edit, (reason,)) for edit, reason in self.refused_edits if edit.tree < n_trees]
        too_few = tuple(filter(None, [edited_tree_absent(n_trees), self.note]))
        for index in sorted({edit.tree for edit in edits if edit.tree >= n_trees}):
            dormant += [DormantEdit(edit, too_few) for edit in edits_of(edits, index)]
        return tuple(dormant)
