"""The formulas of trees and ensembles, each in general and then filled with the numbers of the selection."""

from forestviz.analysis.arithmetic.catalogue import formulas_for, result_of, usual_formula, work_out
from forestviz.analysis.arithmetic.focus import Focus
from forestviz.analysis.arithmetic.worked import Equation, Worked

__all__ = ["Equation", "Focus", "Worked", "formulas_for", "result_of", "usual_formula", "work_out"]
