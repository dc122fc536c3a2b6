"""A file for each target. A writer knows its engine, and nothing of learners, formulas or decisions."""
