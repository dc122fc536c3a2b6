"""One tree: the rows that go down it, where its nodes go, and how it grew."""
