"""The formulas of trees and ensembles, each in general and then filled with the numbers of the selection."""
