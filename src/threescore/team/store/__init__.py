"""The team database: SQLite or PostgreSQL, through the same statements."""
