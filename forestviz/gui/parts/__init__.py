"""Pieces that several views and panels use, and that follow the state."""
