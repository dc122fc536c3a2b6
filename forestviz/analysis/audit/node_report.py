"""Everything that the window shows of one node's audit, in the order that it can be had."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from forestviz.analysis.audit.candidates import audit_node
from forestviz.analysis.audit.curve import GainCurve, gain_curve
from forestviz.analysis.audit.held_out import held_out_gains, real_share
from forestviz.analysis.audit.node_audit import Audit
from forestviz.analysis.audit.replay import NodeRows, Replay
from forestviz.analysis.audit.resampling import Resamples, resample
from forestviz.analysis.histogram import Histogram, histogram
from forestviz.analysis.throttle import Throttle
from forestviz.kernels.structs import Array
from forestviz.workers import Cancel


@dataclass(frozen=True, eq=False)
class NodeReport:
    audit: Audit
    rows: NodeRows  # As an edit would find them.
    held_out_gains: Array | None = None
    resamples: Resamples | None = None
    real_share: float | None = None  # Of the node's own split. None without one, and until it is known.


def begin_report(replay: Replay, node: int, cancel: Cancel) -> NodeReport:
    audit = audit_node(replay, node, cancel)
    return NodeReport(audit, replay.rows(node, as_grown=False) if replay.has_moved(node) else audit.rows)


def complete_report(report: NodeReport, cancel: Cancel) -> Iterator[NodeReport]:
    """The slower parts: whether the gains are real."""
    throttle, unshown = Throttle(), None
    for unshown in _completed(report, cancel):
        if throttle.is_due():
            yield unshown
            unshown = None
    if unshown is not None:
        yield unshown


def _completed(report: NodeReport, cancel: Cancel) -> Iterator[NodeReport]:
    rows = report.audit.rows
    if (used := report.audit.used) is not None and used.split is not None:
        yield (report := replace(report, real_share=real_share(rows, used.split, cancel)))
    if len(rows.rows) > 1:
        yield (report := replace(report, held_out_gains=held_out_gains(rows, report.audit, cancel)))
        for resamples in resample(rows.replay, rows, cancel):
            yield replace(report, resamples=resamples)


@dataclass(frozen=True, eq=False)
class ColumnReport:
    rows: NodeRows
    feature: int
    curve: GainCurve
    histogram: Histogram | None  # Of a column of numbers or dates.


def report_column(rows: NodeRows, feature: int, cancel: Cancel) -> ColumnReport:
    curve, training, picture = gain_curve(rows, feature), rows.replay.training, None
    if len(curve.cuts):
        values, cut = training.values[rows.rows, feature], curve.best.cut if curve.best else None
        n_classes = len(rows.replay.tree.classes)
        targets = rows.replay.as_answers(rows.targets)
        picture = histogram(training.schema[feature], values, targets, rows.weights, n_classes, cut)
    return ColumnReport(rows, feature, curve, picture)
