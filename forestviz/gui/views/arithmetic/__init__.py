"""The formulas, filled with the numbers of the selection, and the curve of entropy or the Gini index."""
