"""A fitted model as plain data: trees, and a way to combine them. It knows nothing of its training."""
