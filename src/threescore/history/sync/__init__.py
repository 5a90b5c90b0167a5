"""Takes logs and the journal into the store, and derives the rows that reports read."""
