"""The local database, and the forms in which it keeps events."""
