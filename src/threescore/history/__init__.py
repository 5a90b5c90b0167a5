"""The local store: sync from logs and the journal, and queries."""
