"""What an ensemble learned: its trees side by side, the columns that matter, and who gets what wrong."""

from forestviz.analysis.ensemble.cuts import Cuts, cuts_of
from forestviz.analysis.ensemble.dependence import Dependence, dependence_on
from forestviz.analysis.ensemble.diversity import Diversity, diversity_of
from forestviz.analysis.ensemble.gallery import Gallery, gallery_of
from forestviz.analysis.ensemble.importance import Importance, importance_of
from forestviz.analysis.ensemble.mistakes import Mistakes, mistakes_of
from forestviz.analysis.ensemble.thumbnail import Thumbnail, thumbnail

__all__ = [
    "Cuts",
    "Dependence",
    "Diversity",
    "Gallery",
    "Importance",
    "Mistakes",
    "Thumbnail",
    "cuts_of",
    "dependence_on",
    "diversity_of",
    "gallery_of",
    "importance_of",
    "mistakes_of",
    "thumbnail",
]
