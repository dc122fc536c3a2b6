"""What a model achieves, and a few checks of it."""
