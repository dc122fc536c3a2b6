"""How far to trust the model."""
