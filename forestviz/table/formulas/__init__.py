"""New columns from formulas. The text is parsed into a typed tree, and is never run as code."""
