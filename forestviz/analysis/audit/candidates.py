"""Why this split? Every column's best split at one node, ranked and judged."""

from dataclasses import dataclass, replace

import numpy as np

from forestviz.analysis.audit.replay import NodeRows, TreeReplay
from forestviz.analysis.audit.sentence import explain
from forestviz.analysis.audit.trial import weigh_split
from forestviz.analysis.audit.verdicts import Candidate, Verdict, verdicts_of
from forestviz.kernels.records import C45
from forestviz.learn.survey import Survey
from forestviz.learn.workers import Cancel


@dataclass(frozen=True, eq=False)
class Audit:
    rows: NodeRows
    sentence: str
    score_name: str
    by_ratio: bool  # Whether the gain ratio decides, as in C4.5.
    candidates: tuple[Candidate, ...]  # The best first.
    is_forced: bool
    is_raised: bool
    is_pruned: bool  # Whether pruning removed the node's split, or the node itself.

    @property
    def used(self) -> Candidate | None:
        """The split that the node has, or had before pruning."""
        return next((each for each in self.candidates if each.verdict in _USED), None)


_USED = (Verdict.CHOSEN, Verdict.FORCED)


def audit_node(replay: TreeReplay, node: int, cancel: Cancel) -> Audit:
    rows, origin, plan = replay.rows(node), replay.origin(node), replay.plan
    survey = Survey(plan, rows.site.reach, cancel)
    is_forced, by_ratio = replay.is_forced(node), plan.rules.algorithm == C45
    # A boosted tree has no `grown`, but a leaf that was pruned by cost still counts its children.
    was_split = bool(replay.grown.nodes["n_children"][origin])
    is_pruned = not replay.is_kept(node) or (was_split and replay.tree.is_leaf(node))

    gains = survey.gains * plan.impurity_unit
    ratios = gains / np.where(replay.has_ratio & (survey.split_infos > 0), survey.split_infos, np.nan)
    candidates = []
    for feature, verdict in enumerate(verdicts_of(survey, by_ratio, was_split and not is_forced)):
        cancel.check()
        split = survey.split(feature)
        text = replay.training.schema[feature].name if split is None else rows.text(split)
        scores = (float(each[feature]) for each in (gains, ratios, survey.penalties))
        candidates.append(Candidate(feature, split, text, verdict, *scores))
    if is_forced and was_split:
        trial = weigh_split(rows, split := replay.tree.split(node))
        scores_given = trial.gain, trial.gain_ratio, trial.penalty
        candidates[split.feature] = Candidate(split.feature, split, trial.text, Verdict.FORCED, *scores_given)

    ranked = _ranked(candidates, by_ratio)
    audit = Audit(rows, "", replay.score_name, by_ratio, ranked, is_forced, origin != node, is_pruned)
    return replace(audit, sentence=explain(audit, survey))


def _ranked(candidates: list[Candidate], by_ratio: bool) -> tuple[Candidate, ...]:
    """Rounding must not reorder equal scores: of those, the one used comes first."""
    scores = np.array([each.score(by_ratio) for each in candidates])
    scores = np.round(scores / (np.nanmax(np.abs(scores), initial=0) or 1), 9)
    is_behind = [each.verdict not in (*_USED, Verdict.BEST) for each in candidates]
    return tuple(candidates[place] for place in np.lexsort((is_behind, -scores)))
