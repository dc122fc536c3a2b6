"""One tree: the rows that flow down it, where its nodes go, and how it grew."""
