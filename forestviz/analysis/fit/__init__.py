"""From a table and a question to a scored run."""
