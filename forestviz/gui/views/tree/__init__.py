"""One tree as a graph."""
