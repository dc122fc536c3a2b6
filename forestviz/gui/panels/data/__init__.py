"""The table: target, task, columns and test share."""
