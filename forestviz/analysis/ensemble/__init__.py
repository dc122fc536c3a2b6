"""What an ensemble learned: its trees side by side, the columns that matter, and who gets what wrong."""

from forestviz.analysis.ensemble.cuts import Cuts, cuts_of
from forestviz.analysis.ensemble.dependence import Dependence, dependence_on
from forestviz.analysis.ensemble.gallery import Gallery, gallery_of
from forestviz.analysis.ensemble.importance import Importance, importance_of
from forestviz.analysis.ensemble.miniature import Miniature, miniature
from forestviz.analysis.ensemble.mistakes import Mistakes, mistakes_of
from forestviz.analysis.ensemble.teamwork import Teamwork, teamwork_of

__all__ = [
    "Cuts",
    "Dependence",
    "Gallery",
    "Importance",
    "Miniature",
    "Mistakes",
    "Teamwork",
    "cuts_of",
    "dependence_on",
    "gallery_of",
    "importance_of",
    "miniature",
    "mistakes_of",
    "teamwork_of",
]
