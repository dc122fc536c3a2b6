"""From a table and a task to a scored run."""
