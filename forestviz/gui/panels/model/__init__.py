"""The learner and its settings."""
