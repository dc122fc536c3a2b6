"""What the ensemble learned."""
