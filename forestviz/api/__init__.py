"""The public functions that take a fitted model. Each reads it with `load_model`."""
