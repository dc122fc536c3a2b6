"""A small table's rows as numbered dots: in the tree, and in a table beside it."""
