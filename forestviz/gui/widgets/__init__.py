"""Parts that several views and panels use. They know nothing of the state."""
