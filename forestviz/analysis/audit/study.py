"""Everything that the window shows of one node's audit, in the order that it can be had."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from forestviz.analysis.audit.candidates import Audit, audit_node
from forestviz.analysis.audit.curve import GainCurve, gain_curve
from forestviz.analysis.audit.held_out import can_be_judged, held_out_gains
from forestviz.analysis.audit.replay import NodeRows, TreeReplay
from forestviz.analysis.audit.resampling import Resamples, resample
from forestviz.analysis.histogram import Histogram, histogram
from forestviz.kernels.records import Array
from forestviz.learn.workers import Cancel


@dataclass(frozen=True, eq=False)
class Study:
    audit: Audit
    rows: NodeRows  # As an edit would find them.
    held_out_gains: Array | None = None
    resamples: Resamples | None = None

    @property
    def real_share(self) -> float | None:
        """Of the node's own split, as in `real_shares`. None without a split, and until it is known."""
        if (used := self.audit.used) is None or self.held_out_gains is None:
            return None
        gain, held_out = used.gain + used.penalty, self.held_out_gains[self.audit.candidates.index(used)]
        return float(held_out / gain) if gain > 0 and can_be_judged(self.audit.rows) else math.nan


def begin_study(replay: TreeReplay, node: int, cancel: Cancel) -> Study:
    audit = audit_node(replay, node, cancel)
    return Study(audit, replay.rows(node, as_grown=False) if replay.has_moved(node) else audit.rows)


def deepen(study: Study, cancel: Cancel) -> Iterator[Study]:
    """The slower parts: whether the gains are real."""
    rows = study.audit.rows
    if len(rows.rows) > 1:
        yield (study := replace(study, held_out_gains=held_out_gains(rows, study.audit, cancel)))
        for resamples in resample(rows.replay, rows, cancel):
            yield replace(study, resamples=resamples)


@dataclass(frozen=True, eq=False)
class ColumnStudy:
    rows: NodeRows
    feature: int
    curve: GainCurve
    histogram: Histogram | None  # Of a column of numbers or dates.


def study_column(rows: NodeRows, feature: int, cancel: Cancel) -> ColumnStudy:
    curve, training, picture = gain_curve(rows, feature), rows.replay.training, None
    if len(curve.cuts):
        values, cut = training.values[rows.rows, feature], curve.best.cut if curve.best else None
        n_classes = len(rows.replay.tree.classes)
        picture = histogram(training.schema[feature], values, rows.targets, rows.weights, n_classes, cut)
    return ColumnStudy(rows, feature, curve, picture)
