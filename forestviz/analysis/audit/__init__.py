"""The split debugger: why a node has its split, whether it is real, and what another would do."""

from forestviz.analysis.audit.candidates import audit_node
from forestviz.analysis.audit.curve import CategoryGains, GainCurve, gain_curve
from forestviz.analysis.audit.held_out import held_out_gains, real_shares
from forestviz.analysis.audit.imported.replay import ImportedTreeReplay
from forestviz.analysis.audit.node_audit import Audit
from forestviz.analysis.audit.replay import NodeRows, Replay, TreeReplay
from forestviz.analysis.audit.resampling import Resamples, resample
from forestviz.analysis.audit.trial import Branch, Trial, try_split
from forestviz.analysis.audit.verdicts import Candidate, Verdict

__all__ = [
    "Audit",
    "Branch",
    "Candidate",
    "CategoryGains",
    "GainCurve",
    "ImportedTreeReplay",
    "NodeRows",
    "Replay",
    "Resamples",
    "TreeReplay",
    "Trial",
    "Verdict",
    "audit_node",
    "gain_curve",
    "held_out_gains",
    "real_shares",
    "resample",
    "try_split",
]
